package makefile

import (
	"maps"
	"slices"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

type variable struct {
	parts    []string // one for each "+=", so that a long list is not copied each time
	expanded bool     // when it was assigned, as with ":=", and not again at each use
	fixed    bool     // by the command line or by "override"
}

func literal(text string) variable { return variable{parts: []string{text}, expanded: true} }

func (v variable) text() string { return strings.Join(v.parts, " ") }

// modifiers are the words that may come before an assignment.
type modifiers struct{ export, override bool }

type assignment struct {
	modifiers
	name, operator, text string
}

func cutModifiers(line string) (how modifiers, rest string) {
	for {
		first, after := cutWord(line)
		if first != "export" && first != "override" && first != "private" || strings.IndexAny(after, ":=") == 0 {
			return how, line
		}
		how.export, how.override, line = how.export || first == "export", how.override || first == "override", after
	}
}

func parseAssignment(line string, how modifiers) (assignment, bool) {
	at := indexOutside(line, ":=")
	if at < 0 {
		return assignment{}, false
	}
	text, assigns := strings.CutPrefix(strings.TrimLeft(line[at:], ":"), "=")
	name := strings.TrimRight(line[:at], "?+!")
	return assignment{how, name, line[len(name) : len(line)-len(text)], strings.TrimSpace(text)}, assigns
}

func (f *File) nameOf(a assignment) string { return strings.TrimSpace(f.expand(a.name)) }

func (f *File) assign(a assignment) {
	name := f.nameOf(a)
	f.recipes = nil
	if a.export {
		f.export(name)
	}
	v, defined := f.variables[name]
	if !defined && (a.operator == "?=" || a.operator == "+=") {
		if text, ok := f.p.LookupEnv(name); ok {
			v, defined = variable{parts: []string{text}}, true
		}
	}
	switch {
	case v.fixed && !a.override, a.operator == "?=" && defined:
		return
	case a.operator == "!=":
		v = literal(f.shell(f.expand(a.text)))
	case a.operator == "+=" && v.expanded:
		v.parts = append(v.parts, f.expand(a.text))
	case a.operator == "+=":
		v.parts = append(v.parts, a.text)
	case a.operator[0] == ':':
		v = literal(f.expand(a.text))
	default:
		v = variable{parts: []string{a.text}}
	}
	v.fixed = a.override
	f.variables[name] = v
}

// save returns a function that gives a variable its present value back.
func (f *File) save(name string) (restore func()) {
	old, defined := f.variables[name]
	return func() {
		f.variables[name] = old
		if !defined {
			delete(f.variables, name)
		}
	}
}

func (f *File) export(names ...string) { f.exported, f.recipes = append(f.exported, names...), nil }

// recipeProcess has the environment that recipes run in.
func (f *File) recipeProcess() trace.Process {
	if f.recipes == nil {
		p, names := f.p, f.exported
		if f.exportAll || f.targets[".EXPORT_ALL_VARIABLES"] != nil {
			names = slices.Sorted(maps.Keys(f.variables))
		}
		p.Spend(len(names))
		for _, name := range names {
			p = p.WithEnv(name, f.value(name))
		}
		f.recipes = &p
	}
	return *f.recipes
}

func (f *File) unexpanded(name string) string {
	if v, defined := f.variables[name]; defined {
		return v.text()
	}
	return f.p.Getenv(name)
}

func (f *File) value(name string) string {
	text := f.unexpanded(name)
	switch v, defined := f.variables[name]; {
	case !defined || v.expanded || !strings.Contains(text, "$"):
		f.p.Spend(len(text) / 64)
		return text
	case f.expanding[name]:
		return word.Output
	}
	f.expanding[name] = true
	defer delete(f.expanding, name)
	return f.expand(text)
}

// settled is text as make tests it: a variable that is not set is empty.
func settled(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, word.Unset, "")) }
