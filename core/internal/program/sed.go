package program

import (
	"regexp"
	"strings"

	"safety-net/core/support/word"
)

func sed(c command) {
	c.NoOtherEffects()
	files, scripts := c.Operands, c.Values("-e")
	if c.Has("-i") && len(files) > 1 && (files[0] == "" || word.In(files[0], ".bak .orig")) {
		files = files[1:] // BSD takes the backup suffix as a word of its own
	}
	if !c.Has("-e -f") && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	program := strings.Join(scripts, "\n")
	for statement := range strings.FieldsFuncSeq(program, func(r rune) bool { return r == '\n' || r == ';' }) {
		switch letter, argument, _ := strings.Cut(strings.TrimLeft(statement, " 0123456789,$"), " "); letter {
		case "e":
			c.Shell(argument)
		case "w":
			c.Write(argument, word.Output)
		case "r":
			c.Print(c.Read(argument))
		}
	}
	switch {
	case c.Has("-i"):
		for _, name := range files {
			c.Edit(name)
		}
	case strings.Contains(program, "=.*") && !strings.ContainsAny(program, `&\`):
		c.printValuesDropped(c.readAll(files))
	case c.Has("-n") && strings.Trim(program, "0123456789,$p; ") == "":
		c.printSome(c.readAll(files))
	default:
		c.printSubstituted(program, c.readAll(files))
	}
}

func (c command) printSubstituted(program, text string) {
	lines := text
	if holdsFile(text) {
		lines = c.DerivedFrom(text)
	}
	changed, ok := substituted(program, lines, c.Has("-E"))
	if ok = ok && !c.Has("-n -z"); ok {
		c.Print(changed)
	}
	if !ok || holdsFile(text) {
		c.printFiltered(text)
	}
}

// substituted is what a program of one s command makes of text, where that is certain.
func substituted(program, text string, extended bool) (string, bool) {
	const maxWork = 1 << 16 // each byte of text may become the whole replacement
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
	template := strings.NewReplacer(`\&`, "&", "&", "${0}", `\1`, "${1}", `\2`, "${2}", `\3`, "${3}", "$", "$$").Replace(parts[1])
	marksWords := strings.Contains(pattern, `\<`) || strings.Contains(pattern, `\>`) // which Go reads as plain signs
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
