package configfile

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"safety-net/core/host"
	"safety-net/core/support/jsonfile"
)

// Blank is a file with a version and no settings.
const Blank = "{\n  \"version\": 1\n}\n"

// Open reads a file for an edit that keeps its comments and unknown keys. A
// missing one starts as initial.
func Open(h *host.Host, path, initial string) (*jsonfile.Document, error) {
	text, err := h.ReadText(path, maxSize)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && strings.TrimSpace(text) == "":
		text = initial
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	if f := Parse(path, text); f.Broken() {
		return nil, f.Problems.Err()
	}
	return jsonfile.Parse([]byte(text))
}
