package history

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"safety-net/core/checkpoint/internal/gitstate"
	"safety-net/core/internal/git"
)

// gitPlanner works out what becomes of git's state in one work tree.
type gitPlanner struct {
	*reversal
	state  *gitstate.State                     // the present
	chains map[gitstate.Kind]map[string][]move // each thing's moves, oldest first
	refs   map[string]string                   // as they are now
	wanted map[string]string                   // the refs that are to change
	head   string                              // as it is to be
	stays  map[string]bool                     // the refs that the steps moved and that stay, and "" for HEAD
}

func (part *reversal) isChosen(m move) bool {
	return part.chosen == nil || m.Kind == gitstate.Index && part.chosen.holds(m.Name)
}

func (part *reversal) planGit() error {
	if !slices.ContainsFunc(part.moves, part.isChosen) {
		return nil
	}
	present, err := part.sighting(len(part.lines))
	if err != nil {
		return err
	}
	if present.Git.IsZero() {
		part.fail(".git", "the repository is gone, or its state cannot be read", "Put its state right with git.")
		return nil
	}
	p := gitPlanner{
		reversal: part, state: part.gitState(present.Git), chains: map[gitstate.Kind]map[string][]move{},
		wanted: map[string]string{}, stays: map[string]bool{},
	}
	part.git = gitReversal{view: part.view, repository: part.store.Repository(), stashes: p.state.Stashes()}
	for _, m := range part.moves {
		if p.chains[m.Kind] == nil {
			p.chains[m.Kind] = map[string][]move{}
		}
		p.chains[m.Kind][m.Name] = append(p.chains[m.Kind][m.Name], m)
	}
	p.refs, p.head = p.state.Refs(), p.state.Head()
	if part.chosen == nil {
		err = p.planRefs()
		p.planStashes()
		p.planOperation()
	}
	if err == nil && !p.keepsCommits() {
		err = p.planIndex()
	}
	return errors.Join(err, p.state.Err)
}

// rewindValue takes some moves out of a value. It reports false if somebody else has changed it too.
func rewindValue(now string, chain []move) (want string, isClean bool) {
	if now == chain[0].Before {
		return now, true
	}
	for _, m := range slices.Backward(chain) {
		if now != m.After && now != m.Before {
			return chain[0].Before, false
		}
		now = m.Before
	}
	return now, true
}

func (p *gitPlanner) add(kind gitstate.Kind, name, now, want string) {
	if now == want {
		return
	}
	m := gitstate.Move{Kind: kind, Name: name, Before: now, After: want}
	p.git.moves = append(p.git.moves, m)
	subject, _, _ := strings.Cut(describeMove("", m).Text, ":")
	for _, made := range p.chains[kind][name] {
		p.weigh(subject, made.origin)
	}
}

func (p *gitPlanner) stay(name, reason string) {
	title, remedy := "HEAD", "Only the files were reversed."
	if name != "" {
		title, remedy = refTitle(name), "Only the files were reversed. Commit that if the branch is to have it."
	}
	p.leave(title, reason, remedy)
	p.stays[name] = true
	delete(p.wanted, name)
}

func (p *gitPlanner) planRefs() error {
	chains := p.chains[gitstate.Ref]
	for _, name := range slices.Sorted(maps.Keys(chains)) {
		now, chain := p.refs[name], chains[name]
		want, isClean := rewindValue(now, chain)
		switch {
		case want == now:
		case slices.Contains(p.state.Elsewhere(), name):
			p.stay(name, "it is checked out in another work tree")
		case isClean:
			p.wanted[name] = want
		case chain[len(chain)-1].After == "":
			p.conflict(refTitle(name), "it has been made again since")
			p.wanted[name] = want
		default:
			p.stay(name, "somebody else has built on it, moved it or deleted it since")
		}
	}
	// A branch that stays can hold the commits of another, which then stays too.
	for count := -1; count != len(p.wanted); {
		count = len(p.wanted)
		for _, name := range slices.Sorted(maps.Keys(p.wanted)) {
			reason, err := p.whyShared(name)
			if err != nil {
				return err
			}
			if reason != "" {
				p.stay(name, reason)
			}
		}
	}
	p.planHead()
	for _, name := range slices.Sorted(maps.Keys(p.wanted)) {
		p.add(gitstate.Ref, name, p.refs[name], p.wanted[name])
	}
	return nil
}

