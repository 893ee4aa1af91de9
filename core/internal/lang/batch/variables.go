package batch

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/ascii"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// join lists the values that a variable may have after either of two branches.
func join(left, right []string) []string {
	return trace.JoinValues(left, right, func(a, b string) bool { return a == b }, word.Given)
}

// set gives a variable its values. Where the command may not run, it keeps the old ones too.
func (s *shell) set(p trace.Process, name string, values ...string) {
	name = strings.ToUpper(name)
	if s.conditions > 0 || len(s.pending) > 0 {
		// A variable that only a branch sets is taken to be used only after it.
		old := slices.DeleteFunc(slices.Clone(s.values(p, name)), func(v string) bool { return v == word.Unset })
		values = join(old, values)
	}
	s.variables[name] = values
}

func (s *shell) values(p trace.Process, name string) []string {
	if values, ok := s.variables[strings.ToUpper(name)]; ok {
		return values
	}
	if word.In(strings.ToUpper(name), "RANDOM DATE TIME ERRORLEVEL") {
		return []string{word.Name}
	}
	return []string{windows.Getenv(p, name)}
}

// expand lists what text may be once its variables are replaced.
func (s *shell) expand(p trace.Process, text string) (results []string) {
	trace.EachWay(func(ways *trace.Ways) { results = append(results, s.expandOneWay(p, text, ways)) })
	return results
}

func (s *shell) expandOneWay(p trace.Process, text string, ways *trace.Ways) string {
	var result strings.Builder
	chosen := map[string]string{} // A variable has one value throughout the text.
	for text != "" {
		values, size := s.reference(p, text)
		if size == 0 {
			size = 1 + strings.IndexAny(text[1:], "%!")
			if size == 0 {
				size = len(text)
			}
			values = []string{text[:size]}
		}
		value, made := chosen[text[:size]]
		if !made {
			value = values[ways.Choose(len(values))]
		}
		if len(values) > 1 {
			chosen[text[:size]] = value
		}
		p.Spend((32 + len(value)) / trace.BytesPerWork)
		result.WriteString(value)
		text = text[size:]
	}
	return result.String()
}

// reference reads the variable that text starts with, if any.
func (s *shell) reference(p trace.Process, text string) (values []string, size int) {
	if text[0] != '%' && text[0] != '!' {
		return nil, 0
	}
	if text[0] == '%' {
		if value, size := s.parameter(p, text); size > 0 {
			return []string{value}, size
		}
	}
	const longestName = 256
	inside, _, closed := strings.Cut(text[1:min(len(text), longestName)], text[:1])
	name, edit, edited := strings.Cut(inside, ":")
	switch {
	case closed && inside == "" && text[0] == '%':
		return []string{"%"}, 2
	case !closed || name == "" || strings.ContainsAny(name, " \t\"\\/"):
		return nil, 0
	}
	for _, value := range s.values(p, name) {
		if old, with, replaces := strings.Cut(edit, "="); replaces && old != "" {
			p.Spend(len(value) * len(with) / 64)
			value = strings.ReplaceAll(value, old, with)
		} else if edited {
			value = p.DerivedFrom(value)
		}
		values = append(values, value)
	}
	return values, len(inside) + 2
}

// parameter reads an argument such as %1 or %~dp0, or a loop variable such as %%~fi.
func (s *shell) parameter(p trace.Process, text string) (value string, size int) {
	at := 1
	if strings.HasPrefix(text, "%%") {
		at = 2
	}
	if strings.HasPrefix(text, "%*") && s.args != nil {
		return strings.Join(s.args[1:], " "), 2
	}
	if !strings.HasPrefix(text[at:], "~") {
		if value, ok := s.named(text[at:]); ok && (at == 2 || !isVariable(text)) {
			return value, at + 1
		}
		return "", 0
	}
	const modifiers = "fdpnxsatz"
	end := at + 1
	for end < len(text) && end <= at+len(modifiers) && strings.IndexByte(modifiers, text[end]|0x20) >= 0 {
		end++
	}
	for ; end > at; end-- {
		if value, ok := s.named(text[end:]); ok {
			return modify(s.here(p), unquote(value), strings.ToLower(text[at+1:end])), end + 1
		}
	}
	return "", 0
}

// isVariable tells %dir% from the loop variable in %d.
func isVariable(text string) bool {
	length := ascii.NameLength(text[1:])
	return length > 1 && !ascii.IsDigit(text[1]) && ascii.At(text, 1+length) == '%'
}

// named is the argument or loop variable that the first character of text names.
func (s *shell) named(text string) (string, bool) {
	if text == "" {
		return "", false
	}
	if n := int(text[0] - '0'); n <= 9 && s.args != nil {
		return nth(s.args, n), true
	}
	value, ok := s.items[text[0]]
	return value, ok
}

// modify applies the letters of a reference such as %~dp0 to a path.
func modify(p trace.Process, name, modifiers string) string {
	if modifiers == "" || name == "" {
		return name
	}
	full := windows.Folder(p, windows.Path(p, name))
	switch modifiers {
	case "f", "dpnx", "fs":
		return full
	case "dp":
		return paths.Child(paths.Dir(full), "")
	case "d":
		drive, _ := paths.SplitVolume(full)
		return drive
	case "nx":
		return path.Base(full)
	}
	return word.Name
}

// assign is the set command, which lists variables when it assigns none.
func (s *shell) assign(b builtin) {
	text := strings.TrimLeft(b.rest, " \t")
	computed := len(text) > 2 && word.In(strings.ToLower(text[:2]), "/a /p")
	if computed {
		text = strings.TrimLeft(text[2:], " \t")
	}
	if last := strings.LastIndexByte(text, '"'); last > 0 && text[0] == '"' {
		text = text[1:last]
	}
	name, value, assigns := strings.Cut(text, "=")
	switch {
	case !assigns:
		for _, entry := range b.Environ() {
			if strings.HasPrefix(strings.ToUpper(entry), strings.ToUpper(strings.TrimSpace(name))) {
				b.Print(entry + "\n")
			}
		}
	case computed:
		s.set(b.Process, strings.TrimRight(name, "+-*/ "), b.DerivedFrom(b.Input()))
	default:
		s.set(b.Process, name, value)
	}
}
