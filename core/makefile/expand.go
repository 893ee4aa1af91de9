package makefile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/disk"
	"safety-net/core/trace"
	"safety-net/core/word"
)

// indexOutside finds the first of the characters that is not inside $( ).
func indexOutside(text, characters string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return -1
}

// arguments splits a function's arguments, into at most limit of them.
func arguments(text string, limit int) []string {
	var args []string
	for at := indexOutside(text, ","); at >= 0 && len(args) < limit-1; at = indexOutside(text, ",") {
		args, text = append(args, text[:at]), text[at+1:]
	}
	return append(args, text)
}

func (f *File) expand(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found || rest == "" {
			f.p.Spend(out.Len() / 64)
			return out.String()
		}
		switch end := indexOutside(rest[1:], ")}") + 1; {
		case rest[0] == '$':
			out.WriteByte('$')
			text = rest[1:]
		case rest[0] != '(' && rest[0] != '{':
			out.WriteString(f.value(rest[:1]))
			text = rest[1:]
		case end == 0:
			return out.String() + word.Output
		default:
			f.p.Nested(func() { out.WriteString(f.reference(rest[1:end])) })
			text = rest[end+1:]
		}
	}
}

func (f *File) value(name string) string {
	v, defined := f.variables[name]
	switch {
	case !defined:
		return f.p.Getenv(name)
	case v.expanded:
		return v.text
	case f.expanding[name]:
		return word.Output
	}
	f.expanding[name] = true
	defer delete(f.expanding, name)
	return f.expand(v.text)
}

func (f *File) reference(inside string) string {
	if at := indexOutside(inside, " \t"); at > 0 && !strings.ContainsAny(inside[:at], ":$") {
		return f.function(inside[:at], strings.TrimLeft(inside[at:], " \t"))
	}
	name, substitution, _ := strings.Cut(f.expand(inside), ":")
	from, to, substitutes := strings.Cut(substitution, "=")
	if !substitutes {
		return f.value(name)
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return substitute(from, to, f.value(name))
}

func matchStem(pattern, name string) (string, bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	rest, starts := strings.CutPrefix(name, prefix)
	stem, ends := strings.CutSuffix(rest, suffix)
	return stem, starts && ends && (wild || stem == "")
}

func eachWord(list string, change func(string) string) string {
	words := strings.Fields(list)
	for i := range words {
		words[i] = change(words[i])
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func substitute(from, to, list string) string {
	return eachWord(list, func(item string) string {
		if stem, ok := matchStem(strings.TrimSpace(from), item); ok {
			return strings.Replace(strings.TrimSpace(to), "%", stem, 1)
		}
		return item
	})
}

func (f *File) shell(code string) string {
	output := f.p.Reveal(f.p.Capture(func(p trace.Process) { p.Shell(code) }))
	return strings.ReplaceAll(strings.TrimRight(output, "\n"), "\n", " ")
}

func isTrue(text string) bool {
	return strings.TrimSpace(strings.ReplaceAll(text, word.Unset, "")) != ""
}

// function handles the functions that choose which arguments to expand.
func (f *File) function(name, text string) string {
	switch args := append(arguments(text, 3), "", ""); name {
	case "shell":
		return f.shell(f.expand(text))
	case "if":
		if isTrue(f.expand(args[0])) {
			return f.expand(args[1])
		}
		return f.expand(args[2])
	case "or":
		for _, arg := range args {
			if value := f.expand(arg); isTrue(value) {
				return value
			}
		}
		return ""
	case "foreach":
		return eachWord(f.expand(args[1]), func(item string) string {
			f.p.Spend(1)
			f.variables[strings.TrimSpace(args[0])] = variable{text: item, expanded: true}
			return f.expand(args[2])
		})
	case "call":
		args = arguments(text, 10)
		for i := range args {
			args[i] = f.expand(args[i])
		}
		for i, arg := range args {
			f.variables[strconv.Itoa(i)] = variable{text: arg, expanded: true}
		}
		return f.value(strings.TrimSpace(args[0]))
	case "eval":
		f.parse(f.expand(text))
		return ""
	case "info", "warning", "error":
		return ""
	default:
		return f.textFunction(name, f.expand(args[0]), f.expand(args[1]), f.expand(args[2]))
	}
}

func (f *File) textFunction(name, a, b, c string) string {
	words := append(strings.Fields(a), "")
	f.p.Spend(len(words) * len(b) / 4096)
	switch name {
	case "subst":
		return strings.ReplaceAll(c, a, b)
	case "patsubst":
		return substitute(a, b, c)
	case "strip", "sort":
		return strings.TrimSpace(strings.Join(words, " "))
	case "firstword":
		return words[0]
	case "lastword":
		return words[max(len(words)-2, 0)]
	case "addprefix":
		return eachWord(b, func(item string) string { return strings.TrimSpace(a) + item })
	case "addsuffix":
		return eachWord(b, func(item string) string { return item + strings.TrimSpace(a) })
	case "notdir":
		return eachWord(a, path.Base)
	case "dir":
		return eachWord(a, func(item string) string { return strings.TrimSuffix(path.Dir(item), "/") + "/" })
	case "abspath", "realpath":
		return eachWord(a, f.p.Resolve)
	case "findstring":
		if strings.Contains(b, a) {
			return a
		}
		return ""
	case "wildcard":
		return eachWord(a, f.wildcard)
	case "filter", "filter-out":
		return eachWord(b, func(item string) string {
			if slices.ContainsFunc(words, func(pattern string) bool { _, ok := matchStem(pattern, item); return ok }) == (name == "filter") {
				return item
			}
			return ""
		})
	}
	return word.Output
}

func (f *File) wildcard(pattern string) string {
	names := f.p.Glob(pattern, false)
	if word.Known(pattern) && f.p.Kind(names[0]) == disk.Missing {
		return ""
	}
	return strings.Join(names, " ")
}
