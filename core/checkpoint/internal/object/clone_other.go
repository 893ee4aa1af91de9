//go:build !linux && !darwin

package object

import "errors"

// CanClone reports whether files in one folder can be cloned into another.
func CanClone(_, _ string) bool { return false }

func cloneFile(_, _ string) error { return errors.ErrUnsupported }
