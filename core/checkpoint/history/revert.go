package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/paths"
	"safety-net/core/redact"
	"safety-net/core/support/self"
)

// Revert says what to take back. With no steps, prompt or session, that is the latest
// prompt that changed something and is not yet reverted.
type Revert struct {
	Steps   []int64
	Prompt  int64
	Session string
	// Paths, if any, limit it to these files and folders, and leave git's refs alone.
	Paths  []string
	DryRun bool
	// Force goes ahead despite conflicts, at the cost of what others changed in the same lines.
	Force bool
	// Patches adds a patch to each changed file that is no secret.
	Patches bool
	// Expect, unless empty, is the Plan of a dry run. If the revert would now do anything
	// else, it fails with [ErrStale].
	Expect string
}

// Reverted is what a revert did, or would do.
type Reverted struct {
	Root string `json:"root"`
	// Steps are the numbers of the steps that are taken back. Prompt and PromptText are
	// set if all served one prompt.
	Steps      []int64 `json:"steps"`
	Prompt     int64   `json:"prompt,omitempty"`
	PromptText string  `json:"promptText,omitempty"`
	// Step is the revert's own number, by which it can be reverted. It is zero if it did not go ahead.
	Step   int64 `json:"step,omitempty"`
	DryRun bool  `json:"dryRun"`
	// Plan identifies all that it does, for [Revert.Expect].
	Plan string `json:"plan"`
	// Changes and Git are what the revert itself does: it deletes what a step added.
	Changes []Changed   `json:"changes"`
	Git     []GitChange `json:"git"`
	// Uncertain is set if some of what it takes back may be somebody else's work.
	Uncertain bool `json:"uncertain,omitempty"`
	// Conflicts are where others' changes overlap. Unless it is forced, nothing is changed then.
	// Left is what revert does not cover, and Failed what it could not take back.
	// Their paths are absolute outside Root.
	Conflicts []Omission `json:"conflicts"`
	Left      []Omission `json:"left"`
	Failed    []Omission `json:"failed"`
}

// Errors of a revert.
var (
	ErrNothingToRevert = errors.New("no step is left that changed anything")
	ErrStale           = errors.New("the project has changed since the preview")
)

type reverting struct {
	*stores
	Reverted
	request   Revert
	program   string // as the user can run it
	steps     []*step
	reversals []*reversal // the first is that of the history's own root
}

// reversal is the part of a revert that lies in one root.
type reversal struct {
	*view
	whole  *reverting
	chosen selection
	edits  []edit
	moves  []move
	// writes have as then what a path is to become.
	writes []change
	git    gitReversal
	begun  *checkpoint.Line
}

// Revert takes back what some steps did to files and to git's state, wherever they
// acted, and keeps everybody else's changes. It saves first, and is a step itself.
func (h *History) Revert(request Revert) (*Reverted, error) {
	if h.IsGone() {
		return nil, ErrGone
	}
	mode := toWrite
	if request.DryRun {
		mode = toRead
	}
	r := &reverting{request: request, program: self.Command(h.places.Host)}
	err := h.follow(mode, func(all *stores) error {
		r.stores = all
		if err := all.look(r.plan); err != nil {
			return err
		}
		if request.Expect != "" && request.Expect != r.Plan {
			return ErrStale
		}
		r.describe()
		if request.DryRun || len(r.Conflicts) > 0 && !request.Force {
			return nil
		}
		return r.apply()
	})
	if err != nil {
		return nil, err
	}
	return &r.Reverted, nil
}

func (r *reverting) plan() error {
	r.Reverted = Reverted{
		Root: r.store.Root, DryRun: r.request.DryRun,
		Changes: []Changed{}, Git: []GitChange{}, Conflicts: []Omission{}, Left: []Omission{}, Failed: []Omission{},
	}
	r.steps, r.reversals = nil, nil
	r.reversalIn(r.view)
	if err := r.choose(); err != nil {
		return err
	}
	if len(r.steps) == 0 {
		return ErrNothingToRevert
	}
	var plan []byte
	for _, part := range r.reversals {
		slices.SortStableFunc(part.edits, func(a, b edit) int { return cmp.Compare(a.seen, b.seen) })
		slices.SortStableFunc(part.moves, func(a, b move) int { return cmp.Compare(a.seen, b.seen) })
		if err := errors.Join(part.planFiles(), part.planGit()); err != nil {
			return err
		}
		for _, c := range part.writes {
			plan = fmt.Appendf(plan, "%q %v %v\n", part.path(c.name), c.then, c.now)
		}
		plan = fmt.Appendf(plan, "%q\n", part.git.moves)
	}
	for _, s := range r.steps {
		r.Steps = append(r.Steps, s.Number)
	}
	r.Steps = slices.Compact(r.Steps)
	r.Plan = object.Sum(fmt.Append(plan, r.Steps, r.Conflicts)).String()
	return nil
}

