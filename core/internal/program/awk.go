package program

import (
	"slices"
	"strings"

	"safety-net/core/internal/filter"
	"safety-net/core/internal/lang/script"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const awkOptions = "-f|--file|-E|--exec= -e|--source= -v|--assign= -F|--field-separator= -i|--include= -l|--load= -W="

func awk(c command) {
	code, operands := c.Values("-e"), c.Operands
	if !c.Has("-e -f") && len(operands) > 0 {
		code, operands = operands[:1], operands[1:]
	}
	program := programIn(script.Awk, nil)
	program.Variables = map[string]string{"FS": c.Value("-F")}
	var files []string
	for _, operand := range slices.Concat(c.Values("-v"), operands) {
		if name, value, ok := strings.Cut(operand, "="); ok && !strings.ContainsAny(name, "./") {
			program.Variables[name] = value
		} else {
			files = append(files, operand)
		}
	}
	source, input := strings.Join(code, "\n"), word.Output
	if slices.Contains(c.Values("-i"), "inplace") {
		for _, name := range files {
			c.Edit(name)
		}
	} else {
		input = c.narrowListWithAwk(c.readAll(files), source)
	}
	// The path comes second after find -printf and du, ninth after ls -l, and eleventh after find -ls.
	if listsPaths(input) && word.In(printedField(source), "2 9 11 NF") {
		c.printWithoutDetails(input)
	}
	f := filter.Awk{Program: source, Variables: program.Variables}
	if !c.Has("-f -l -i -o -p -d") && c.Filter(f.Run, input) {
		c.NoOtherEffects()
		return
	}
	p := c.WithInput(input)
	whole := word.Known(strings.Join(code, "")) && !c.Has("-l -i -o -p -d")
	for _, name := range c.Values("-f") {
		c.Use(name)
		whole = false
		p.TraceFile(name, func(p trace.Process, code string) {
			program.Code = code
			script.Run(p, program)
		})
	}
	if len(code) > 0 {
		program.Code = source
		// Where its output cannot be worked out, it may well resemble its input.
		output := p.Capture(func(p trace.Process) { script.Run(p, program) })
		c.Print(output)
		if strings.Contains(output, word.Output) {
			c.printResembling(input)
		}
	}
	if whole {
		c.NoOtherEffects()
	} else {
		c.Print(word.Output + "\n")
	}
}

// printedField is "2" for a program whose only action is to print $2, whatever its condition.
func printedField(code string) string {
	_, action, _ := strings.Cut(code, "{")
	field, prints := strings.CutPrefix(strings.Join(strings.Fields(action), ""), "print$")
	if !prints {
		return ""
	}
	return strings.TrimRight(field, ";}")
}
