package makefile

import (
	"cmp"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Just traces the recipes of a justfile that operands name, as in
// `just NAME=value RECIPE ARGUMENT RECIPE`.
//
// A justfile has variables, and recipes that depend on others, as a makefile does.
// So it is read into the same [File]. A recipe's parameters become variables, and
// each expression is kept in make's notation until it is needed.
func Just(p trace.Process, name, text string, operands []string) {
	var overrides []string
	for ; len(operands) > 0 && strings.Contains(operands[0], "="); operands = operands[1:] {
		overrides = append(overrides, operands[0])
	}
	j := justfile{
		File: newFile(p, name, overrides, nil), parameters: map[string][]string{}, aliases: map[string]string{},
	}
	j.read(text)
	if len(operands) == 0 {
		j.Make(nil)
	}
	for len(operands) > 0 {
		goal := cmp.Or(j.aliases[operands[0]], operands[0])
		operands = j.passArguments(j.parameters[goal], operands[1:])
		j.Make([]string{goal})
	}
}

// justfile is a [File] with what only just has.
type justfile struct {
	*File
	parameters map[string][]string // of each recipe, with their marks, such as "*"
	aliases    map[string]string
}

// passArguments gives a recipe's parameters their values, and returns the operands that are left.
func (j justfile) passArguments(parameters, operands []string) []string {
	for _, parameter := range parameters {
		if len(operands) == 0 {
			break
		}
		taken := 1
		if strings.ContainsAny(parameter, "*+") {
			taken = len(operands)
		}
		argument := literal(strings.Join(operands[:taken], " "))
		argument.fixed = true // It outranks the default.
		j.variables[strings.TrimLeft(parameter, "*+$")] = argument
		operands = operands[taken:]
	}
	return operands
}

func (j justfile) read(text string) {
	var current *rule // The next indented line belongs to this one.
	var command strings.Builder
	for line := range strings.Lines(text) {
		j.p.Spend(1)
		trimmed := strings.TrimSpace(line)
		isIndented := line[0] == ' ' || line[0] == '\t'
		switch {
		case trimmed == "" || isIndented && current == nil:
		case isIndented && trimmed[0] == '#':
			current.oneShell = current.oneShell || strings.HasPrefix(trimmed, "#!")
		case isIndented && strings.HasSuffix(trimmed, `\`):
			command.WriteString(strings.TrimSuffix(trimmed, `\`) + " ")
		case isIndented:
			current.recipe = append(current.recipe, justCommand(command.String()+trimmed))
			command.Reset()
		case trimmed[0] != '#' && trimmed[0] != '[':
			current = j.item(justTokens(strings.TrimPrefix(trimmed, "@")))
		}
	}
}

// justCommand puts a line of a recipe, with its {{expressions}}, in make's notation.
func justCommand(line string) string {
	var command strings.Builder
	for line != "" {
		text, rest, _ := strings.Cut(line, "{{")
		expression, after, _ := strings.Cut(rest, "}}")
		command.WriteString(escaped(text) + justValue(justTokens(expression)))
		line = after
	}
	return command.String()
}

// item reads an alias, a variable or the header of a recipe. For a header it returns the rule.
func (j justfile) item(tokens []string) *rule {
	switch {
	case len(tokens) < 2 || tokens[0] == "set":
	case tokens[1] == ":=":
		j.assign(assignment{name: tokens[0], operator: ":=", text: justValue(tokens[2:])})
	case len(tokens) > 3 && tokens[2] == ":=" && tokens[0] == "alias":
		j.aliases[tokens[1]] = tokens[3]
	case len(tokens) > 3 && tokens[2] == ":=":
		j.assign(assignment{modifiers{export: true}, tokens[1], ":=", justValue(tokens[3:])})
	default:
		return j.header(tokens[0], tokens[1:])
	}
	return nil
}

// header reads the parameters and dependencies that follow a recipe's name.
func (j justfile) header(name string, rest []string) *rule {
	marks := ""
	for ; len(rest) > 0 && rest[0] != ":"; rest = rest[1:] {
		token := rest[0]
		if word.In(token, "* + $") {
			marks += token
			continue
		}
		if len(rest) > 2 && rest[1] == "=" {
			j.addRule(name, &rule{setting: &assignment{name: token, operator: "=", text: justValue(rest[2:3])}})
			rest = rest[2:]
		}
		if ascii.InName(token[0]) {
			j.parameters[name] = append(j.parameters[name], marks+token)
			marks = ""
		}
	}
	var dependencies []string
	for _, token := range rest {
		if ascii.InName(token[0]) {
			dependencies = append(dependencies, token)
		}
	}
	r := &rule{prerequisites: strings.Join(dependencies, " ")}
	j.addRule(name, r)
	return r
}
