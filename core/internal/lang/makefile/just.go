package makefile

import (
	"cmp"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// lineBreak separates the lines of a script that must run in one shell.
const lineBreak = "\x1e"

// Just traces the recipes of a justfile that operands name, as in
// `just NAME=value RECIPE ARGUMENT RECIPE`. It rewrites the file as a makefile.
func Just(p trace.Process, name, text string, operands []string) {
	j := justfile{parameters: map[string][]string{}, aliases: map[string]string{}}
	for line := range strings.Lines(text) {
		j.line(line)
	}
	var overrides []string
	for ; len(operands) > 0 && strings.Contains(operands[0], "="); operands = operands[1:] {
		overrides = append(overrides, operands[0])
	}
	f := Read(p, name, j.makefile.String(), overrides, nil)
	if len(operands) == 0 {
		f.Make(nil)
	}
	for len(operands) > 0 {
		goal := cmp.Or(j.aliases[operands[0]], operands[0])
		operands = f.passArguments(j.parameters[goal], operands[1:])
		f.Make([]string{goal})
	}
}

// passArguments gives a recipe's parameters their values, and returns the operands that are left.
func (f *File) passArguments(parameters, operands []string) []string {
	for _, parameter := range parameters {
		if len(operands) == 0 {
			break
		}
		taken := 1
		if strings.ContainsAny(parameter, "*+") {
			taken = len(operands)
		}
		argument := literal(strings.Join(operands[:taken], " "))
		argument.fixed = true // so that it outranks the default
		f.variables[strings.TrimLeft(parameter, "*+$")], operands = argument, operands[taken:]
	}
	return operands
}

type justfile struct {
	makefile   strings.Builder
	parameters map[string][]string // of each recipe
	aliases    map[string]string
	inScript   bool // a recipe that starts with "#!" is one script
}

func (j *justfile) write(parts ...string) {
	for _, part := range parts {
		j.makefile.WriteString(part)
	}
}

func (j *justfile) line(line string) {
	trimmed := strings.TrimSpace(line)
	switch {
	case trimmed == "":
	case line[0] == ' ' || line[0] == '\t':
		j.command(trimmed)
	case trimmed[0] != '#' && trimmed[0] != '[':
		j.inScript = false
		j.item(justTokens(strings.TrimPrefix(trimmed, "@")))
	}
}

func (j *justfile) command(line string) {
	if j.inScript = j.inScript || strings.HasPrefix(line, "#!"); line[0] == '#' {
		return
	}
	j.write("\t")
	for rest := line; rest != ""; {
		var text, expression string
		text, rest, _ = strings.Cut(rest, "{{")
		expression, rest, _ = strings.Cut(rest, "}}")
		j.write(escaped(text), justValue(justTokens(expression)))
	}
	if j.inScript && !strings.HasSuffix(line, `\`) {
		j.write(lineBreak, `\`)
	}
	j.write("\n")
}

// item rewrites an alias, a variable or the header of a recipe.
func (j *justfile) item(tokens []string) {
	switch {
	case len(tokens) < 2 || tokens[0] == "set":
	case tokens[1] == ":=":
		j.write("\n", tokens[0], " := ", justValue(tokens[2:]), "\n")
	case len(tokens) > 3 && tokens[2] == ":=" && tokens[0] == "alias":
		j.aliases[tokens[1]] = tokens[3]
	case len(tokens) > 3 && tokens[2] == ":=":
		j.write("\nexport ", tokens[1], " := ", justValue(tokens[3:]), "\n")
	default:
		j.recipe(tokens[0], tokens[1:])
	}
}

func (j *justfile) recipe(name string, rest []string) {
	marks := ""
	for ; len(rest) > 0 && rest[0] != ":"; rest = rest[1:] {
		switch token := rest[0]; {
		case word.In(token, "* + $"):
			marks += token
		case len(rest) > 2 && rest[1] == "=":
			j.write("\n", name, ": ", token, " = ", justValue(rest[2:3]))
			rest = rest[2:]
			fallthrough
		case ascii.InName(token[0]):
			j.parameters[name], marks = append(j.parameters[name], marks+token), ""
		}
	}
	j.write("\n", name, ":")
	for _, dependency := range rest {
		if ascii.InName(dependency[0]) {
			j.write(" ", dependency)
		}
	}
	j.write("\n")
}
