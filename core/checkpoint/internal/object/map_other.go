//go:build !unix || portablestat

package object

import (
	"errors"
	"os"
)

// Windows lets nobody delete or shorten a file while it is mapped.
func mapFile(*os.File, int) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}