// whyShared says why a branch must not leave its commit, or is "" if it may. Commits
// that the steps only took in, as a merge or a rebase does, are no reason.
func (p *gitPlanner) whyShared(name string) (string, error) {
	branch, isBranch := strings.CutPrefix(name, "refs/heads/")
	now, want, chain := p.refs[name], p.wanted[name], p.chains[gitstate.Ref][name]
	if !isBranch || now == "" {
		return "", nil
	}
	left, leftErr := p.git.commits(now, []string{want})
	older := slices.Collect(maps.Values(p.gitState(p.moves[0].from).Refs()))
	made, madeErr := p.git.commits(now, append(older, want))
	if err := errors.Join(leftErr, madeErr); err != nil || len(left) == 0 {
		return "", err
	}
	var tips []string
	for _, m := range chain {
		if made[m.After] {
			tips = append(tips, "--contains="+m.After)
		}
	}
	holders := ""
	if len(tips) > 0 {
		var err error
		holders, err = p.git.run("", slices.Concat([]string{"for-each-ref", "--format=%(refname)"}, tips)...)
		if err != nil {
			return "", err
		}
	}
	for _, holder := range slices.Backward(strings.Fields(holders)) {
		_, goesToo := p.wanted[holder]
		if remote, isRemote := strings.CutPrefix(holder, "refs/remotes/"); isRemote {
			return "its commit has been pushed, and is on " + remote, nil
		}
		if !goesToo && (strings.HasPrefix(holder, "refs/heads/") || strings.HasPrefix(holder, "refs/tags/")) {
			return refTitle(holder) + " is built on its commit", nil
		}
	}
	if want == "" {
		left = made
	}
	return p.whyPushed(branch, left)
}

// whyPushed looks for a push of the branch itself, at one of the commits that it would leave.
func (p *gitPlanner) whyPushed(branch string, left map[string]bool) (string, error) {
	remotes, err := p.git.run("", "for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes/*/"+branch)
	for line := range strings.Lines(remotes) {
		id, remote, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !left[id] {
			continue
		}
		if last, _ := p.git.run("", "reflog", "show", "-1", "--format=%gs", remote); last == "update by push" {
			return "its commit has been pushed, and is on " + strings.TrimPrefix(remote, "refs/remotes/"), nil
		}
	}
	return "", err
}

func (p *gitPlanner) planHead() {
	now, chain := p.head, p.chains[gitstate.Head][""]
	if chain != nil {
		want, isClean := rewindValue(now, chain)
		_, isMoved := p.chains[gitstate.Ref][want]
		then := p.gitState(chain[0].from).Refs()[want]
		switch {
		case want == now:
		case !isClean:
			p.stay("", "somebody else has switched since")
		case slices.Contains(p.state.Elsewhere(), want) && !git.IsID(want):
			p.stay("", shortRef(want)+" is checked out in another work tree")
		case then != "" && cmp.Or(p.wanted[want], p.refs[want]) == "":
			p.stay("", shortRef(want)+" has been deleted since")
		default:
			if !isMoved && p.refs[want] != then {
				p.conflict("HEAD", shortRef(want)+" has moved since, so the files would not be its own")
			}
			p.head = want
		}
	}
	// Only the first commit of a repository may go from under HEAD.
	if want, moves := p.wanted[p.head]; moves && want == "" && p.gitState(p.moves[0].from).Head() != p.head {
		p.stay(p.head, "it is checked out")
	}
	p.add(gitstate.Head, "", now, p.head)
}

// keepsCommits reports whether HEAD stays on commits that the steps made. The index
// then stays with it, and the reversed files show as changes.
func (p *gitPlanner) keepsCommits() bool {
	if p.head != p.state.Head() {
		return false
	}
	return slices.ContainsFunc(p.moves, func(m move) bool {
		movesHead := m.Kind == gitstate.Head || m.Kind == gitstate.Ref && m.Name == p.gitState(m.to).Head()
		return movesHead && (p.stays[m.Name] || p.chosen != nil)
	})
}

