package powershell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func (s *session) unary(n *node) value {
	v := s.expression(n.kids[0])
	switch n.text {
	case "!", "-not":
		if holds := v.truth(); holds != trace.Maybe {
			return boolean(holds == trace.No)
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
	const withCase = "eq ne like notlike match notmatch in notin contains notcontains replace split"
	if len(operator) > 3 && word.In(operator[2:], withCase) && word.In(operator[1:2], "c i") {
		return "-" + operator[2:]
	}
	return operator
}

// operate applies a binary operator.
func (s *session) operate(operator string, left, right value) value {
	s.base.Spend(1 + len(left)/4)
	operator = plainOperator(operator)
	switch operator {
	case "+":
		return s.add(left, right)
	case "??":
		if len(left) > 0 && left.known() {
			return left
		}
		return s.pick(operator, oneOf(left.mapText(given), right))
	case "-and", "-or":
		holds := min(left.truth(), right.truth())
		if operator == "-or" {
			holds = max(left.truth(), right.truth())
		}
		if holds != trace.Maybe {
			return boolean(holds == trace.Yes)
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

// add is "+", which joins lists, numbers or text according to its left side.
func (s *session) add(left, right value) value {
	if len(left) != 1 || left[0].listed || left[0].fields != nil || len(right) > 1 {
		return listed(slices.Concat(left, right))
	}
	if _, err := strconv.ParseFloat(left[0].text, 64); err == nil || left[0].text == word.Name {
		return number()
	}
	return s.join([]string{left.String(), right.String()}, "")
}

// format fills in the {0}, {1} and so on of a layout.
func (s *session) format(layout string, args value) value {
	pieces := strings.Split(layout, "{")
	for i, piece := range pieces[1:] {
		inside, after, _ := strings.Cut(piece, "}")
		digits, _, _ := strings.Cut(strings.ReplaceAll(inside, ",", ":"), ":")
		pieces[i+1] = "{" + piece
		if digits != "" {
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
	compiled, _ := regexp.Compile("(?i)" + source) // .NET has forms that Go lacks.
	return compiled
}

// rewrite is -replace and -split.
func (s *session) rewrite(operator string, left, right value) (out value) {
	var compiled *regexp.Regexp
	if len(right) > 0 && left.known() {
		compiled = s.pattern(right[0].text)
	}
	if compiled == nil {
		return s.derive(left, right)
	}
	for _, it := range left {
		if operator == "-replace" {
			with := right[1:].String()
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
	if len(left) > 1 || operator != "-in" && len(left) == 1 && word.HoldsFile(left[0].text) {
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
