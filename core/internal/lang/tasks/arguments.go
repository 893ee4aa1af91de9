package tasks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// parameter is an argument or an option that a task declares.
type parameter struct {
	name      string
	spellings []string // of an option, such as "-f" and "--force"
	isSwitch  bool     // an option that takes no value
	takesRest bool     // an argument that takes all that are left
	fallback  string
}

// bind shares a call's arguments among a task's parameters. It returns the values of
// each one, which are none if it is neither given nor has a default.
func bind(parameters []parameter, args []string) [][]string {
	var spec []string
	for _, declared := range parameters {
		if len(declared.spellings) > 0 && declared.isSwitch {
			spec = append(spec, strings.Join(declared.spellings, "|"))
		} else if len(declared.spellings) > 0 {
			spec = append(spec, strings.Join(declared.spellings, "|")+"=")
		}
	}
	parsed := option.Parse(args, strings.Join(spec, " "), 0)
	operands := parsed.Operands
	values := make([][]string, len(parameters))
	for i, declared := range parameters {
		spellings := strings.Join(declared.spellings, " ")
		switch {
		case declared.isSwitch && parsed.Has(spellings):
			values[i] = []string{"true"}
		case spellings != "":
			values[i] = parsed.Values(spellings)
		case declared.takesRest:
			values[i], operands = operands, nil
		case len(operands) > 0:
			values[i], operands = operands[:1], operands[1:]
		}
		if len(values[i]) == 0 && declared.fallback != "" {
			values[i] = []string{declared.fallback}
		}
	}
	return values
}

// usageParameters reads the "arg" and "flag" lines of a mise task's usage specification:
//
//	arg "<dir>" default="build"
//	flag "-o --output <file>" help="Where to write"
func usageParameters(p trace.Process, usage string) []parameter {
	var parameters []parameter
	for line := range strings.Lines(usage) {
		words := splitWords(line)
		if len(words) < 2 || !word.In(words[0], "arg flag") {
			continue
		}
		p.Spend(len(parameters))
		declared := usageParameter(words[0] == "flag", words[1])
		for _, attribute := range words[2:] {
			switch key, value, _ := strings.Cut(attribute, "="); key {
			case "default":
				declared.fallback = strings.TrimPrefix(unquoted(value), "#")
			case "var":
				declared.takesRest = strings.HasSuffix(value, "true")
			}
		}
		parameters = append(parameters, declared)
	}
	return parameters
}

func usageParameter(isOption bool, form string) parameter {
	declared := parameter{name: strings.Trim(form, "<>[]."), takesRest: strings.Contains(form, "...")}
	if isOption {
		declared.isSwitch = !strings.ContainsAny(form, "<[")
		for part := range strings.FieldsSeq(form) {
			if part[0] == '-' {
				declared.name = strings.Trim(part, "-,")
				declared.spellings = append(declared.spellings, strings.TrimSuffix(part, ","))
			}
		}
	}
	declared.name = strings.ReplaceAll(declared.name, "-", "_")
	return declared
}

// arguments serves the functions arg(), option() and flag(), with which a mise
// template declares a parameter where it uses it. A template is rendered twice: first
// to collect the declarations, and then, once they are bound, with their values.
type arguments struct {
	declared []parameter
	values   [][]string
	unnamed  int // how many arguments without a name this rendering has met
}

func (a *arguments) inTemplate(function string, given map[string]string) string {
	name := cmp.Or(given["name"], given["i"])
	if name == "" {
		name = strconv.Itoa(a.unnamed)
		a.unnamed++
	}
	at := slices.IndexFunc(a.declared, func(declared parameter) bool { return declared.name == name })
	switch {
	case at < 0:
		declared := parameter{name: name, isSwitch: function == "flag", fallback: given["default"]}
		declared.takesRest = given["var"] == "true"
		if function != "arg" {
			declared.spellings = []string{"--" + name}
		}
		a.declared = append(a.declared, declared)
	case at < len(a.values) && function == "flag":
		return strconv.FormatBool(len(a.values[at]) > 0)
	case at < len(a.values):
		return word.Quote(a.values[at]...)
	}
	return word.Given
}
