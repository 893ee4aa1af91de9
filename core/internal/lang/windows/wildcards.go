package windows

import (
	"path"
	"strings"
	"unicode"

	"safety-net/core/host/paths"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Match reports whether text fits a pattern of "*" and "?", whatever its case.
func Match(pattern, text string) bool {
	matched, _ := path.Match(strings.Map(plain, pattern), strings.Map(plain, text))
	return matched || pattern == "*.*"
}

// plain hides from path.Match the characters that are special only to it.
func plain(r rune) rune {
	switch r {
	case '\\', '/':
		return 0
	case '[':
		return 1
	}
	return unicode.ToLower(r)
}

// MatchesAll reports whether a pattern leaves no name out.
func MatchesAll(pattern string) bool { return strings.Trim(pattern, "*") == "" || pattern == "*.*" }

// Glob lists the files that a path with wildcards finds. A path that finds none
// stands for itself.
func Glob(p trace.Process, name string) []string {
	at := strings.IndexAny(name, "*?")
	if at < 0 || !word.Known(name) {
		return []string{name}
	}
	if found := glob(p, name[:strings.LastIndexByte(name[:at], '/')+1], name); len(found) > 0 {
		return found
	}
	return []string{name}
}

func glob(p trace.Process, folder, name string) []string {
	found := []string{folder}
	for pattern := range strings.SplitSeq(strings.TrimRight(name[len(folder):], "/"), "/") {
		var next []string
		for _, prefix := range found {
			for _, entry := range p.List(prefix + ".") {
				// Git marks its folder as hidden.
				if Match(pattern, entry) && (entry != ".git" || !MatchesAll(pattern)) {
					next = append(next, prefix+entry+"/")
				}
			}
		}
		found = next
	}
	const most = 2000 // Beyond this, the pattern stands for its matches.
	if len(found) > most {
		return []string{trace.AnyMatch(name)}
	}
	for i := range found {
		found[i] = strings.TrimSuffix(found[i], "/")
	}
	return found
}

// Below is [trace.Process.Below] for Windows' patterns.
func Below(p trace.Process, folder, pattern string) []string {
	if MatchesAll(pattern) {
		return []string{paths.Child(folder, word.Every)}
	}
	return p.Below(folder, pattern, Match)
}
