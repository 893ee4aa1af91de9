package program

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const xargsOptions = "-a|--arg-file= -d|--delimiter= -E= -e|--eof? -I= -J= -i|--replace? -L|--max-lines= -l? " +
	"-n|--max-args= -P|--max-procs= -R= -S= -s|--max-chars= --process-slot-var= -0|--null"

// items cuts input at the separators. What is not known becomes word.Input.
func items(p trace.Process, input, separators string) []string {
	text := p.FillIn(input)
	if text != input {
		text += "\n" + word.Input // An earlier command may have changed the file.
	}
	text = strings.NewReplacer(word.Output, word.Input, word.Unset, word.Input).Replace(text)
	found := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	p.Spend(len(found) / 8)
	return slices.Compact(found)
}

func xargs(c command) {
	c.NoOtherEffects()
	input := c.Input()
	if c.Has("-a") {
		input = c.Read(c.Value("-a"))
	}
	placeholder := c.Value("-I -J")
	if c.Has("-i") {
		placeholder = cmp.Or(c.Value("-i"), "{}")
	}
	separators := " \t\n"
	switch {
	case c.Has("-0") && word.Known(input):
		separators = "\x00"
	case c.Has("-0 -d") || placeholder != "": // Models end unknown output with a line break.
		separators = "\x00\n" + strings.TrimPrefix(c.Value("-d"), `\n`)
	default:
		input = hideQuotedBlanks(input)
	}
	all := items(c.Process, input, separators)
	for i, item := range all {
		all[i] = strings.ReplaceAll(item, hiddenBlank, " ")
	}
	p, template := c.Via(effect.ViaXargs).WithInput(""), c.Operands
	if len(template) == 0 {
		template = []string{"echo"}
	}
	switch {
	case placeholder != "":
		for _, item := range all {
			p.Run(substitute(template, strings.NewReplacer(placeholder, item))...)
		}
	case len(all) == 0:
		p.Run(template...)
	default:
		for batch := range slices.Chunk(all, atoi(c.Value("-n"), len(all))) {
			p.Run(slices.Concat(template, batch)...)
		}
	}
}

// hiddenBlank stands for a quoted space while the input is cut into items.
const hiddenBlank = "\x01"

// hideQuotedBlanks removes the quotes and backslashes that xargs reads, and
// keeps the spaces that they protect from ending an item.
func hideQuotedBlanks(input string) string {
	var out strings.Builder
	var quote rune
	escaped := false
	for _, r := range input {
		switch {
		case r == ' ' && (escaped || quote != 0):
			out.WriteString(hiddenBlank)
		case escaped:
			out.WriteRune(r)
		case r == '\\' && quote == 0:
			escaped = true
			continue
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		default:
			out.WriteRune(r)
			if r == '\n' {
				quote = 0
			}
		}
		escaped = false
	}
	return out.String()
}

// substitute fills in the placeholders of a command.
func substitute(template []string, replacer *strings.Replacer) []string {
	args := make([]string, len(template))
	for i, arg := range template {
		args[i] = replacer.Replace(arg)
	}
	return args
}
