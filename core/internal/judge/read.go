package judge

import (
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/rule"
)

// secretOf is the rule that makes e's file a secret, under either of its names.
func (j *Judge) secretOf(e effect.Effect) *rule.Rule {
	if r := j.secretAt(e.Path); r != nil || e.Named == e.Path {
		return r
	}
	return j.secretAt(e.Named)
}

// Secret reports whether the file at a clean path must not be shown.
func (j *Judge) Secret(path string) bool { return j.secretAt(path) != nil && !j.Secrets.Public(path) }

func (j *Judge) read(e effect.Effect) {
	if j.deniedByPolicy(e) {
		return
	}
	if e.Kind == effect.Use && !j.Policy.FailClosed {
		return
	}
	if r := j.secretOf(e); r != nil && !j.Secrets.Public(e.Path) {
		j.report(r, e, "")
	}
	if e.Kind == effect.Use || e.Remote {
		return
	}
	folder, _ := contentsOf(e.Path)
	if store := place.CheckpointFolder(j.Places.Host); j.Places.Own(e.Path) == place.Checkpoints ||
		(e.Recursive || folder != e.Path) && j.Places.Own(folder) == place.Sealed && j.Places.Within(folder, store) {
		j.flag("guard.checkpoint-read", e)
	}
	// All of a home folder includes its keys.
	if keys := j.Places.Home + "/.ssh"; e.Recursive && j.Places.Home != "" && j.Places.Within(e.Path, keys) {
		if r := j.secretAt(keys); r != nil {
			j.report(r, e, "")
		}
	}
}
