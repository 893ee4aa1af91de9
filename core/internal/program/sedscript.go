package program

import (
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// traceSedScript reports the files that a sed script reads and writes by itself, and
// the commands that it runs. It returns whether those are all of its effects.
func traceSedScript(p trace.Process, text string) (understood bool) {
	understood = true
	for script := (sedScript{text}); ; {
		p.Spend(1)
		script.skipAddresses()
		if script.rest == "" {
			return understood
		}
		switch letter := script.next(); letter {
		case 'w', 'W':
			p.Write(script.line(), word.Output)
		case 'r', 'R':
			p.Print(p.Read(script.line()))
		case 'e':
			code := script.line()
			p.Shell(code)
			understood = understood && code != "" // Without a command, it runs each line of input.
		case 's', 'y':
			delimiter := script.next()
			script.skipPast(delimiter, letter == 's')
			script.skipPast(delimiter, false)
			// A "w" among the flags comes last, and is read as the next command.
			flags := script.take("0123456789gpiImMe")
			understood = understood && !strings.Contains(flags, "e")
		case 'a', 'i', 'c':
			script.skipPast('\n', false)
		case '#':
			script.line()
		case ':', 'b', 't', 'T':
			script.rest = script.rest[strings.IndexAny(script.rest+"\n", ";\n"):]
		default:
			understood = understood && strings.IndexByte("{}=dDFgGhHlnNpPqQxz", letter) >= 0
		}
	}
}

// sedScript is the part of a script that has not been read yet.
type sedScript struct{ rest string }

// next takes one byte, or 0 at the end.
func (s *sedScript) next() byte {
	if s.rest == "" {
		return 0
	}
	first := s.rest[0]
	s.rest = s.rest[1:]
	return first
}

// take takes as many of the given characters as come next.
func (s *sedScript) take(characters string) string {
	before := s.rest
	s.rest = strings.TrimLeft(s.rest, characters)
	return before[:len(before)-len(s.rest)]
}

// line takes the rest of the line, all of which is the name of a file or a command.
func (s *sedScript) line() string {
	var line string
	line, s.rest, _ = strings.Cut(s.rest, "\n")
	return strings.TrimSpace(line)
}

// skipAddresses moves to the letter of the next command. A hole before it is taken
// for a line number, as in `sed -n "${first},${last}p"`.
func (s *sedScript) skipAddresses() {
	for {
		s.rest = strings.TrimLeftFunc(s.rest, func(r rune) bool {
			return strings.ContainsRune(" \t\r\n;0123456789,$~+!IM", r) || word.IsHole(r)
		})
		switch {
		case strings.HasPrefix(s.rest, "/"):
		case strings.HasPrefix(s.rest, `\`): // The next character is the delimiter.
			s.next()
		default:
			return
		}
		s.skipPast(s.next(), true)
	}
}

// skipPast moves beyond a delimiter that is not escaped. In a pattern, one between
// square brackets does not count either.
func (s *sedScript) skipPast(delimiter byte, isPattern bool) {
	for s.rest != "" {
		switch next := s.next(); {
		case next == delimiter:
			return
		case next == '\\':
			s.next()
		case next == '[' && isPattern:
			s.take("^")
			s.next() // The first member may be a "]".
			_, s.rest, _ = strings.Cut(s.rest, "]")
		}
	}
}
