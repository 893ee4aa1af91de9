package makefile

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// function runs one of make's functions. Those here choose which of their arguments to expand.
func (f *File) function(name, text string) string {
	switch name {
	case "shell":
		return f.shell(f.expand(text))
	case "eval":
		f.parse(f.expand(text))
		return ""
	case "info", "warning", "error":
		f.expand(text) // It may hold calls of $(shell).
		return ""
	case "or", "and":
		value := ""
		for _, arg := range arguments(text, math.MaxInt) {
			value = f.expand(arg)
			if (settled(value) != "") == (name == "or") {
				break
			}
		}
		return value
	case "call":
		return f.call(arguments(text, math.MaxInt))
	}
	args := append(arguments(text, 3), "", "")
	switch name {
	case "if":
		if settled(f.expand(args[0])) != "" {
			return f.expand(args[1])
		}
		return f.expand(args[2])
	case "foreach":
		loopVariable := strings.TrimSpace(args[0])
		defer f.save(loopVariable)()
		return f.eachWord(f.expand(args[1]), func(item string) string {
			f.p.Spend(1)
			f.variables[loopVariable] = literal(item)
			return f.expand(args[2])
		})
	}
	return f.textFunction(name, f.expand(args[0]), f.expand(args[1]), f.expand(args[2]))
}

func (f *File) shell(code string) string {
	output := f.p.FillIn(f.p.Capture(func(p trace.Process) { p.Shell(code) }))
	return strings.ReplaceAll(strings.TrimRight(output, "\n"), "\n", " ")
}

func (f *File) call(args []string) string {
	for i := range args {
		args[i] = f.expand(args[i])
	}
	for i, arg := range args {
		defer f.save(strconv.Itoa(i))()
		f.variables[strconv.Itoa(i)] = literal(arg)
	}
	return f.value(strings.TrimSpace(args[0]))
}

func (f *File) textFunction(name, a, b, c string) string {
	switch first := strings.TrimSpace(a); name {
	case "subst":
		f.p.Spend(strings.Count(c, a) * len(b) / 64)
		return strings.ReplaceAll(c, a, b)
	case "patsubst":
		return f.substitute(first, strings.TrimSpace(b), c)
	case "findstring":
		if strings.Contains(b, a) {
			return a
		}
		return ""
	case "filter", "filter-out":
		return f.filter(a, b, name == "filter")
	case "addprefix":
		return f.eachWord(b, func(item string) string { return first + item })
	case "addsuffix":
		return f.eachWord(b, func(item string) string { return item + first })
	case "strip":
		return strings.Join(strings.Fields(a), " ")
	case "sort":
		return strings.Join(slices.Compact(slices.Sorted(strings.FieldsSeq(a))), " ")
	case "firstword":
		return nthWord(a, 1)
	case "lastword":
		return nthWord(a, len(strings.Fields(a)))
	case "word":
		if n, err := strconv.Atoi(first); err == nil && word.Known(b) {
			return nthWord(b, n)
		}
	case "value":
		return f.unexpanded(first)
	case "notdir":
		return f.eachWord(a, path.Base)
	case "dir":
		return f.eachWord(a, func(item string) string { return strings.TrimSuffix(path.Dir(item), "/") + "/" })
	case "basename":
		return f.eachWord(a, func(item string) string { return strings.TrimSuffix(item, path.Ext(item)) })
	case "abspath", "realpath":
		return f.eachWord(a, f.p.Resolve)
	case "wildcard":
		return f.eachWord(a, f.wildcard)
	}
	return word.Output
}

func nthWord(list string, n int) string {
	if words := strings.Fields(list); n >= 1 && n <= len(words) {
		return words[n-1]
	}
	return ""
}

// eachWord changes each word of a list, and drops those that become empty.
func (f *File) eachWord(list string, change func(string) string) string {
	var words []string
	for item := range strings.FieldsSeq(list) {
		item = change(item)
		if item != "" {
			f.p.Spend(len(item) / 64)
			words = append(words, item)
		}
	}
	return strings.Join(words, " ")
}

func matchStem(pattern, name string) (string, bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	rest, starts := strings.CutPrefix(name, prefix)
	stem, ends := strings.CutSuffix(rest, suffix)
	return stem, starts && ends && (wild || stem == "")
}

func (f *File) substitute(from, to, list string) string {
	return f.eachWord(list, func(item string) string {
		if stem, ok := matchStem(from, item); ok {
			return strings.Replace(to, "%", stem, 1)
		}
		return item
	})
}

// filter keeps the words that match one of the patterns, or else those that do not.
func (f *File) filter(patterns, list string, matching bool) string {
	var wild []string
	plain := map[string]bool{}
	for pattern := range strings.FieldsSeq(patterns) {
		plain[pattern] = true
		if strings.Contains(pattern, "%") {
			wild = append(wild, pattern)
		}
	}
	return f.eachWord(list, func(item string) string {
		f.p.Spend(len(wild) / 16)
		fits := func(pattern string) bool { _, ok := matchStem(pattern, item); return ok }
		if (plain[item] || slices.ContainsFunc(wild, fits)) == matching {
			return item
		}
		return ""
	})
}

func (f *File) wildcard(pattern string) string {
	names := f.p.Glob(pattern, false)
	if word.Known(pattern) && f.p.Kind(names[0]) == disk.Missing {
		return ""
	}
	return strings.Join(names, " ")
}
