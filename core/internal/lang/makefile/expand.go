package makefile

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

func (f *File) expand(text string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "$")
		if rest == "" {
			f.p.Spend(out.Len() / 64)
			return out.String() + before
		}
		out.WriteString(before)
		text = rest[1:]
		switch rest[0] {
		case '$':
			out.WriteByte('$')
		case '(', '{':
			end := closer(rest)
			if end < 0 {
				return out.String() + word.Output
			}
			f.p.Nested(func() { out.WriteString(f.reference(rest[1:end])) })
			text = rest[end+1:]
		default:
			out.WriteString(f.value(rest[:1]))
		}
	}
}

// reference expands what stands in $( ): a function call, a variable, or one with a substitution.
func (f *File) reference(inside string) string {
	if at := strings.IndexAny(inside, " \t:$"); at > 0 && (inside[at] == ' ' || inside[at] == '\t') {
		return f.function(inside[:at], strings.TrimLeft(inside[at:], " \t"))
	}
	name, substitution, _ := strings.Cut(f.expand(inside), ":")
	from, to, substitutes := strings.Cut(substitution, "=")
	if !substitutes {
		return f.value(name)
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return f.substitute(from, to, f.value(name))
}

// closer finds the match of the bracket that text starts with. Like make, it
// counts only brackets of that kind.
func closer(text string) int {
	open, end := text[0], byte(')')
	if open == '{' {
		end = '}'
	}
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case open:
			depth++
		case end:
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// indexOutside finds the first of one or two characters that is not inside ( ) or ${ }.
func indexOutside(text, characters string) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '(' || c == '{' && ascii.At(text, i-1) == '$':
			end := closer(text[i:])
			i += end
			if end < 0 {
				return -1
			}
		case c == characters[0] || c == characters[len(characters)-1]:
			return i
		}
	}
	return -1
}

// arguments splits a function's arguments, into at most limit of them.
func arguments(text string, limit int) []string {
	var args []string
	for len(args) < limit-1 {
		at := indexOutside(text, ",")
		if at < 0 {
			break
		}
		args, text = append(args, text[:at]), text[at+1:]
	}
	return append(args, text)
}
