package hook

import (
	"slices"
	"strings"

	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/target"
	"safety-net/core/disk"
	"safety-net/core/effect"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/place"
	"safety-net/core/redact"
)

// takeCheckpoint saves what the call may change, and returns a notice for the
// user if that failed.
func takeCheckpoint(_ *host.Host, d *guard.Decision) string {
	if d.Places == nil || d.Policy == nil || !d.Policy.Checkpoints.Enabled || d.ReadOnly() {
		return ""
	}
	c := &d.Call
	summary, _ := redact.Cut(c.Summary(), 200)
	if name, inside := d.Places.InProject(summary); inside && len(c.Scripts) == 0 {
		summary = name
	}
	before := checkpoint.Call{Agent: c.Agent, Tool: short(c.Tool), Summary: summary, ID: short(c.ID), Session: short(c.Session)}
	targets := target.Of(d.Places, d.Trace.Effects)
	scanned := mayChangeAnything(d)
	roots := slices.Clone(scanned)
	for _, t := range targets {
		if !slices.Contains(roots, t.Root) {
			roots = append(roots, t.Root)
		}
	}
	var notices []string
	for _, root := range roots {
		request := checkpoint.Request{Before: before, Scan: slices.Contains(scanned, root)}
		request.Targets = slices.DeleteFunc(slices.Clone(targets), func(t target.Target) bool { return t.Root != root })
		notices = append(notices, checkpoint.For(d.Places, root, d.Policy.Checkpoints).Take(request))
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
	elsewhere := func(step *effect.Step) bool { return !step.Inert && places.Of(step.Dir) != place.Project }
	if !slices.ContainsFunc(d.Trace.Steps, elsewhere) {
		return roots
	}
	for _, root := range target.Roots(places)[1:] {
		runsIn := func(step *effect.Step) bool { return !step.Inert && step.Remote == "" && places.Within(root, step.Dir) }
		holdsProject := places.Within(root, places.Project)
		if slices.ContainsFunc(d.Trace.Steps, func(step *effect.Step) bool {
			return runsIn(step) && (!holdsProject || !places.Within(places.Project, step.Dir))
		}) {
			roots = append(roots, root)
		}
	}
	return roots
}
