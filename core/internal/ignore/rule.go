package ignore

import "strings"

// rule is one line of gitignore(5).
type rule struct {
	pattern                       string
	negated, anchored, onlyFolder bool
}

func parseRule(line string) (r rule, ok bool) {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	line, _, _ = strings.Cut(line, "\x00")
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		trimmed += " "
	}
	if trimmed == "" || trimmed[0] == '#' {
		return r, false
	}
	line, r.negated = strings.CutPrefix(trimmed, "!")
	line, r.onlyFolder = strings.CutSuffix(line, "/")
	r.pattern, r.anchored = strings.TrimPrefix(line, "/"), strings.Contains(line, "/")
	return r, true
}

// matcher follows git's patterns, which no library does: they match bytes, have
// named classes and no braces, and fold only ASCII.
type matcher struct{ ignoreCase bool }

// path matches name by name. Like [matcher.name], it retries only the last
// wildcard, so no pattern takes long.
func (m matcher) path(pattern, path string) bool {
	retryPattern, retryPath := "", ""
	for path != "" {
		glob, patternRest := cutGlob(pattern)
		name, pathRest, _ := strings.Cut(path, "/")
		anyFolders := len(glob) >= 2 && strings.Trim(glob, "*") == ""
		switch {
		case anyFolders && glob == pattern:
			return true
		case anyFolders:
			pattern, retryPattern, retryPath = patternRest, patternRest, path
		case m.name(glob, name) && (pathRest == "") == (glob == pattern):
			pattern, path = patternRest, pathRest
		default:
			_, retryPath, _ = strings.Cut(retryPath, "/")
			if retryPath == "" {
				return false
			}
			pattern, path = retryPattern, retryPath
		}
	}
	return pattern == ""
}

// cutGlob cuts a pattern at its first slash outside brackets.
func cutGlob(pattern string) (glob, rest string) {
	for rest = pattern; rest != ""; _, rest = (matcher{}).one(rest, 0) {
		if after, found := strings.CutPrefix(strings.TrimPrefix(rest, `\`), "/"); found {
			return pattern[:len(pattern)-len(rest)], after
		}
	}
	return pattern, ""
}

func (m matcher) name(glob, name string) bool {
	retryGlob, retryName := "", ""
	for name != "" {
		if rest, star := strings.CutPrefix(glob, "*"); star {
			glob, retryGlob, retryName = rest, rest, name
		} else if matches, rest := m.one(glob, name[0]); matches {
			glob, name = rest, name[1:]
		} else if retryName != "" {
			retryName = retryName[1:]
			glob, name = retryGlob, retryName
		} else {
			return false
		}
	}
	return strings.Trim(glob, "*") == ""
}

// one matches a byte with the start of a glob. What is malformed matches nothing.
func (m matcher) one(glob string, c byte) (matches bool, rest string) {
	switch {
	case glob == "" || glob == `\`:
		return false, ""
	case glob[0] == '?':
		return true, glob[1:]
	case glob[0] == '[':
		return m.set(glob[1:], c)
	}
	literal, rest := cutLiteral(glob)
	return m.between(literal, literal, c), rest
}

func cutLiteral(glob string) (byte, string) {
	if glob[0] == '\\' && len(glob) > 1 {
		return glob[1], glob[2:]
	}
	return glob[0], glob[1:]
}

func (m matcher) between(low, high, c byte) bool {
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return low <= c && c <= high || m.ignoreCase && isLetter && low <= c^0x20 && c^0x20 <= high
}

// set matches what follows an opening bracket.
func (m matcher) set(glob string, c byte) (matches bool, rest string) {
	negated := strings.HasPrefix(glob, "!") || strings.HasPrefix(glob, "^")
	if negated {
		glob = glob[1:]
	}
	for first := true; glob != ""; first = false {
		if glob[0] == ']' && !first {
			return matches != negated, glob[1:]
		}
		class, after, closed := strings.Cut(glob, "]")
		if closed && len(class) > 2 && class[:2] == "[:" && class[len(class)-1] == ':' {
			ranges := rangesOf(class[2 : len(class)-1])
			if ranges == "" {
				break
			}
			for glob = after; ranges != ""; ranges = ranges[2:] {
				matches = matches || m.between(ranges[0], ranges[1], c)
			}
			continue
		}
		var low byte
		low, glob = cutLiteral(glob)
		high := low
		if len(glob) > 1 && glob[0] == '-' && glob[1] != ']' {
			high, glob = cutLiteral(glob[1:])
		}
		matches = matches || m.between(low, max(low, high), c)
	}
	return false, ""
}

// rangesOf spells a named class as pairs of a lowest and a highest byte.
func rangesOf(class string) string {
	for _, c := range [...]struct{ name, ranges string }{
		{"alnum", "09AZaz"}, {"alpha", "AZaz"}, {"blank", "\t\t  "}, {"cntrl", "\x00\x1f\x7f\x7f"},
		{"digit", "09"}, {"graph", "!~"}, {"lower", "az"}, {"print", " ~"}, {"punct", "!/:@[`{~"},
		{"space", "\t\n\r\r  "}, {"upper", "AZ"}, {"xdigit", "09AFaf"},
	} {
		if c.name == class {
			return c.ranges
		}
	}
	return ""
}
