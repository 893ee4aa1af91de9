package tasks

import (
	"path"
	"strconv"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// jinja fills in the templates of mise and pixi, whose engines, Tera and MiniJinja,
// share this syntax. It knows what paths and commands are commonly built with. Any
// other expression is a hole, and the body of a loop is kept once.
type jinja struct {
	p    trace.Process
	ways *trace.Ways
	// values holds variables by their full names, such as "vars.out".
	values map[string]string
	// arguments gives arg(), option() and flag() their values. It may be nil.
	arguments *arguments
}

// branch is the state of one {% if %}.
type branch struct{ active, taken bool }

func (j *jinja) render(template string) string {
	var out strings.Builder
	branches := []branch{{active: true}}
	for template != "" {
		text, tag, rest := cutTag(template)
		active := branches[len(branches)-1].active
		inside := strings.TrimSpace(strings.Trim(tag[min(len(tag), 2):max(len(tag)-2, 0)], "-"))
		if inside == "raw" && tag[1] == '%' {
			raw, after, _ := strings.Cut(rest, "endraw")
			text += raw[:max(strings.LastIndex(raw, "{%"), 0)]
			_, rest, _ = strings.Cut(after, "%}")
		}
		if active && strings.HasPrefix(tag, "{{") {
			text += j.value(inside)
		}
		if active {
			j.p.Spend(1 + len(text)/trace.BytesPerWork)
			out.WriteString(text)
		}
		if strings.HasPrefix(tag, "{%") {
			branches = j.statement(inside, branches)
		}
		template = rest
	}
	return out.String()
}

// cutTag finds the first {{ }}, {% %} or {# #}. One that is never closed is text.
func cutTag(template string) (text, tag, rest string) {
	for at := 0; at+1 < len(template); at++ {
		kind := strings.IndexByte("{%#", template[at+1])
		if template[at] != '{' || kind < 0 || kind == 2 && at > 0 && template[at-1] == '$' {
			continue
		}
		length := strings.Index(template[at+2:], "}%#"[kind:kind+1]+"}")
		if length < 0 {
			break
		}
		end := at + length + len("{{}}")
		text, tag, rest = template[:at], template[at:end], template[end:]
		if tag[2] == '-' {
			text = strings.TrimRight(text, " \t\r\n")
		}
		if tag[len(tag)-3] == '-' {
			rest = strings.TrimLeft(rest, " \t\r\n")
		}
		return text, tag, rest
	}
	return template, "", ""
}

func (j *jinja) statement(text string, branches []branch) []branch {
	keyword, rest, _ := strings.Cut(text, " ")
	last := len(branches) - 1
	switch {
	case keyword == "if":
		holds := branches[last].active && j.holds(rest)
		return append(branches, branch{holds, holds || !branches[last].active})
	case keyword == "set" && branches[last].active:
		name, expression, _ := strings.Cut(rest, "=")
		j.values[strings.TrimSpace(name)] = j.value(expression)
	case last == 0:
	case keyword == "elif" || keyword == "else":
		holds := !branches[last].taken && (keyword == "else" || j.holds(rest))
		branches[last] = branch{holds, holds || branches[last].taken}
	case keyword == "endif":
		return branches[:last]
	}
	return branches
}

func (j *jinja) holds(condition string) bool { return isTrue(j.value(condition), j.ways) }

// isTrue is the truth of a template's value. An unknown one is taken both ways.
func isTrue(value string, ways *trace.Ways) bool {
	switch {
	case value == word.Unset:
		return false
	case !word.Known(value) && word.Fill(value, "") == "":
		return ways.Choose(2) == 0
	}
	return value != "" && value != "false"
}

// equal compares two values of a template, and is unknown if either is.
func equal(a, b string, want bool) string {
	a, b = strings.ReplaceAll(a, word.Unset, ""), strings.ReplaceAll(b, word.Unset, "")
	if !word.Known(a + b) {
		return word.Name
	}
	return strconv.FormatBool((a == b) == want)
}

// value evaluates an expression, by cutting it at the operator that binds least.
func (j *jinja) value(expression string) string {
	defer j.p.Descend().End()
	j.p.Spend(len(expression) / trace.BytesPerWork)
	expression = strings.TrimSpace(expression)
	for _, operator := range []string{" or ", " and ", "==", "!=", "|", "~"} {
		if operands := splitOutside(expression, operator); len(operands) > 1 {
			return j.apply(operator, operands)
		}
	}
	name, inside, isCall := strings.Cut(strings.TrimSuffix(expression, ")"), "(")
	switch {
	case unquoted(expression) != expression:
		return unquoted(expression)
	case word.In(expression, "true false") || strings.Trim(expression, "0123456789") == "":
		return expression
	case strings.HasPrefix(expression, "not "):
		return strconv.FormatBool(!j.holds(expression[len("not "):]))
	case isCall && name == "":
		return j.value(inside)
	case isCall:
		return j.function(strings.TrimSpace(name), j.parameters(inside))
	}
	return j.variable(strings.NewReplacer(`["`, ".", `['`, ".", `"]`, "", `']`, "").Replace(expression))
}

func (j *jinja) apply(operator string, operands []string) string {
	result := j.value(operands[0])
	for _, operand := range operands[1:] {
		switch operator {
		case " or ", " and ":
			if isTrue(result, j.ways) == (operator == " and ") {
				result = j.value(operand)
			}
		case "==", "!=":
			result = equal(result, j.value(operand), operator == "==")
		case "|":
			result = j.filter(result, strings.TrimSpace(operand))
		default:
			result += j.value(operand)
		}
		j.p.Spend(len(result) / trace.BytesPerWork)
	}
	return result
}

func (j *jinja) variable(name string) string {
	if value, isSet := j.values[name]; isSet {
		return value
	}
	switch table, key, _ := strings.Cut(name, "."); {
	case table == "env":
		return j.p.Getenv(key)
	case table == "usage" || table == "vars":
		return word.Unset
	case name == "xdg_cache_home":
		return j.p.Home() + "/.cache"
	case name == "xdg_config_home":
		return j.p.Home() + "/.config"
	case name == "xdg_data_home":
		return j.p.Home() + "/.local/share"
	}
	return word.Given
}

// parameters evaluates what a function is given. One without a name has the key "".
func (j *jinja) parameters(list string) map[string]string {
	given := map[string]string{}
	for _, parameter := range splitOutside(list, ",") {
		if sides := splitOutside(parameter, "="); len(sides) == 2 {
			given[strings.TrimSpace(sides[0])] = j.value(sides[1])
		} else {
			given[""] = j.value(parameter)
		}
	}
	return given
}

func (j *jinja) function(name string, given map[string]string) string {
	switch {
	case name == "get_env":
		if value, isSet := j.p.LookupEnv(given["name"]); isSet {
			return value
		}
		return given["default"]
	case name == "exec":
		return outputOf(j.p, given["command"])
	case word.In(name, "arg option flag") && j.arguments != nil:
		return j.arguments.inTemplate(name, given)
	}
	return word.Name
}

func (j *jinja) filter(value, filter string) string {
	name, inside, _ := strings.Cut(strings.TrimSuffix(filter, ")"), "(")
	given := j.parameters(inside)
	switch {
	case name == "default" && value == word.Unset:
		return given["value"] + given[""]
	case word.In(name, "default safe as_str join"):
		return value
	case word.In(name, "canonicalize absolute"):
		return j.p.Resolve(value)
	}
	return applyTextFunction(j.p, name, value, given["from"], given["to"])
}

// applyTextFunction is the functions on text that every template language has, under
// the names that they have there. Only replace takes from and to.
func applyTextFunction(p trace.Process, name, text, from, to string) string {
	switch {
	case word.In(name, "quote shellQuote q squote"):
		return word.Quote(text)
	case name == "trim":
		return strings.TrimSpace(text)
	case word.In(name, "toSlash fromSlash osClean clean toString"):
		return text
	case !word.Known(text):
	case name == "lower":
		return strings.ToLower(text)
	case name == "upper":
		return strings.ToUpper(text)
	case word.In(name, "dirname dir osDir"):
		return path.Dir(text)
	case word.In(name, "basename base osBase"):
		return path.Base(text)
	case name == "replace" && from != "":
		p.Spend(strings.Count(text, from) * len(to) / trace.BytesPerWork)
		return strings.ReplaceAll(text, from, to)
	}
	return p.DerivedFrom(text)
}
