package facts

import (
	"safety-net/core/checkpoint/target"
	"safety-net/core/internal/effect"
)

// Unsaved finds the effects that destroy what no checkpoint can hold.
func (f *Facts) Unsaved(effects []effect.Effect) []effect.Effect {
	area := target.Area{Places: f.places, Added: f.call.WorkFolders}
	return area.Unsaved(effects, f.policy.Checkpoints)
}

// WillSave reports whether the checkpoint before this call holds what an effect changes.
func (f *Facts) WillSave(e effect.Effect) bool {
	return f.policy.Checkpoints.Enabled && len(f.Unsaved([]effect.Effect{e})) == 0
}

// WillSaveChanges reports whether the checkpoint before this call holds git's state
// in the work tree around dir, and the changed files.
func (f *Facts) WillSaveChanges(dir string, changes []Change) bool {
	top := f.Repository(dir).Top
	var effects []effect.Effect
	for _, c := range changes {
		effects = append(effects, effect.Effect{Kind: effect.Overwrite, Path: top + "/" + c.Name, Exists: true})
	}
	return top != "" && f.policy.Checkpoints.Enabled && len(f.Unsaved(effects)) == 0
}
