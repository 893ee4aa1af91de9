package program

import (
	"regexp"
	"strings"

	"safety-net/core/internal/filter"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const sedOptions = "-e|--expression= -f|--file= -i|-I|--in-place? -l|--line-length= -E|-r|--regexp-extended " +
	"-n|--quiet|--silent"

func sed(c command) {
	files, scripts := c.Operands, c.Values("-e")
	if c.Has("-i") && len(files) > 1 && (files[0] == "" || word.In(files[0], ".bak .orig")) {
		files = files[1:] // BSD takes the backup suffix as a word of its own.
	}
	if !c.Has("-e -f") && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	program := strings.Join(scripts, "\n")
	understood := traceSedScript(c.Process, program)
	for _, name := range c.Values("-f") {
		understoodFile := false
		c.TraceFile(name, func(p trace.Process, script string) {
			step := p.BeginStep(name)
			step.NoOtherEffects()
			understoodFile = traceSedScript(step, script)
		})
		understood = understood && understoodFile
	}
	if understood {
		c.NoOtherEffects()
	}
	if c.Has("-i") {
		for _, name := range files {
			c.Edit(name)
		}
		return
	}
	f := filter.Sed{Script: program, Quiet: c.Has("-n")}
	if c.Has("-E") {
		f.Syntax = filter.Extended
	}
	if c.Has("-f -z -s --null-data --separate") {
		f.Script = word.Given
	}
	switch text, printed := c.filtered(f.Run, files); {
	case printed:
	case c.Has("-n") && strings.Trim(program, "0123456789,$p; ") == "",
		listsPaths(text) && strings.Trim(program, "0123456789,$d; ") == "":
		c.printSome(text)
	default:
		c.printSubstituted(program, text)
	}
}

// printSubstituted prints what sed makes of text: exactly if it can, and else as a filter.
func (c command) printSubstituted(program, text string) {
	lines := text
	if word.HoldsFile(text) {
		lines = c.DerivedFrom(text)
	}
	changed, ok := substituted(program, lines, c.Has("-E"))
	ok = ok && !c.Has("-n -z")
	if ok {
		c.Print(changed)
	}
	if !ok || word.HoldsFile(text) {
		c.printFiltered(text)
	}
}

// substituted is what a program of one s command makes of text, where that is certain.
func substituted(program, text string, extended bool) (string, bool) {
	const maxWork = 1 << 16 // Each byte of text may become the whole replacement.
	if len(program) < 4 || program[0] != 's' || !word.Known(program) || len(text)*len(program) > maxWork {
		return "", false
	}
	parts := strings.Split(program[2:], program[1:2])
	if len(parts) != 3 || parts[2] != "" && parts[2] != "g" {
		return "", false
	}
	pattern := parts[0]
	if !extended {
		pattern = extendedSyntax(pattern)
	}
	// Only these match in the same way whatever a line holds.
	if !word.Known(text) && !word.In(pattern, "^ $ .* ^.*$ (.*) ^(.*)$") {
		return "", false
	}
	expression, err := regexp.CompilePOSIX(pattern)
	references := strings.NewReplacer(`\&`, "&", "&", "${0}", `\1`, "${1}", `\2`, "${2}", `\3`, "${3}", "$", "$$")
	template := references.Replace(parts[1])
	// Go reads sed's marks for the ends of a word as plain signs.
	marksWords := strings.Contains(pattern, `\<`) || strings.Contains(pattern, `\>`)
	if err != nil || pattern == "" || marksWords || strings.Contains(template, `\`) {
		return "", false
	}
	var result strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if at := expression.FindStringSubmatchIndex(line); parts[2] == "g" {
			line = expression.ReplaceAllString(line, template)
		} else if at != nil {
			line = line[:at[0]] + string(expression.ExpandString(nil, template, line, at)) + line[at[1]:]
		}
		result.WriteString(line + "\n")
	}
	return result.String(), true
}

// extendedSyntax respells a basic regular expression, in which a backslash makes a sign special.
func extendedSyntax(basic string) string {
	var swaps []string
	for _, sign := range "(){}+?|" {
		swaps = append(swaps, `\`+string(sign), string(sign), string(sign), `\`+string(sign))
	}
	return strings.NewReplacer(swaps...).Replace(basic)
}
