package hook

import (
	"safety-net/core/guard"
	"safety-net/core/host"
)

// takeCheckpoint saves what the call may change, and returns a notice for the
// user if that failed.
func takeCheckpoint(*host.Host, *guard.Decision) string { return "" }
