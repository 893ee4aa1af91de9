// Package makefile works out which commands `make TARGET` would run.
//
// It knows GNU make's variables, conditionals, includes and common functions.
// What it does not know becomes a hole. Every prerequisite counts as out of date.
package makefile

import (
	"path"
	"strings"

	"safety-net/core/trace"
	"safety-net/core/word"
)

type variable struct {
	text     string
	expanded bool
	fixed    bool // set on the command line
}

type target struct {
	prerequisites []string
	recipe        []string
	assignments   []string
	visited       bool
}

// File is a makefile with all that it includes.
type File struct {
	p           trace.Process
	variables   map[string]variable
	exported    []string
	targets     map[string]*target
	patterns    []string
	defaultGoal string
	expanding   map[string]bool
	includes    int
}

// Read parses a makefile, tracing the $(shell) calls that make runs as it does
// so. Overrides are the command line's NAME=value words.
func Read(p trace.Process, name, text string, overrides, goals []string) *File {
	f := &File{p: p, targets: map[string]*target{}, expanding: map[string]bool{}, variables: map[string]variable{
		"MAKE": {text: "make"}, "RM": {text: "rm -f"}, "CC": {text: "cc"}, "SHELL": {text: "sh"},
		"CURDIR": {text: p.Dir(), expanded: true}, "PWD": {text: p.Dir(), expanded: true},
		"MAKEFILE_LIST": {text: name, expanded: true}, "MAKECMDGOALS": {text: strings.Join(goals, " "), expanded: true},
	}}
	for _, override := range overrides {
		key, value, _ := strings.Cut(override, "=")
		key = strings.TrimRight(key, ":?+")
		f.variables[key], f.exported = variable{text: value, fixed: true}, append(f.exported, key)
	}
	f.parse(text)
	return f
}

// parser is the position in one file.
type parser struct {
	*File
	current    []*target // whose recipe the next indented line belongs to
	conditions []condition
	defining   string
	definition []string
}

// condition is an open ifeq. Inside a branch that is not active, all of its own count as taken.
type condition struct{ active, taken bool }

func (f *File) parse(text string) {
	p := parser{File: f}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	for line := range strings.SplitSeq(strings.NewReplacer("\\\n\t", " ", "\\\n", " ").Replace(text), "\n") {
		f.p.Spend(1)
		p.line(line)
	}
}

func (p *parser) active() bool {
	return len(p.conditions) == 0 || p.conditions[len(p.conditions)-1].active
}

func (p *parser) line(line string) {
	trimmed := strings.TrimSpace(line)
	switch {
	case p.defining != "" && trimmed == "endef":
		if p.active() {
			p.assign(p.defining, "=", strings.Join(p.definition, "\n"))
		}
		p.defining, p.definition = "", nil
	case p.defining != "":
		p.definition = append(p.definition, line)
	case strings.HasPrefix(line, "\t") && p.current != nil:
		for _, t := range p.current {
			if p.active() {
				t.recipe = append(t.recipe, trimmed)
			}
		}
	default:
		if code := strings.TrimSpace(withoutComment(trimmed)); code != "" && !p.conditional(code) {
			p.directive(code)
		}
	}
}

func withoutComment(line string) string {
	if at := indexOutside(line, "#"); at >= 0 && (at == 0 || line[at-1] != '\\') {
		return line[:at]
	}
	return line
}

func cutWord(text string) (first, rest string) {
	at := strings.IndexAny(text, " \t(")
	if at < 0 {
		return text, ""
	}
	return text[:at], strings.TrimSpace(text[at:])
}

func (p *parser) conditional(line string) bool {
	keyword, rest := cutWord(line)
	last := len(p.conditions) - 1
	switch {
	case word.In(keyword, "ifeq ifneq ifdef ifndef"):
		holds := p.active() && p.holds(keyword, rest)
		p.conditions = append(p.conditions, condition{holds, holds || !p.active()})
	case keyword == "else" && last >= 0:
		holds := !p.conditions[last].taken && (rest == "" || p.holds(cutWord(rest)))
		p.conditions[last] = condition{holds, holds || p.conditions[last].taken}
	case keyword == "endif" && last >= 0:
		p.conditions = p.conditions[:last]
	default:
		return false
	}
	return true
}

// holds decides a conditional as if unset variables were empty, as they are for
// make, and other unknown values were equal to nothing.
func (p *parser) holds(keyword, test string) bool {
	value := func(text string) string {
		return strings.Trim(strings.TrimSpace(strings.ReplaceAll(p.expand(text), word.Unset, "")), `"'`)
	}
	if strings.HasSuffix(keyword, "def") {
		return (value("$("+test+")") != "") == (keyword == "ifdef")
	}
	sides := strings.Fields(test)
	if strings.HasPrefix(test, "(") {
		sides = arguments(strings.TrimSuffix(test[1:], ")"), 2)
	}
	return len(sides) == 2 && (value(sides[0]) == value(sides[1])) == (keyword == "ifeq")
}

func (p *parser) directive(line string) {
	keyword, rest := cutWord(line)
	if keyword == "define" {
		p.defining = strings.TrimRight(rest, " :=")
		return
	}
	if !p.active() {
		return
	}
	p.current = nil
	switch {
	case word.In(keyword, "include -include sinclude"):
		p.include(rest)
	case keyword == "export" || keyword == "override":
		if name, _ := cutWord(strings.NewReplacer(":", " ", "=", " ", "?", " ", "+", " ").Replace(rest)); keyword == "export" {
			p.exported = append(p.exported, name)
		}
		p.assignment(rest)
	case !p.assignment(line):
		p.rule(line)
	}
}

