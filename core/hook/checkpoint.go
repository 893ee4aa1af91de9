package hook

import (
	"safety-net/core/checkpoint"
	"safety-net/core/guard"
	"safety-net/core/host"
)

// takeCheckpoint saves what the call may change, and returns a notice for the
// user if that failed.
func takeCheckpoint(_ *host.Host, d *guard.Decision) string { return checkpoint.Before(d) }
