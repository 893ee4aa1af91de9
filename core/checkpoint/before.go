package checkpoint

import (
	"slices"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/disk"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/redact"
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
}

// Before saves what a call may change, in each work tree that it reaches. It
// returns a notice for the user if that failed.
func Before(places *place.Map, limits policy.Checkpoints, change Change) string {
	c := change.Call
	summary, _ := redact.Cut(c.Summary(), 200)
	if name, inside := places.InProject(summary); inside && len(c.Scripts) == 0 {
		summary = name
	}
	before := Call{Agent: c.Agent, Tool: short(c.Tool), Summary: summary, ID: short(c.ID), Session: short(c.Session)}
	targets := target.Of(places, change.Effects)
	for i := range targets {
		targets[i].Needed = targets[i].Needed && !slices.Contains(change.KnownLosses, targets[i].Effect.Path)
	}
	scanned := mayChangeAnything(places, change)
	roots := slices.Clone(scanned)
	for _, t := range targets {
		if !slices.Contains(roots, t.Root) {
			roots = append(roots, t.Root)
		}
	}
	var notices []string
	for _, root := range roots {
		request := Request{Before: before, Scan: slices.Contains(scanned, root)}
		request.Targets = slices.DeleteFunc(slices.Clone(targets), func(t target.Target) bool { return t.Root != root })
		notices = append(notices, For(places, root, limits).Take(request))
	}
	return strings.TrimSpace(strings.Join(notices, "\n"))
}

func short(text string) string { return text[:min(len(text), 256)] }

// mayChangeAnything lists the work trees in which the call's effects are not all known.
func mayChangeAnything(places *place.Map, change Change) []string {
	movesFolder := func(e effect.Effect) bool { return e.Kind.Changes() && places.Disk.Kind(e.Path) == disk.Folder }
	if places.Project == "" || len(change.Call.Scripts) == 0 && !change.Call.Opaque && !change.Partial && !slices.ContainsFunc(change.Effects, movesFolder) {
		return nil
	}
	roots := []string{places.Project}
	var others []string
	for _, step := range change.Steps {
		if step.NoOtherEffects || step.Remote != "" || step.Dir == places.Project {
			continue
		}
		if others == nil {
			others = target.Roots(places)
		}
		// The nearest one, since work trees may lie inside each other.
		nearest := ""
		for _, root := range others {
			if places.Within(root, step.Dir) && len(root) > len(nearest) {
				nearest = root
			}
		}
		if nearest != "" && !slices.Contains(roots, nearest) {
			roots = append(roots, nearest)
		}
	}
	return roots
}
