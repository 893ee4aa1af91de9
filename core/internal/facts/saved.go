package facts

import (
	"safety-net/core/checkpoint/target"
	"safety-net/core/internal/effect"
)

// Unsaved finds the effects that destroy what no checkpoint can hold.
func (f *Facts) Unsaved(effects []effect.Effect) []effect.Effect {
	return target.Unsaved(f.places, effects, f.policy.Checkpoints)
}
