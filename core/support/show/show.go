// Package show words counts and paths the same way wherever people read them.
package show

import (
	"path"
	"strconv"

	"safety-net/core/host"
	"safety-net/core/host/paths"
)

// Count is a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Path shortens a path in the home folder with "~".
func Path(h *host.Host, p string) string {
	if rest, ok := paths.Rel(h.Home, p); ok {
		return path.Join("~", rest)
	}
	return p
}
