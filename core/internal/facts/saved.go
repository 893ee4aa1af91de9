package facts

import (
	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
)

// Unsaved finds the effects that destroy what no checkpoint can hold.
func (f *Facts) Unsaved(effects []effect.Effect) []effect.Effect {
	area := target.Area{Places: f.places, Added: f.call.WorkFolders}
	return area.Unsaved(effects, f.policy.Checkpoints)
}

// WillSave reports whether the checkpoint of the work tree around a file will hold
// what an effect changes there.
func (f *Facts) WillSave(e effect.Effect) bool {
	return f.promise(paths.Dir(e.Path), []string{e.Path}, false)
}

// WillSaveChanges reports whether the checkpoint before this call holds git's state
// in the work tree around dir, and the changed files.
func (f *Facts) WillSaveChanges(dir string, changes []Change) bool {
	var files []string
	for _, c := range changes {
		files = append(files, f.Repository(dir).Top+"/"+c.Name)
	}
	return f.promise(dir, files, true)
}

// promise reports whether a work tree's store can take some files, and git's state
// if that is asked for. If so it notes them, so that the checkpoint does take them.
func (f *Facts) promise(dir string, files []string, withGitState bool) bool {
	top := target.Area{Places: f.places}.WorkTreeOf(dir)
	if top == "" {
		return false
	}
	promise, ok := checkpoint.For(f.places, top, f.policy.Checkpoints).Promise(files, withGitState)
	if ok {
		f.promises = append(f.promises, promise)
	}
	return ok
}

// Promises lists what the judge has been told that the checkpoint will hold.
func (f *Facts) Promises() []checkpoint.Promise { return f.promises }
