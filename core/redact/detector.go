package redact

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
)

// Reach says how readily text is taken for a credential.
type Reach uint8

// The reaches, each of which finds more than the one before.
const (
	// Likely is for output and ordinary files, where a wrong mask gets in the way of
	// the work. A value must itself look like a credential.
	Likely Reach = iota
	// Declared is for a file that is meant for credentials. Any value under a secret's
	// name counts, unless it only refers to one that is kept elsewhere.
	Declared
	// Possible is for commands that are stored, where hiding too much stops nothing.
	Possible
)

// Detector finds credentials. The zero value finds the likely ones, by shape and context.
type Detector struct {
	Reach Reach
	// Known are found by their values as well. It may be nil.
	Known *Known
}

// Match is one credential in a text.
type Match struct {
	From, To int
	// Name is that of the variable or setting that holds it, or else its kind, such
	// as "GitHub-token". It is made of letters, digits and "_-.".
	Name string

	evidence evidence
}

// evidence orders the ways to find a credential by how well they name it.
type evidence uint8

const (
	byPlace evidence = iota
	byShape
	byName
	byValue
)

// Find lists the credentials in text, in order. No two overlap.
func (d Detector) Find(text string) []Match {
	s := scanner{text: text, reach: d.Reach}
	s.scan()
	if d.Reach == Possible {
		s.followVariables()
	}
	if d.Known != nil {
		s.found = d.Known.find(text, s.found)
	}
	return merged(s.found)
}

// merged joins the matches that overlap, under the best of their names.
func merged(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.From, b.From) })
	joined := matches[:0]
	for _, m := range matches {
		if len(joined) == 0 || m.From >= joined[len(joined)-1].To {
			joined = append(joined, m)
			continue
		}
		last := &joined[len(joined)-1]
		last.To = max(last.To, m.To)
		if m.evidence > last.evidence {
			last.Name, last.evidence = m.Name, m.evidence
		}
	}
	return joined
}

// scanner is one search of a text by shape and context.
type scanner struct {
	text  string
	reach Reach
	found []Match

	// Text before these offsets has been read as a name, as a shape or as a
	// command's operands. Not reading it again keeps the time linear.
	nameRead, shapeRead, pipeRead int
	// readAhead counts the bytes that were read in search of where a value or a command ends.
	readAhead int
	// variables are those whose values the text uses as credentials.
	variables []string
}

// span is where a word lies in the text.
type span struct{ from, to int }

func (s *scanner) scan() {
	cues := builtInCues()
	for at := cues.next(s.text, 0); at >= 0; at = cues.next(s.text, at+1) {
		if at >= s.shapeRead {
			s.shape(at)
		}
		switch {
		case strings.HasPrefix(s.text[at:], "://"):
			s.address(at + len("://"))
		case strings.HasPrefix(s.text[at:], socketMark):
			s.accountBefore(at)
		case at >= s.nameRead:
			name := s.nameAround(at)
			s.nameRead = name.to
			if name.to > name.from {
				s.program(name)
				s.setting(name)
			}
		}
	}
}

// nameAround is the name that a cue lies in. A cue may start with the space before it.
func (s *scanner) nameAround(at int) span {
	from, to := at, at+1
	if !isNameByte(s.text[at]) {
		from++
	}
	for from > s.nameRead && isNameByte(s.text[from-1]) {
		from--
	}
	for to < len(s.text) && isNameByte(s.text[to]) {
		to++
	}
	// In a quoted line break, the "n" is no part of the name that follows.
	if ascii.At(s.text, from-1) == '\\' && from < at && s.text[from] == 'n' {
		from++
	}
	return span{from, to}
}

// nameBefore is the name that ends, but for spaces, at the offset.
func (s *scanner) nameBefore(at int) string {
	const longest = 64
	before := strings.TrimRight(s.text[max(0, at-longest):at], " \t")
	from := len(before)
	for from > 0 && isNameByte(before[from-1]) {
		from--
	}
	return before[from:]
}

// ahead is the text from an offset on, as far as a limit.
func (s *scanner) ahead(from, limit int) string { return s.text[from:min(len(s.text), from+limit)] }

// longest is how far to read ahead. Text that is made of little but cues would be
// read over and over, so it gets a short limit.
func (s *scanner) longest(limit int) int {
	const rereadings, short = 8, 128
	if s.readAhead > (len(s.text)+limit)*rereadings {
		return short
	}
	return limit
}

// add records a credential, unless it is hidden already.
func (s *scanner) add(value span, name string, how evidence) {
	text := s.text[value.from:value.to]
	if text == "" || strings.HasPrefix(text, Mask) && len(text) <= len(Mask)+1 {
		return
	}
	s.noteVariables(text)
	s.found = append(s.found, Match{value.from, value.to, label(name), how})
}

func isNameByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' }

func isAlphanumeric(c byte) bool { return ascii.IsLetter(c) || ascii.IsDigit(c) }
