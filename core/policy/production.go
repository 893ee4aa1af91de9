package policy

import (
	"path"
	"strings"

	"safety-net/core/internal/glob"
)

// ListsName reports whether [ProductionNames] or [ProductionExcept] has an entry for the
// name of a host, a context or the like. Case is ignored, and "*" matches any text.
func (p *Policy) ListsName(field, name string) bool {
	// A context may hold slashes, at which path.Match would end a "*".
	plain := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", "\x00") }
	for _, entry := range p.Settings.List(field) {
		for _, choice := range glob.Choices(entry) {
			matches, _ := path.Match(plain(choice), plain(name)) // It was checked when it was read.
			if matches {
				return true
			}
		}
	}
	return false
}

// nameFault says why an entry cannot be in a list of names, or returns "".
func nameFault(entry string) string {
	_, err := path.Match(entry, "")
	switch {
	case strings.Contains(entry, "://"):
		return "must be a name or a host, such as db1.example.com, and not a URL"
	case err != nil || len(glob.Choices(entry)) == 0:
		return "is not a valid pattern"
	}
	return ""
}
