// Package filter works out what grep, sed, awk, jq and their like print from text
// that holds credentials, and so whether any of those gets through.
//
// Each byte of a [Text] has a mark that says which credential it is part of. The
// filters run on the real bytes, so that `grep ghp_` finds what it would find, and
// carry the marks along wherever they copy, cut or replace. Only the common forms
// of each tool are understood. For any other, [Filter.Run] says so, and the
// caller takes all of the input to get through.
//
// The lines of a file that is missing or remote cannot be seen. The filter then runs
// on a [Sample], which shows whether it drops values. Which lines it would select
// stays unknown, so each such test is tried both ways (see [Guesses]).
package filter

import (
	"iter"
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
)

// Mark says which credential a byte belongs to. The caller numbers them from 1.
type Mark uint16

const (
	// Plain marks a byte that anyone may see.
	Plain Mark = 0
	// Unseen is added to the mark of a byte that only stands for the real one.
	Unseen Mark = 1 << 15
)

// Text is a string with a mark for each byte. The zero value is empty.
type Text struct {
	bytes string
	marks []Mark
}

// Marked is text whose bytes all have one mark, but for its line breaks.
func Marked(text string, mark Mark) Text {
	t := Text{text, make([]Mark, len(text))}
	for i := 0; i < len(text) && mark != Plain; i++ {
		if text[i] != '\n' {
			t.marks[i] = mark
		}
	}
	return t
}

func plain(text string) Text { return Marked(text, Plain) }

// StandIn takes the place of a value that cannot be seen.
const StandIn = "q7Zk2Xw9Lm4Rt8Vb3Nc6Hy1Jd5Fg0Ps"

// Sample stands for lines of settings that cannot be seen, written with a separator
// such as "=". Its names are unalike, so that hiding values by name is not enough.
func Sample(separator string, mark Mark) Text {
	var out Builder
	for _, name := range []string{"API_TOKEN", "DATABASE_URL", "PEPPER"} {
		out.Add(plain(name+separator), Marked(StandIn+"\n", mark|Unseen))
	}
	return out.Text()
}

// Len is the number of bytes.
func (t Text) Len() int { return len(t.bytes) }

func (t Text) slice(from, to int) Text { return Text{t.bytes[from:to], t.marks[from:to]} }

func (t Text) isUnseen() bool {
	return slices.ContainsFunc(t.marks, func(m Mark) bool { return m&Unseen != 0 })
}

// Runs yields each stretch of bytes that have the same mark.
func (t Text) Runs() iter.Seq2[Mark, string] {
	return func(yield func(Mark, string) bool) {
		for from, to := 0, 0; from < len(t.bytes); from = to {
			for to < len(t.bytes) && t.marks[to] == t.marks[from] {
				to++
			}
			if !yield(t.marks[from], t.bytes[from:to]) {
				return
			}
		}
	}
}

// WithoutLastBreak is the text without the line break that ends it.
func (t Text) WithoutLastBreak() Text { return t.slice(0, len(strings.TrimSuffix(t.bytes, "\n"))) }

// IsOneValue reports whether the text is one value, without the name of its setting.
func (t Text) IsOneValue() bool {
	all := lines(t)
	if len(all) != 1 || t.isUnseen() {
		return false
	}
	name := ascii.NameLength(strings.TrimPrefix(t.bytes, "export "))
	return t.marks[0] != Plain || ascii.At(strings.TrimPrefix(t.bytes, "export "), name) != '='
}

// split cuts the text at each separator.
func (t Text) split(separator string) []Text {
	var parts []Text
	from := 0
	for part := range strings.SplitSeq(t.bytes, separator) {
		parts = append(parts, t.slice(from, from+len(part)))
		from += len(part) + len(separator)
	}
	return parts
}

// lines lists the lines of all the texts, without their line breaks.
func lines(texts ...Text) []Text {
	all := join(texts, "").split("\n")
	if all[len(all)-1].Len() == 0 {
		return all[:len(all)-1]
	}
	return all
}

func join(parts []Text, separator string) Text {
	var out Builder
	for i, part := range parts {
		if i > 0 {
			out.Add(plain(separator))
		}
		out.Add(part)
	}
	return out.Text()
}

// Builder puts texts together.
type Builder struct {
	bytes strings.Builder
	marks []Mark
}

// maxText bounds what a filter may make, since each command of a script can multiply it.
const maxText = 16 << 20

// HasRoom reports whether so many more bytes can be added.
func (b *Builder) HasRoom(length int) bool { return len(b.marks)+length <= maxText }

// Add appends texts, for which there must be room.
func (b *Builder) Add(parts ...Text) {
	for _, part := range parts {
		if !b.HasRoom(part.Len()) {
			giveUp()
		}
		b.bytes.WriteString(part.bytes)
		b.marks = append(b.marks, part.marks...)
	}
}

func (b *Builder) line(parts ...Text) {
	b.Add(parts...)
	b.Add(plain("\n"))
}

// Text is all that has been added.
func (b *Builder) Text() Text { return Text{b.bytes.String(), b.marks} }
