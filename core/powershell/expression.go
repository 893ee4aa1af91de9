package powershell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/windows"
	"safety-net/core/word"
)

// expression evaluates n for the way that is being traced.
func (s *session) expression(n *node) (v value) {
	switch n.kind {
	case literal, bareword:
		return text(n.text)
	case template:
		var pieces []string
		for _, part := range n.kids {
			pieces = append(pieces, s.expression(part).String())
		}
		return s.join(pieces, "")
	case variable:
		return s.get(n.text)
	case typeName:
		return value{{text: n.text, class: typeClass}}
	case array:
		for _, element := range n.kids {
			v = append(v, s.expression(element)...)
		}
		return v
	case hashtable:
		fields := map[string]value{}
		for i := 0; i < len(n.kids); i += 2 {
			fields[strings.ToLower(s.expression(n.kids[i]).String())] = s.inner(n.kids[i+1])
		}
		return value{object(fields)}
	case scriptBlock:
		return value{{text: n.text, block: n}}
	case unary:
		return s.unary(n)
	case cast:
		return s.cast(n.text, s.expression(n.kids[0]))
	case binary:
		v = s.expression(n.kids[0])
		for i := 1; i < len(n.kids); i += 2 {
			v = s.operate(n.kids[i].text, v, s.expression(n.kids[i+1]))
		}
		return v
	case postfix:
		return s.postfix(n.kids)
	}
	return s.inner(n)
}

// inner evaluates statements within an expression.
func (s *session) inner(n *node) value {
	source := s.source
	v := s.statement(n)
	s.source, s.ended = source, false
	if n.kind == group && len(n.kids) == 1 && n.kids[0].kind == assignment && n.kids[0].kids[0].kind == variable {
		return s.expression(n.kids[0].kids[0])
	}
	if n.kind == group && n.text == "@" {
		return listed(s.pick(n, v))
	}
	return s.pick(n, v)
}

// listed marks a value as an array, even if it has one item.
func listed(v value) value {
	if len(v) == 1 {
		v = value{v[0]}
		v[0].listed = true
	}
	return v
}

// join concatenates text, and counts its length as work.
func (s *session) join(pieces []string, separator string) value {
	size := 0
	for _, piece := range pieces {
		size += len(piece) + len(separator)
	}
	s.base.Spend(size / 64)
	return text(strings.Join(pieces, separator))
}

// derive is an unknown value computed from others.
func (s *session) derive(from ...value) value {
	return text(s.base.Derive(slices.Concat(from...).String()))
}

func (s *session) unary(n *node) value {
	v := s.expression(n.kids[0])
	switch n.text {
	case "!", "-not":
		if is, certain := v.truth(); certain {
			return boolean(!is)
		}
	case "-join":
		return s.join(v.strings(), "")
	case "-split":
		return texts(strings.Fields(v.String()))
	case ",", "+":
		return v
	case "-":
		return text("-" + v.String())
	case "++", "--":
		if n.kids[0].kind == variable {
			s.set(n.kids[0].text, number())
		}
		return nil
	}
	return number()
}

func (s *session) cast(class string, v value) value {
	switch class {
	case "void":
		return nil
	case "bool", "boolean", "int", "long", "double":
		if !v.known() {
			return number()
		}
	case "io.fileinfo", "io.directoryinfo":
		return value{file(v.String())}
	case "char", "char[]":
		return v.mapText(func(code string) string {
			if n, err := strconv.ParseInt(code, 0, 16); err == nil {
				return string(rune(n))
			}
			return code
		})
	}
	return v
}

// plainOperator drops the letter that says whether case counts.
func plainOperator(operator string) string {
	if len(operator) > 3 && word.In(operator[2:], "eq ne like notlike match notmatch in notin contains notcontains replace split") && word.In(operator[1:2], "c i") {
		return "-" + operator[2:]
	}
	return operator
}

func (s *session) operate(operator string, left, right value) value {
	s.base.Spend(1 + len(left)/4)
	switch operator = plainOperator(operator); operator {
	case "+":
		return s.add(left, right)
	case "??":
		if len(left) > 0 && left.known() {
			return left
		}
		return s.pick(operator, oneOf(left.mapText(given), right))
	case "-and", "-or":
		a, aCertain := left.truth()
		b, bCertain := right.truth()
		if decisive := operator == "-or"; aCertain && a == decisive || bCertain && b == decisive {
			return boolean(decisive)
		} else if aCertain && bCertain {
			return boolean(!decisive)
		}
	case "-f":
		return s.format(left.String(), right)
	case "-join":
		return s.join(left.strings(), right.String())
	case "-as":
		return left
	case "-replace", "-split":
		return s.rewrite(operator, left, right)
	case "-eq", "-like", "-match", "-in", "-contains":
		return s.compare(operator, left, right, true)
	case "-ne":
		return s.compare("-eq", left, right, false)
	case "-notlike", "-notmatch", "-notin", "-notcontains":
		return s.compare("-"+operator[4:], left, right, false)
	}
	return number()
}