func (f *File) include(names string) {
	const maxIncludes = 200
	for name := range strings.FieldsSeq(f.expand(names)) {
		for _, file := range f.p.Glob(name, false) {
			if text, ok := f.p.Contents(file); ok && f.includes < maxIncludes {
				f.includes++
				f.assign("MAKEFILE_LIST", "+=", file)
				f.parse(text)
			}
		}
	}
}

// assignment applies line if it sets a variable.
func (f *File) assignment(line string) bool {
	at := indexOutside(line, ":=")
	if at < 0 {
		return false
	}
	colons := len(line[at:]) - len(strings.TrimLeft(line[at:], ":"))
	if !strings.HasPrefix(line[at+colons:], "=") {
		return false
	}
	name := strings.TrimRight(line[:at], "?+!")
	f.assign(strings.TrimSpace(f.expand(name)), line[len(name):at+colons+1], strings.TrimSpace(line[at+colons+1:]))
	return true
}

func (f *File) assign(name, operator, text string) {
	old, defined := f.variables[name]
	_, inEnvironment := f.p.LookupEnv(name)
	switch {
	case old.fixed, operator == "?=" && (defined || inEnvironment):
	case operator == "!=":
		f.variables[name] = variable{text: f.shell(f.expand(text)), expanded: true}
	case operator == "+=" && defined:
		if old.expanded {
			text = f.expand(text)
		}
		f.p.Spend(len(old.text) / 256)
		f.variables[name] = variable{text: old.text + " " + text, expanded: old.expanded}
	case operator[0] == ':':
		f.variables[name] = variable{text: f.expand(text), expanded: true}
	default:
		f.variables[name] = variable{text: text}
	}
}

func (p *parser) rule(line string) {
	at := indexOutside(line, ":")
	if at < 0 {
		p.expand(line) // for its $(shell) calls
		return
	}
	rest, recipe, hasRecipe := strings.TrimLeft(line[at:], ":"), "", false
	if semicolon := indexOutside(rest, ";"); semicolon >= 0 {
		rest, recipe, hasRecipe = rest[:semicolon], rest[semicolon+1:], true
	}
	isAssignment := indexOutside(rest, "=") >= 0
	var prerequisites []string
	if !isAssignment {
		prerequisites = strings.Fields(p.expand(rest))
	}
	p.current = []*target{}
	for name := range strings.FieldsSeq(p.expand(line[:at])) {
		p.p.Spend(1 + len(prerequisites)/16)
		t := p.target(name)
		p.current, t.prerequisites = append(p.current, t), append(t.prerequisites, prerequisites...)
		if isAssignment {
			t.assignments = append(t.assignments, strings.TrimPrefix(strings.TrimSpace(rest), "export "))
		} else if p.defaultGoal == "" && name[0] != '.' && !strings.Contains(name, "%") {
			p.defaultGoal = name
		}
		if hasRecipe {
			t.recipe = append(t.recipe, recipe)
		}
	}
}

func (f *File) target(name string) *target {
	if f.targets[name] == nil {
		f.targets[name] = &target{}
		if strings.Contains(name, "%") {
			f.patterns = append(f.patterns, name)
		}
	}
	return f.targets[name]
}

// Make traces the recipes of the goals, or of the default one.
func (f *File) Make(goals []string) {
	if len(goals) == 0 {
		goals = []string{f.defaultGoal}
		if _, ok := f.variables[".DEFAULT_GOAL"]; ok {
			goals = strings.Fields(f.value(".DEFAULT_GOAL"))
		}
	}
	for _, goal := range goals {
		f.build(goal, true)
	}
}

func (f *File) build(name string, isGoal bool) {
	t, stem := f.targets[name], ""
	if t == nil || len(t.recipe) == 0 && len(t.prerequisites) == 0 {
		t, stem = f.byPattern(name, isGoal)
	}
	if t == nil || t.visited {
		return
	}
	t.visited = true
	for _, assignment := range t.assignments {
		f.assignment(assignment)
	}
	for _, prerequisite := range t.prerequisites {
		f.p.Nested(func() { f.build(strings.Replace(prerequisite, "%", stem, 1), false) })
	}
	all := strings.Join(t.prerequisites, " ")
	first, _, _ := strings.Cut(all, " ")
	for key, text := range map[string]string{"@": name, "@D": path.Dir(name), "@F": path.Base(name), "*": stem, "<": first, "^": all, "?": all, "+": all} {
		f.variables[key] = variable{text: text, expanded: true}
	}
	f.run(t.recipe)
}

// byPattern finds a rule such as "clean-%". One that matches every name is for
// goals only, or it would be applied to each source file.
func (f *File) byPattern(name string, isGoal bool) (*target, string) {
	for _, pattern := range f.patterns {
		if stem, ok := matchStem(pattern, name); ok && (isGoal || pattern != "%") && len(f.targets[pattern].recipe) > 0 {
			return f.targets[pattern], stem
		}
	}
	return nil, ""
}

func (f *File) run(recipe []string) {
	var commands []string
	for _, line := range recipe {
		for command := range strings.SplitSeq(f.expand(line), "\n") {
			commands = append(commands, strings.TrimLeft(command, "@-+ \t"))
		}
	}
	if len(commands) == 0 {
		return
	}
	p := f.p
	for _, name := range f.exported {
		p = p.WithEnv(name, f.value(name))
	}
	if f.targets[".ONESHELL"] != nil {
		commands = []string{strings.Join(commands, "\n")}
	}
	for _, command := range commands {
		p.Shell(strings.ReplaceAll(command, lineBreak, "\n"))
	}
}
