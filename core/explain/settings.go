package explain

import "safety-net/core/guard"

// Settings is the configuration that a verdict rests on.
type Settings struct {
	EffectiveLevel string `json:"effectiveLevel"`
}

func settingsOf(d *guard.Decision) Settings { return Settings{EffectiveLevel: d.Policy.Level()} }
