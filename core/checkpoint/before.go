package checkpoint

import (
	"slices"
	"strings"

	"safety-net/core/checkpoint/target"
	"safety-net/core/guard"
	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/redact"
	"safety-net/core/rule"
)

// Before saves what a call may change, in each work tree that it reaches. It
// returns a notice for the user if that failed.
func Before(d *guard.Decision) string {
	if d.Places == nil || d.Policy == nil || !d.Policy.Checkpoints.Enabled || d.ReadOnly() {
		return ""
	}
	c := &d.Call
	summary, _ := redact.Cut(c.Summary(), 200)
	if name, inside := d.Places.InProject(summary); inside && len(c.Scripts) == 0 {
		summary = name
	}
	before := Call{Agent: c.Agent, Tool: short(c.Tool), Summary: summary, ID: short(c.ID), Session: short(c.Session)}
	targets := target.Of(d.Places, d.Trace.Effects)
	// The question says what cannot be saved, so no notice has to.
	asked := map[string]bool{}
	for _, f := range d.Findings {
		if f.Verdict == rule.Ask && f.Rule.ID == "rm.unsaved" {
			asked[f.Effect.Path] = true
		}
	}
	for i := range targets {
		targets[i].Needed = targets[i].Needed && !asked[targets[i].Effect.Path]
	}
	scanned := mayChangeAnything(d)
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
		notices = append(notices, For(d.Places, root, d.Policy.Checkpoints).Take(request))
	}
	return strings.TrimSpace(strings.Join(notices, "\n"))
}

func short(text string) string { return text[:min(len(text), 256)] }

// mayChangeAnything lists the work trees in which the call's effects are not all known.
func mayChangeAnything(d *guard.Decision) []string {
	places := d.Places
	movesFolder := func(e effect.Effect) bool { return e.Kind.Changes() && places.Disk.Kind(e.Path) == disk.Folder }
	if places.Project == "" || len(d.Call.Scripts) == 0 && !d.Call.Opaque && d.Failure == nil && !slices.ContainsFunc(d.Trace.Effects, movesFolder) {
		return nil
	}
	roots := []string{places.Project}
	var others []string
	for _, step := range d.Trace.Steps {
		if step.Inert || step.Remote != "" || step.Dir == places.Project {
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
