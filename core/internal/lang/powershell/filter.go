package powershell

import (
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/filter"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// given marks a word as not empty.
func given(s string) string {
	if s == word.Unset || s == word.Output {
		return word.Given
	}
	return s
}

// visit calls f for n and, where f returns true, for the nodes below.
func (s *session) visit(n *node, f func(*node) bool) {
	s.base.Spend(1)
	if f(n) {
		for _, kid := range n.kids {
			s.visit(kid, f)
		}
	}
}

// assumeSet notes that code which tests a variable has thought of it being empty.
func (s *session) assumeSet(condition *node) {
	s.visit(condition, func(n *node) bool {
		if n.kind == variable {
			if v := s.stored(n.text); !v.known() {
				s.set(n.text, v.mapText(given))
			}
		}
		return n.kind != template && n.kind != scriptBlock
	})
}

// selection is what a condition says of the files that pass it.
type selection struct {
	narrows bool     // only some pass; to leave a few out is not that
	names   []string // patterns for their names
	// tellsApart is set when processes of one name are told apart, as by their command lines.
	tellsApart bool
	hasChoice  bool // the condition has -or, so that no one comparison need hold
}

// note takes in one comparison of the condition.
func (c *selection) note(property, operator string, operands value) {
	operator = plainOperator(operator)
	c.hasChoice = c.hasChoice || operator == "-or"
	onlyLeavesOut := operator == "-ne" || strings.HasPrefix(operator, "-not")
	if onlyLeavesOut || word.In(operator, "-and -or") || strings.EqualFold(property, "psiscontainer") {
		return
	}
	c.narrows = true
	if word.In(strings.ToLower(property), "commandline path executablepath parentprocessid mainwindowtitle") {
		c.tellsApart = true
	}
	if word.In(strings.ToLower(property), "name processname") && word.In(operator, "-eq -like -in") {
		c.names = append(c.names, operands.strings()...)
	}
}

func (s *session) selectionOf(condition *node) (c selection) {
	s.visit(condition, func(n *node) bool {
		switch n.kind {
		case binary:
			property, operands := "", value(nil)
			if left := n.kids[0]; left.kind == postfix {
				property = left.kids[len(left.kids)-1].kids[0].text
			}
			if n.kids[2].kind == literal {
				operands = text(n.kids[2].text)
			}
			c.note(property, n.kids[1].text, operands)
		case method, command:
			c.narrows = true
		}
		return true
	})
	return c
}

// narrow turns an item that stands for all files of a folder into some of them.
func (s *session) narrow(items value, c selection) (out value) {
	for _, it := range items {
		folder, all := strings.CutSuffix(it.text, "/"+word.Every)
		if c.narrows && (it.class == processClass || s.base.HasLabel(it.text, trace.ProcessesByName)) {
			names := c.names
			if c.tellsApart && !c.hasChoice {
				names = nil
			}
			out = append(out, s.processesNamed(names)...)
			continue
		}
		if !all || !c.narrows {
			out = append(out, it)
			continue
		}
		if len(c.names) == 0 {
			out = append(out, file(folder+"/"+word.Some))
		}
		for _, pattern := range c.names {
			for _, name := range windows.Below(s.process(), folder+"/", pattern) {
				out = append(out, file(name))
			}
		}
	}
	return out
}

// narrowed runs body with the variables that condition tests narrowed by it.
func (s *session) narrowed(condition *node, body func() value) value {
	name := ""
	isEveryFile := func(it item) bool { return strings.HasSuffix(it.text, word.Every) }
	s.visit(condition, func(n *node) bool {
		if n.kind == variable && slices.ContainsFunc(s.stored(n.text), isEveryFile) {
			name = n.text
		}
		return true
	})
	if name == "" {
		return body()
	}
	return s.with(name, s.narrow(s.stored(name), s.selectionOf(condition)), body)
}

func whereObject(c *call) (out value) {
	subject := c.value("property")
	if len(subject) == 1 && subject[0].block != nil {
		return c.where(c.input, subject[0].block)
	}
	var chosen selection
	operator, operands := "", c.value("value")
	for _, name := range c.unknown {
		operator = "-" + name
		chosen.note(subject.String(), operator, operands)
	}
	for _, it := range c.input {
		if operator == "" || c.operate(operator, c.property(it, subject.String()), operands).mayBeTrue() {
			out = append(out, it)
		}
	}
	return c.narrow(out, chosen)
}

// where keeps the items for which a script block may be true.
func (s *session) where(items value, block *node) (out value) {
	for _, it := range items {
		if s.each("_", value{it}, func() value { return s.inline(block) }).mayBeTrue() {
			out = append(out, it)
		}
	}
	return s.narrow(out, s.selectionOf(block))
}

func forEachObject(c *call) (out value) {
	actions := slices.Concat(c.value("begin"), c.value("process"), c.rest, c.value("parallel"), c.value("end"))
	for _, action := range actions {
		if action.block == nil {
			return c.members(c.input, action.text)
		}
		out = append(out, c.each("_", c.input, func() value { return c.inline(action.block) })...)
	}
	return out
}

// members is the property, or else the method, of each item.
func (c *call) members(items value, name string) (out value) {
	if strings.EqualFold(name, "delete") {
		return c.method(items, "delete", []value{c.rest})
	}
	for _, it := range items {
		out = append(out, c.property(it, name)...)
	}
	return out
}

// selectObject also serves the Format cmdlets.
func selectObject(c *call) (out value) {
	items := c.narrow(c.input, selection{narrows: c.has("first") || c.has("last") || c.has("index") || c.has("skip")})
	if c.has("expandproperty") {
		return c.members(items, c.text("expandproperty"))
	}
	names := slices.Concat(c.value("property"), c.rest).strings()
	if len(names) == 0 || slices.Contains(names, "*") {
		return items
	}
	for _, it := range items {
		fields := map[string]value{}
		for _, name := range names {
			if word.Known(name) {
				fields[strings.ToLower(name)] = c.property(it, name)
			}
		}
		out = append(out, object(fields))
	}
	return out
}

func selectString(c *call) (out value) {
	found, quiet := c.input, c.on("quiet")
	if c.has("path") || c.has("literalpath") || len(found) > 0 && found[0].class == fileClass {
		found = nil
		// A search of everything is not aimed at secrets.
		c.named["path"] = c.value("path").mapText(func(name string) string {
			if folder, last := windows.SplitName(paths.FromWindows(name)); last != "" && windows.MatchesAll(last) {
				return paths.Child(folder, word.Every)
			}
			return name
		})
		if len(c.value("path")) == 0 {
			delete(c.named, "path")
		}
		for _, name := range c.files() {
			if quiet {
				c.p.Use(name)
			} else {
				found = append(found, item{text: c.p.Read(name)})
			}
		}
	}
	if quiet {
		return unknown()
	}
	sought := filter.Search{
		Patterns: c.value("pattern").strings(), Syntax: filter.Perl,
		IgnoreCase: !c.on("casesensitive"), Invert: c.on("notmatch"),
	}
	if c.on("simplematch") {
		sought.Syntax = filter.Fixed
	}
	for _, it := range found {
		filtered := false
		printed := c.p.Capture(func(p trace.Process) { filtered = !c.has("context") && p.Filter(sought.Run, it.text) })
		if filtered {
			out = append(out, item{text: strings.TrimSuffix(printed, "\n")})
			continue
		}
		// A line that is known but for a credential's value is chosen by the rest.
		line := strings.ReplaceAll(it.text, word.Credential, "")
		if !word.Known(line) || line == "" {
			out = append(out, item{text: c.p.DerivedFrom(it.text)})
		} else if c.on("notmatch") || c.operate("-match", text(line), c.value("pattern")).mayBeTrue() {
			out = append(out, it)
		}
	}
	return out
}