func (r *reverting) reversalIn(v *view) *reversal {
	at := slices.IndexFunc(r.reversals, func(part *reversal) bool { return part.view == v })
	if at >= 0 {
		return r.reversals[at]
	}
	part := &reversal{view: v, whole: r, chosen: v.within(r.request.Paths)}
	r.reversals = append(r.reversals, part)
	return part
}

// choose gathers the steps that are asked for, with what they changed.
func (r *reverting) choose() error {
	session, err := r.sessionNamed(r.request.Session)
	if err != nil {
		return err
	}
	if len(r.request.Steps) > 0 {
		return r.chooseNumbers()
	}
	all, prompt := r.timeline().steps, r.request.Prompt
	if prompt == 0 && session == "" {
		return r.chooseLatest()
	}
	filter := Filter{Prompt: prompt}
	steps := slices.DeleteFunc(slices.Clone(all), func(s *step) bool { return !filter.admits(s, session) })
	if len(steps) == 0 {
		return fmt.Errorf("%w: prompt %d has none here", ErrNoStep, prompt)
	}
	return r.take(steps)
}

func (r *reverting) chooseNumbers() error {
	var steps []*step
	for _, number := range slices.Compact(slices.Sorted(slices.Values(r.request.Steps))) {
		found, err := r.numbered(number)
		if err != nil {
			return err
		}
		steps = append(steps, found...)
	}
	err := r.take(steps)
	for _, s := range steps {
		if err == nil && len(r.steps) == 0 && s.revertedBy != nil {
			err = fmt.Errorf("%w: step %d has taken back step %d already", ErrNothingToRevert, s.revertedBy.Number, s.Number)
		}
	}
	return err
}

// chooseLatest passes over undo and revert, so that each further revert goes further back.
func (r *reverting) chooseLatest() error {
	all, caller := r.timeline().steps, r.caller()
	for i, last := range slices.Backward(all) {
		if last.isOwn() || caller != nil && last.Session != caller.Session {
			continue
		}
		if err := r.take([]*step{last}); err != nil {
			return err
		}
		if len(r.steps) == 0 {
			continue
		}
		isOther := func(s *step) bool { return last.turn == nil || s.turn != last.turn }
		return r.take(slices.DeleteFunc(slices.Clone(all[:i]), isOther))
	}
	return nil
}

// caller is the step in which an agent is running this revert, or nil. What an agent
// means by its latest prompt is never another session's.
func (r *reverting) caller() *step {
	for _, s := range slices.Backward(r.timeline().steps) {
		if time.Since(s.Time) > longestUnheard {
			break
		}
		isRunning := s.result == nil && s.end == len(r.lines) && !s.isOwn()
		if isRunning && strings.Contains(s.Summary, "safety-net") && strings.Contains(s.Summary, " revert") {
			return s
		}
	}
	return nil
}

// take adds those of some steps that changed something and are not yet reverted.
func (r *reverting) take(steps []*step) error {
	for _, s := range steps {
		if s.revertedBy != nil {
			continue
		}
		parts, err := r.parts(s)
		if err != nil {
			return err
		}
		counts := false
		for _, part := range parts {
			matters, err := r.reversalIn(part.view).take(part)
			if err != nil {
				return err
			}
			counts = counts || matters
		}
		if counts {
			r.steps = append(r.steps, s)
		}
	}
	slices.SortFunc(r.steps, func(a, b *step) int { return cmp.Compare(a.begin, b.begin) })
	return nil
}

// take adds what a step changed, and reports whether that is more than what tools make.
func (part *reversal) take(s *step) (matters bool, err error) {
	edits, editsErr := s.edits(part.chosen)
	moves, movesErr := s.moves()
	isWork := func(e edit) bool { return !isMadeByTools(e.before) && !isMadeByTools(e.after) }
	matters = slices.ContainsFunc(edits, isWork) || slices.ContainsFunc(moves, part.isChosen)
	if matters {
		part.edits, part.moves = append(part.edits, edits...), append(part.moves, moves...)
	}
	return matters, errors.Join(editsErr, movesErr)
}

func isMadeByTools(e object.Entry) bool {
	return e.Kind == object.Generated || e.Kind == object.Special
}

func (r *reverting) describe() {
	first := r.steps[0].prompt
	if first != nil && !slices.ContainsFunc(r.steps, func(s *step) bool { return s.prompt != first }) {
		r.Prompt, r.PromptText = first.Prompt, first.Summary
	}
	for _, part := range r.reversals {
		for i, c := range part.writes {
			reversed := edit{name: c.name, before: c.now, after: c.then}
			if i+1 < len(part.writes) && paths.Below(c.name, part.writes[i+1].name) && reversed.isOnlyOfFolder() {
				continue // Its contents stand for it.
			}
			file := part.describeFile(change{name: c.name, then: c.now, now: c.then}, r.request.Patches)
			r.Changes = append(r.Changes, Changed{Root: part.Root(), File: file})
		}
		for _, m := range part.git.moves {
			r.Git = append(r.Git, describeMove(part.Root(), m))
		}
	}
}