func (p *gitPlanner) planStashes() {
	chains := p.chains[gitstate.Stash]
	for _, id := range slices.Sorted(maps.Keys(chains)) {
		first, now := chains[id][0], ""
		at := slices.IndexFunc(p.git.stashes, func(s gitstate.Stashed) bool { return s.ID == id })
		if at >= 0 {
			now = p.git.stashes[at].Rest
		}
		switch {
		case at >= 0 && first.Before == "":
			p.git.stashes = slices.Delete(p.git.stashes, at, at+1)
		case at < 0 && first.Before != "":
			at = placeOfStash(id, p.gitState(first.from).Stashes(), p.git.stashes)
			p.git.stashes = slices.Insert(p.git.stashes, at, gitstate.Stashed{ID: id, Rest: first.Before})
		default:
			p.git.mendsStash = len(p.unfinished()) > 0
			continue
		}
		p.add(gitstate.Stash, id, now, first.Before)
	}
}

// placeOfStash is right after the last of the stashes that were older than it.
func placeOfStash(id string, then, now []gitstate.Stashed) (place int) {
	for _, older := range then {
		if older.ID == id {
			break
		}
		place = max(place, 1+slices.IndexFunc(now, func(s gitstate.Stashed) bool { return s.ID == older.ID }))
	}
	return place
}

func (p *gitPlanner) planOperation() {
	chain := p.chains[gitstate.Operation][""]
	if chain == nil {
		return
	}
	now := p.state.Operation()
	want, isClean := rewindValue(now, chain)
	if !isClean && len(p.unfinished()) == 0 {
		p.conflict("merge or rebase", "somebody else has begun, continued or ended one since")
	}
	if want != "" && p.keepsCommits() {
		p.leave("merge or rebase", "it cannot be taken up again while its branch stays", "Begin it anew.")
		return
	}
	p.add(gitstate.Operation, "", now, want)
}

func (p *gitPlanner) planIndex() error {
	chains := p.chains[gitstate.Index]
	if len(chains) > 0 && !p.state.HasIndex() {
		p.fail("index", "it cannot be read", "See `git status`.")
		return nil
	}
	var index map[string]string
	for _, name := range slices.Sorted(maps.Keys(chains)) {
		if index == nil {
			index = p.state.Index()
		}
		if !p.chosen.holds(name) {
			continue
		}
		want, isClean := rewindValue(index[name], chains[name])
		if !isClean {
			merged, err := p.mergeStaged(index[name], chains[name])
			if err != nil {
				return err
			}
			if merged == "" {
				p.conflict(name, "something else has been staged for it since")
			}
			want = cmp.Or(merged, want)
		}
		p.add(gitstate.Index, name, index[name], want)
	}
	return nil
}

// mergeStaged takes the steps' changes out of what somebody has staged since. It is "" if they overlap.
func (p *gitPlanner) mergeStaged(value string, chain []move) (string, error) {
	textOf := func(value string) (string, bool) {
		fields := strings.Fields(value)
		if len(fields) != 3 || fields[2] != "0" || !strings.HasPrefix(fields[0], "100") {
			return "", false
		}
		text, err := p.git.command("cat-file", "blob", fields[1]).Output()
		return string(text), err == nil && len(text) <= largestPatched && !slices.Contains(text, 0)
	}
	text, isText := textOf(value)
	for _, m := range slices.Backward(chain) {
		after, isAfterText := textOf(m.After)
		before, isBeforeText := textOf(m.Before)
		if !isText || !isAfterText || !isBeforeText {
			return "", nil
		}
		var err error
		text, isText, err = mergeText(p.places.Host, text, after, before)
		if err != nil || !isText {
			return "", err
		}
	}
	id, err := p.git.run(text, "hash-object", "--no-filters", "--stdin")
	p.git.blobs = append(p.git.blobs, text)
	return fmt.Sprintf("%s %s 0\n", strings.Fields(value)[0], id), err
}
