package commands

import (
	"fmt"
	"os"
	"path/filepath"

	"safety-net/core/call"
	"safety-net/core/host"
)

// callIn is a call made in the folder dir, or in the current one if that is empty.
func callIn(h *host.Host, dir string) (call.Call, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return call.Call{}, fmt.Errorf("Error: the working folder cannot be found: %w", err)
	}
	if info, err := os.Stat(absolute); err != nil || !info.IsDir() {
		return call.Call{}, fmt.Errorf("Error: --cwd path does not exist: %s", dir)
	}
	return call.Call{Dir: h.Path(absolute)}, nil
}