// apply saves every root before it changes any.
func (r *reverting) apply() error {
	for _, part := range r.reversals {
		if err := part.git.prepare(); err != nil {
			return fmt.Errorf("nothing was reverted: %w", err)
		}
	}
	own := checkpoint.Step{Key: checkpoint.NewKey(), Partly: len(r.request.Paths) > 0}
	for _, s := range r.steps {
		own.Reverts = append(own.Reverts, s.Key)
	}
	for _, part := range r.reversals {
		if err := part.saveFirst(own); err != nil {
			return fmt.Errorf("nothing was reverted, since the present state cannot be saved first: %w", err)
		}
	}
	r.Step = r.reversals[0].begun.Number
	isUnfinished := false
	var err error
	// The history's own root comes last, since its result marks the steps as reverted.
	for _, part := range slices.Backward(r.reversals) {
		wroteAll := part.write()
		if gitErr := part.git.apply(); gitErr != nil {
			part.fail(".git", gitErr.Error(), "Put that right, then run the same revert again.")
			wroteAll = false
		}
		isUnfinished = isUnfinished || !wroteAll
		err = errors.Join(err, part.endOwnStep(part.begun, isUnfinished))
	}
	return err
}

// command is how the steps are named on a command line.
func (r *reverting) command() string {
	words := []string{"revert"}
	for _, s := range r.steps {
		words = append(words, strconv.FormatInt(s.Number, 10))
	}
	return strings.Join(slices.Compact(words), " ")
}

func (part *reversal) saveFirst(own checkpoint.Step) error {
	summary, _ := redact.Cut("safety-net "+part.whole.command(), 200)
	part.begun = &checkpoint.Line{Step: own}
	part.begun.Call = checkpoint.Call{Agent: ownAgent, Tool: "revert", Summary: summary}
	for _, other := range part.whole.reversals {
		if other != part {
			part.begun.Elsewhere = append(part.begun.Elsewhere, other.Root())
		}
	}
	if _, err := part.sighting(len(part.lines)); err != nil {
		return err
	}
	if part.now == nil && len(part.writes) == 0 {
		part.begun.Event = checkpoint.Away
	}
	lost, err := part.beginOwnStep(part.begun, part.writes)
	for _, e := range lost {
		part.dropWrite(e.Name, cannotSave+e.Kind.String(), "Move that aside, then run the same revert again.")
	}
	return err
}

// shown is how a path is named in an omission.
func (part *reversal) shown(name string) string {
	if part.view != part.whole.view {
		return part.path(name)
	}
	return name
}

func (part *reversal) fail(name, reason, remedy string) {
	part.whole.Failed = append(part.whole.Failed, Omission{part.shown(name), reason, remedy})
}

func (part *reversal) leave(name, reason, remedy string) {
	part.whole.Left = append(part.whole.Left, Omission{part.shown(name), reason, remedy})
}

func (part *reversal) conflict(name, reason string) {
	const remedy = "Revert the later change too, name the other paths after --, or pass --force."
	found := Omission{part.shown(name), reason, remedy}
	if conflicts := part.whole.Conflicts; len(conflicts) == 0 || conflicts[len(conflicts)-1].Path != found.Path {
		part.whole.Conflicts = append(part.whole.Conflicts, found)
	}
}

// weigh notes that a change which is being taken back may not be the steps' own.
func (part *reversal) weigh(name string, o origin) {
	part.whole.Uncertain = part.whole.Uncertain || o.certainty != certain
	if o.certainty != disputed {
		return
	}
	isRival := func(other *step) bool {
		isTaken := func(s *step) bool { return s.Key == other.Key }
		return other.Session != o.step.Session && !slices.ContainsFunc(part.whole.steps, isTaken)
	}
	switch {
	case !o.step.isComplete() && (o.step.mayNotHaveRun || o.step.isNarrow()):
		part.conflict(name, fmt.Sprintf("step %d was refused or cut short, so the change may be yours", o.step.Number))
	case slices.ContainsFunc(o.step.beside, isRival):
		part.conflict(name, fmt.Sprintf("another session ran at the time of step %d, and may have changed it", o.step.Number))
	}
}

func (part *reversal) commandFor(name string) string {
	return fmt.Sprintf("%s %s -- %s", part.whole.program, part.whole.command(), self.Quote(part.host, part.path(name)))
}

// unfinished lists the earlier tries at this revert that were killed or failed.
func (part *reversal) unfinished() (tries []*step) {
	for _, s := range part.timeline().steps {
		isTaken := func(taken *step) bool { return slices.Contains(s.Reverts, taken.Key) }
		if s.isOwn() && !s.isComplete() && s.revertedBy == nil && slices.ContainsFunc(part.whole.steps, isTaken) {
			tries = append(tries, s)
		}
	}
	return tries
}
