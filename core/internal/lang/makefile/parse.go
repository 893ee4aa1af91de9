package makefile

import (
	"strings"

	"safety-net/core/support/word"
)

// parser is the position in one file.
type parser struct {
	*File
	rest       string
	rule       *rule // whose recipe the next indented line belongs to
	conditions []condition
}

// condition is an open ifeq. Inside a branch that is not active, all of its own count as taken.
type condition struct{ active, taken bool }

func (f *File) parse(text string) {
	for p := (parser{File: f, rest: text}); p.rest != ""; {
		line := p.nextLine()
		if command, isRecipe := strings.CutPrefix(line, p.recipePrefix()); isRecipe && p.rule != nil {
			if p.active() {
				p.rule.recipe = append(p.rule.recipe, command)
			}
		} else if code := withoutComment(line); code != "" && !p.conditional(code) {
			p.directive(code)
		}
	}
}

// nextLine takes a line, with those that a backslash continues it on.
func (p *parser) nextLine() string {
	var joined strings.Builder
	for {
		p.p.Spend(1)
		line, rest, _ := strings.Cut(p.rest, "\n")
		line, p.rest = strings.TrimSuffix(line, "\r"), rest
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
			joined.WriteString(line[:len(line)-1])
			joined.WriteByte(' ')
			p.rest = strings.TrimPrefix(p.rest, p.recipePrefix())
		} else {
			return joined.String() + line
		}
	}
}

func (p *parser) recipePrefix() string {
	if prefix := p.variables[".RECIPEPREFIX"].text(); prefix != "" {
		return prefix[:1]
	}
	return "\t"
}

func withoutComment(line string) string {
	if at := indexOutside(line, "#"); at == 0 || at > 0 && line[at-1] != '\\' {
		line = line[:at]
	}
	return strings.TrimSpace(line)
}

func cutWord(text string) (first, rest string) {
	at := strings.IndexAny(text, " \t(")
	if at < 0 {
		return text, ""
	}
	return text[:at], strings.TrimSpace(text[at:])
}

func (p *parser) active() bool {
	return len(p.conditions) == 0 || p.conditions[len(p.conditions)-1].active
}

// conditional reads ifeq and its kind, and reports whether the line is one.
func (p *parser) conditional(line string) bool {
	last := len(p.conditions) - 1
	switch keyword, rest := cutWord(line); {
	case keyword == "ifeq" || keyword == "ifneq" || keyword == "ifdef" || keyword == "ifndef":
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

// holds decides a conditional as if an unknown value were equal to no known one.
func (p *parser) holds(keyword, test string) bool {
	if strings.HasSuffix(keyword, "def") {
		return (settled(p.unexpanded(settled(p.expand(test)))) != "") == (keyword == "ifdef")
	}
	sides := quotedSides(test)
	if strings.HasPrefix(test, "(") {
		sides = arguments(strings.TrimSuffix(test[1:], ")"), 2)
	}
	value := func(text string) string { return strings.Trim(settled(p.expand(text)), `"'`) }
	return len(sides) == 2 && (value(sides[0]) == value(sides[1])) == (keyword == "ifeq")
}

// quotedSides splits `"$(a b)" "c"` in two.
func quotedSides(test string) []string {
	at := indexOutside(test, " \t")
	if at < 0 {
		return nil
	}
	return []string{test[:at], test[at:]}
}

// directive reads any line that is neither a command nor a conditional.
func (p *parser) directive(line string) {
	how, line := cutModifiers(line)
	keyword, rest := cutWord(line)
	if keyword == "define" && !strings.HasPrefix(rest, "=") {
		p.define(rest, how)
		return
	}
	if !p.active() {
		return
	}
	p.rule = nil
	switch a, assigns := parseAssignment(line, how); {
	case assigns:
		p.assign(a)
	case word.In(keyword, "include -include sinclude"):
		p.include(rest)
	case how.export:
		p.export(strings.Fields(p.expand(line))...)
		p.exportAll = p.exportAll || line == ""
	default:
		p.parseRule(line)
	}
}

// define reads a variable of several lines, up to its endef.
func (p *parser) define(header string, how modifiers) {
	var lines []string
	for depth := 1; p.rest != ""; {
		line := p.nextLine()
		switch keyword, _ := cutWord(withoutComment(line)); keyword {
		case "define":
			depth++
		case "endef":
			depth--
		}
		if depth == 0 {
			break
		}
		lines = append(lines, line)
	}
	if a, ok := parseAssignment(strings.TrimSuffix(header, "=")+"=", how); ok && p.active() {
		a.text = strings.Join(lines, "\n")
		p.assign(a)
	}
}

func (f *File) include(names string) {
	const maxIncludes = 200
	for name := range strings.FieldsSeq(f.expand(names)) {
		for _, file := range f.p.Glob(name, false) {
			if f.includes == maxIncludes {
				return
			}
			if text, ok := f.p.Peek(file); ok {
				f.includes++
				f.assign(assignment{name: "MAKEFILE_LIST", operator: "+=", text: file})
				f.parse(text)
			}
		}
	}
}

// parseRule reads "targets: prerequisites; command", or "targets: NAME = value".
func (p *parser) parseRule(line string) {
	colon := indexOutside(line, ":")
	if colon < 0 {
		p.expand(line) // It may hold calls of $(shell) and $(eval).
		return
	}
	r, rest := &rule{}, strings.TrimLeft(line[colon:], ":")
	how, setting := cutModifiers(strings.TrimSpace(rest))
	if a, assigns := parseAssignment(setting, how); assigns && indexOutside(a.name, ";") < 0 {
		r.setting = &a
	} else {
		if at := indexOutside(rest, ";"); at >= 0 {
			rest, r.recipe = rest[:at], []string{rest[at+1:]}
		}
		if at := indexOutside(rest, ":"); at >= 0 {
			r.stemPattern, rest = strings.TrimSpace(p.expand(rest[:at])), rest[at+1:]
		}
		r.prerequisites = p.expand(rest)
	}
	p.rule = r
	for name := range strings.FieldsSeq(p.expand(line[:colon])) {
		p.addRule(name, r)
	}
}
