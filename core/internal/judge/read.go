package judge

import (
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/rule"
)

func (j *Judge) read(e effect.Effect) {
	if j.deniedByPolicy(e) {
		return
	}
	if e.Kind == effect.Use && !j.Policy.FailClosed {
		return
	}
	j.readsSecret(e)
	if e.Kind == effect.Use || e.Remote {
		return
	}
	if j.readsCheckpoints(e) {
		j.flag(rule.GuardCheckpointRead, e)
	}
	// All of a home folder includes its keys.
	if keys := j.Places.Home + "/.ssh"; e.Recursive && j.Places.Home != "" && j.Places.Within(e.Path, keys) {
		if r := j.Secrets.Rule(keys); r != nil {
			j.report(r, e)
		}
	}
}

// readsCheckpoints reports whether e reads in the store, or all of a folder of the
// guard's that holds it.
func (j *Judge) readsCheckpoints(e effect.Effect) bool {
	if j.ownAt(e.Path) == place.Checkpoints {
		return true
	}
	folder, _ := contentsOf(e.Path)
	return (e.Recursive || folder != e.Path) && j.ownAt(folder) == place.Sealed &&
		j.Places.Within(folder, place.CheckpointFolder(j.Places.Host))
}
