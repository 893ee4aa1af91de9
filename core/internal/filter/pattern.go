package filter

import (
	"regexp"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// Syntax is a dialect of regular expressions.
type Syntax uint8

// The dialects.
const (
	Basic Syntax = iota
	Extended
	Perl
	Fixed
)

// pattern is a regular expression that can also be asked about unseen lines.
type pattern struct {
	*regexp.Regexp
	// picksPlain is set when it only looks for the names of plain settings.
	picksPlain bool
}

// shownGroup names the part of a match that is left when what it looks around at is taken off.
const shownGroup = "shown"

// translate respells an expression as package regexp reads it.
func translate(source string, syntax Syntax) string {
	switch syntax {
	case Fixed:
		return regexp.QuoteMeta(source)
	case Perl:
		return withoutLookarounds(source)
	}
	var out strings.Builder
	for i := 0; i < len(source); i++ {
		c := source[i]
		switch {
		case c == '[':
			end := bracketEnd(source, i)
			out.WriteString(strings.NewReplacer(`\t`, `\t`, `\n`, `\n`, `\r`, `\r`, `\`, `\\`).Replace(source[i:end]))
			i = end - 1
		case c == '\\' && i+1 < len(source):
			i++
			out.WriteString(escaped(source[i], syntax))
		case syntax == Basic && strings.IndexByte("(){}+?|", c) >= 0, c == '*' && i == 0:
			out.WriteString(`\` + string(c))
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// isWidened reports whether [translate] makes an expression match more than it does.
func isWidened(source string) bool {
	return strings.Contains(source, "(?!") || strings.Contains(source, "(?<!") || strings.Contains(source, `\1`)
}

func escaped(c byte, syntax Syntax) string {
	switch {
	case c == '<' || c == '>':
		return `\b`
	case ascii.IsDigit(c):
		return ".*" // It repeats a group, whatever that matched.
	case syntax == Basic && strings.IndexByte("(){}+?|", c) >= 0:
		return string(c)
	}
	return `\` + string(c)
}

// bracketEnd is the offset after the bracket expression that starts at from.
func bracketEnd(source string, from int) int {
	at := len(source) - len(strings.TrimPrefix(strings.TrimPrefix(source[from+1:], "^"), "]"))
	for ; at < len(source) && source[at] != ']'; at++ {
		if class := strings.Index(source[at:], ":]"); strings.HasPrefix(source[at:], "[:") && class > 0 {
			at += class + 1
		}
	}
	return min(at+1, len(source))
}

// withoutLookarounds rewrites `\K`, a look behind at the start and a look ahead at the end.
func withoutLookarounds(source string) string {
	if strings.Contains(source, "(?!") || strings.Contains(source, "(?<!") {
		// Without what must not be there, it matches all that it did and more.
		source = regexp.MustCompile(`\(\?<?![^()]*\)`).ReplaceAllString(source, "")
	}
	before, middle, found := strings.Cut(source, `\K`)
	if !found {
		before, middle = "", source
	}
	if rest, looksBehind := strings.CutPrefix(middle, "(?<="); looksBehind && !found {
		before, middle, _ = strings.Cut(rest, ")")
	}
	middle, after, looksAhead := strings.Cut(middle, "(?=")
	if before == "" && !looksAhead {
		return middle
	}
	if looksAhead {
		after = "(?:" + after
	}
	return "(?:" + before + ")(?P<" + shownGroup + ">" + middle + ")" + after
}

// compile reads an expression that [translate] has respelled.
func compile(source string, ignoreCase, longest bool) *pattern {
	const maxSource = 4096
	flags := ""
	if ignoreCase {
		flags = "(?i)"
	}
	if !word.Known(source) || len(source) > maxSource {
		giveUp()
	}
	expression, err := regexp.Compile(flags + source)
	if err != nil {
		giveUp()
	}
	if longest {
		expression.Longest()
	}
	return &pattern{expression, picksPlainNames(source)}
}

// picksPlainNames reports whether an expression is a choice of names, none of them a secret's.
func picksPlainNames(source string) bool {
	names := strings.NewReplacer("(?:", "", "(?P<"+shownGroup+">", "", "(", "", ")", "", "^", "", `\b`, "",
		`\s*`, "", "export ", "", "?", "", `"`, "", ".*", "", ".+", "", "$", "").Replace(source)
	// In ^(A|B)= the sign ends each of the names.
	allWhole := strings.Contains(source, ")=")
	for choice := range strings.SplitSeq(names, "|") {
		name, _, isWhole := strings.Cut(strings.TrimRight(choice, ": "), "=")
		if !secret.IsPlainName(name, isWhole || allWhole) {
			return false
		}
	}
	return true
}

// selects reports whether the pattern matches a line.
func (p *pattern) selects(line Text, guesses *Guesses) bool {
	if line.isUnseen() {
		return !p.picksPlain && guesses.guess(p)
	}
	return p.MatchString(line.bytes)
}

// mayMatchUnseen reports whether a pattern that found nothing in a line of a sample
// is taken, in this run, to match the real one.
func (p *pattern) mayMatchUnseen(line Text, guesses *Guesses) bool {
	return line.isUnseen() && !p.picksPlain && guesses.guess(p)
}

// replace is text with some matches replaced: the nth, and with all those after it
// too. In the template "&" is the match, and "\1" its first group.
func (p *pattern) replace(text Text, template string, nth int, all bool) (result Text, changed bool) {
	var out Builder
	copied := 0
	for i, at := range p.FindAllStringSubmatchIndex(text.bytes, -1) {
		if i+1 < nth || i+1 > nth && !all {
			continue
		}
		out.Add(text.slice(copied, at[0]))
		expand(&out, template, text, at)
		copied, changed = at[1], true
	}
	out.Add(text.slice(copied, text.Len()))
	return out.Text(), changed
}

func expand(out *Builder, template string, text Text, groups []int) {
	for i := 0; i < len(template); i++ {
		literal, group := template[i:i+1], -1
		switch {
		case literal == "&":
			group = 0
		case literal == `\` && i+1 < len(template):
			i++
			literal = template[i : i+1]
			group = strings.Index("0123456789", literal)
			if literal == "n" {
				literal = "\n"
			}
		}
		switch {
		case group < 0:
			out.Add(plain(literal))
		case 2*group < len(groups) && groups[2*group] >= 0:
			out.Add(text.slice(groups[2*group], groups[2*group+1]))
		}
	}
}

// withBackslashes respells a template in which "$1" is a group as [pattern.replace] reads it.
func withBackslashes(template string) string {
	template = strings.NewReplacer("$&", "&", "&", `\&`).Replace(template)
	template = regexp.MustCompile(`\$\{?([0-9])\}?`).ReplaceAllString(template, `\$1`)
	if strings.ContainsAny(template, "$@") {
		giveUp() // It is a variable, or a group with a name.
	}
	return template
}
