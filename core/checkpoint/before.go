package checkpoint

import (
	"path"
	"slices"
	"strings"
	"time"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/redact"
	"safety-net/core/support/word"
)

// Change is a call that is about to run, with what is known of it.
type Change struct {
	Call    *call.Call
	Steps   []*effect.Step
	Effects []effect.Effect
	// Partial is set when the call could not be traced to its end.
	Partial bool
	// KnownLosses are the paths of effects whose loss the user is being told of already.
	KnownLosses []string
	// Asked is set when the user is being asked about the call.
	Asked bool
	// Promises are what the verdict relies on being saved.
	Promises []Promise
	// Spent is how long the verdict has kept the agent waiting.
	Spent time.Duration
}

// Saved is the outcome of [Before].
type Saved struct {
	// Step is the number of the call in the history of Root. It is zero if nothing was saved.
	Step int64
	Root string
	// Notice is for the user, if there was trouble.
	Notice string
}

// Before saves what a call may change, in each root that it reaches.
func Before(places *place.Map, limits policy.Checkpoints, change Change) (saved Saved) {
	began := time.Now().Add(-change.Spent)
	area := target.Area{Places: places, Added: change.Call.WorkFolders}
	targets := area.Of(change.Effects)
	for i := range targets {
		if t := &targets[i]; t.Risk == target.Certain && slices.Contains(change.KnownLosses, t.Effect.Path) {
			t.Risk = target.Likely
		}
	}
	scanned := mayChangeAnything(area, change)
	for _, promise := range change.Promises {
		targets = slices.Concat(promise.Targets, targets)
		if promise.GitState != "" {
			scanned = including(scanned, promise.GitState)
		}
	}
	roots := slices.Clone(scanned)
	for _, t := range targets {
		roots = including(roots, t.Root)
	}
	// The project's history lists every step of its sessions, wherever that acts.
	project := target.ProjectRoot(places)
	isAway := project != "" && len(roots) > 0 && !slices.Contains(roots, project)
	if isAway {
		roots = append(roots, project)
	}
	before, step := callOf(places, change.Call), stepOf(change)
	var notices []string
	for i := 0; i < len(roots); i++ { // The project's links can add to the roots.
		root := roots[i]
		request := Request{
			Before: before, Step: step, Scan: slices.Contains(scanned, root), OnlyTargets: true,
			IsAway: isAway && root == project, Began: began,
		}
		for _, t := range targets {
			if t.Root == root {
				request.Targets = append(request.Targets, t)
				request.OnlyTargets = request.OnlyTargets && t.Effect.Kind == effect.Read
			}
		}
		request.Elsewhere = func(links []string) []string {
			if i == 0 && request.Scan && runsUnknownCode(change) {
				linked := linkedRoots(area, root, links)
				scanned, roots = including(scanned, linked...), including(roots, linked...)
			}
			return slices.Delete(slices.Clone(roots), i, i+1)
		}
		number, notice := For(places, root, limits).Take(request)
		notices = append(notices, notice)
		if number > 0 && (saved.Step == 0 || root == project) {
			saved.Step, saved.Root = number, root
		}
	}
	saved.Notice = strings.TrimSpace(strings.Join(notices, "\n"))
	return saved
}

func stepOf(change Change) Step {
	step := Step{Key: NewKey(), Asked: change.Asked, Reach: Foreseen}
	if runsUnknownCode(change) {
		step.Reach = Anything
	}
	for _, e := range change.Effects {
		step.Restores = step.Restores || e.Does(effect.ApplyStash) || e.Does(effect.PopStash)
		if e.Kind == effect.Revise { // This is how a command that changes only git's state shows.
			step.Reach = Anything
		}
	}
	return step
}

func including(list []string, more ...string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func callOf(places *place.Map, c *call.Call) Call {
	summary, _ := redact.Cut(c.Summary(), 200)
	if name, inside := places.InProject(summary); inside && len(c.Scripts) == 0 {
		summary = name
	}
	return Call{Agent: c.Agent, Tool: short(c.Tool), Summary: summary, ID: short(c.ID), Session: short(c.Session)}
}

func short(text string) string { return text[:min(len(text), 256)] }

func isUnknownCode(step *effect.Step) bool {
	return step != nil && !step.NoOtherEffects && step.Remote == ""
}

func runsUnknownCode(change Change) bool {
	return change.Call.Opaque || change.Partial || slices.ContainsFunc(change.Steps, isUnknownCode)
}

// mayChangeAnything lists the roots in which the call's effects are not all known:
// the project, and wherever a program runs or is pointed at a folder.
func mayChangeAnything(area target.Area, change Change) (roots []string) {
	places := area.Places
	isFolder := func(e effect.Effect) bool { return !e.Remote && places.Disk.Kind(e.Path) == disk.Folder }
	changesFolder := func(e effect.Effect) bool { return e.Kind.Changes() && isFolder(e) }
	onlyEdits := len(change.Call.Scripts) == 0 && !change.Call.Opaque && !change.Partial
	if onlyEdits && !slices.ContainsFunc(change.Effects, changesFolder) {
		return nil
	}
	if places.Project != "" {
		roots = append(roots, target.ProjectRoot(places))
	}
	seen := map[string]bool{}
	add := func(folder string) {
		if !seen[folder] && word.Known(folder) && paths.IsAbs(folder) && places.Disk.Stored(folder) {
			roots = including(roots, area.RootsOfWork(places.Disk.Real(folder, true))...)
		}
		seen[folder] = true
	}
	for _, step := range change.Steps {
		if isUnknownCode(step) {
			add(step.Dir)
		}
	}
	for _, e := range change.Effects {
		if (e.Kind == effect.Read && isUnknownCode(e.Step) || e.Kind == effect.Revise) && isFolder(e) {
			add(e.Path)
		}
		// Git's state in a nested repository is not in the scan of the project around it.
		if e.Operation != nil && e.Step.Remote == "" && e.Operation.Target.Repository != "" {
			roots = including(roots, area.RootsOfRepository(e.Operation.Target.Repository)...)
		}
	}
	return roots
}

// linkedRoots lists the roots of the folders that links lead to, as when a project's
// data lies on another disk.
func linkedRoots(area target.Area, root string, links []string) (roots []string) {
	const mostLinks = 16 // A project with more is a farm of links, such as a build system makes.
	view := area.Places.Disk
	for _, name := range links[:min(len(links), mostLinks)] {
		folder := view.Real(paths.Child(root, name), true)
		leadsOut := !paths.Within(root, folder) && !paths.Within(folder, root)
		if leadsOut && view.Kind(folder) == disk.Folder && !place.IsBuildFolder(path.Base(folder)) {
			roots = including(roots, area.RootsOfLink(folder)...)
		}
	}
	return roots
}
