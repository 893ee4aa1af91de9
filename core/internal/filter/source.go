package filter

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// source is the part of a script that has not been read yet.
type source struct {
	rest string
	// blanks are the characters that only separate words.
	blanks string
}

func newSource(script, blanks string) source {
	const maxScript = 4096 // It also bounds how deeply the parsers nest.
	if !word.Known(script) || len(script) > maxScript {
		giveUp()
	}
	return source{script, blanks}
}

// peek is the next byte that is no blank, or 0 at the end.
func (s *source) peek() byte {
	s.rest = strings.TrimLeft(s.rest, s.blanks)
	return ascii.At(s.rest, 0)
}

// accept takes a sign or a keyword, if it comes next.
func (s *source) accept(token string) bool {
	s.peek()
	isPartOfName := ascii.InName(token[0]) && ascii.NameLength(s.rest) > len(token)
	if !strings.HasPrefix(s.rest, token) || isPartOfName {
		return false
	}
	s.rest = s.rest[len(token):]
	return true
}

// acceptAny takes the first of the space-separated tokens that comes next, or returns "".
func (s *source) acceptAny(tokens string) string {
	for token := range strings.FieldsSeq(tokens) {
		if s.accept(token) {
			return token
		}
	}
	return ""
}

func (s *source) expect(token string) {
	if !s.accept(token) {
		giveUp()
	}
}

func (s *source) take(length int) string {
	if length > len(s.rest) {
		giveUp()
	}
	taken := s.rest[:length]
	s.rest = s.rest[length:]
	return taken
}

// run takes as many of the given characters as come next.
func (s *source) run(characters string) string {
	return s.take(len(s.rest) - len(strings.TrimLeft(s.rest, characters)))
}

// name takes a name or a number, or returns "".
func (s *source) name() string {
	s.peek()
	return s.take(ascii.NameLength(s.rest))
}

// until takes the text up to a delimiter that is not escaped, and the delimiter.
// In a pattern, one between square brackets does not count either.
func (s *source) until(delimiter byte, isPattern bool) string {
	var text strings.Builder
	for {
		switch next := s.take(1); {
		case next[0] == delimiter:
			return text.String()
		case next == `\`:
			text.WriteString(next + s.take(1))
		case next == "[" && isPattern:
			text.WriteString(next + s.take(bracketEnd(next+s.rest, 0)-1))
		default:
			text.WriteString(next)
		}
	}
}

// quoted takes the rest of a string in double quotes.
func (s *source) quoted() string {
	return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`).Replace(s.until('"', false))
}
