//go:build !linux

package monitor

import (
	"errors"
	"time"
)

// IsSupported reports whether the monitor is used on this system. Each system's monitor
// has gaps of its own, and scans know only those of the one for Linux.
const IsSupported = false

func exchange(string, []byte, time.Time) ([]byte, error) { return nil, errors.ErrUnsupported }