func (s *session) add(left, right value) value {
	if len(left) != 1 || left[0].listed || left[0].fields != nil || len(right) > 1 {
		return listed(slices.Concat(left, right))
	}
	if _, err := strconv.ParseFloat(left[0].text, 64); err == nil || left[0].text == word.Name {
		return number()
	}
	return s.join([]string{left.String(), right.String()}, "")
}

func (s *session) format(layout string, args value) value {
	pieces := strings.Split(layout, "{")
	for i, piece := range pieces[1:] {
		inside, after, _ := strings.Cut(piece, "}")
		digits, _, _ := strings.Cut(strings.ReplaceAll(inside, ",", ":"), ":")
		if pieces[i+1] = "{" + piece; digits != "" {
			if n, err := strconv.Atoi(digits); err == nil && n >= 0 && n < len(args) {
				pieces[i+1] = args[n].text + after
			}
		}
	}
	return s.join(pieces, "")
}

// pattern compiles a regular expression, or returns nil.
func (s *session) pattern(source string) *regexp.Regexp {
	const longest = 1024
	if !word.Known(source) || len(source) > longest {
		return nil
	}
	s.base.Spend(4 + len(source)/4)
	compiled, _ := regexp.Compile("(?i)" + source) // .NET has forms that Go lacks
	return compiled
}

func (s *session) rewrite(operator string, left, right value) (out value) {
	var compiled *regexp.Regexp
	if len(right) > 0 && left.known() {
		compiled = s.pattern(right[0].text)
	}
	if compiled == nil {
		return s.derive(left, right)
	}
	for _, it := range left {
		if with := right[1:].String(); operator == "-replace" {
			s.base.Spend(len(it.text) * (1 + len(with)) / 64)
			out = append(out, item{text: compiled.ReplaceAllString(it.text, with)})
		} else {
			out = append(out, texts(compiled.Split(it.text, -1))...)
		}
	}
	return out
}

// compare tests one value, or picks from a list those that may pass.
func (s *session) compare(operator string, left, right value, want bool) value {
	if operator == "-contains" {
		operator, left, right = "-in", right, left
	}
	if len(left) > 1 || operator != "-in" && len(left) == 1 && isFileText(left[0].text) {
		return left
	}
	if operator == "-match" {
		s.set("matches", s.derive(left))
	}
	if !left.known() || !right.known() || len(left) == 1 && left[0].class == fileClass {
		return number()
	}
	subject := left.String()
	if len(right) == 0 {
		return boolean((subject == "") == want)
	}
	for _, other := range right.strings() {
		matched := strings.EqualFold(subject, other) || operator == "-like" && windows.Match(other, subject)
		if operator == "-match" {
			compiled := s.pattern(other)
			if compiled == nil {
				return number()
			}
			matched = compiled.MatchString(subject)
		} else if operator == "-like" && strings.Contains(other, "[") {
			return number()
		}
		if matched {
			return boolean(want)
		}
	}
	return boolean(!want)
}

// isFileText reports whether a word stands for a file's contents, which may be
// many lines.
func isFileText(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { _, is := word.FileNumber(r); return is })
}

func (s *session) postfix(chain []*node) value {
	v := s.expression(chain[0])
	for _, n := range chain[1:] {
		s.base.Spend(1 + len(v)/4)
		first := s.expression(n.kids[0])
		switch name := strings.ToLower(first.String()); {
		case n.kind == index:
			v = s.subscript(n, v, first)
		case n.kind == method:
			var args []value
			for _, arg := range n.kids[1:] {
				args = append(args, s.expression(arg))
			}
			if owner := chain[0]; owner.kind == variable && n == chain[1] && word.In(name, "add addrange") {
				s.set(owner.text, slices.Concat(v, slices.Concat(args...)))
			}
			v = s.method(v, name, args)
		case word.In(name, "count length"):
			v = number()
		default:
			var all value
			for _, it := range v {
				all = append(all, s.property(it, name)...)
			}
			v = s.pick(n, all)
		}
	}
	return v
}

func (s *session) subscript(n *node, v, at value) value {
	position, err := strconv.Atoi(at.String())
	switch {
	case len(v) == 1 && v[0].fields != nil:
		return s.property(v[0], at.String())
	case err == nil && len(v) > 1 && position < len(v) && position >= -len(v):
		return value{v[(position+len(v))%len(v)]}
	case len(v) == 1 && !word.Known(v[0].text):
		return s.narrow(v, selection{narrows: true})
	}
	choices := make([]value, len(v))
	for i := range v {
		choices[i] = v[i : i+1]
	}
	return s.pick(n, oneOf(choices...))
}
