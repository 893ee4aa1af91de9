package shell

import (
	"slices"

	"safety-net/core/support/word"
)

// chunk is text printed after other text.
//
// What a pipe or a substitution captures depends on the branches taken, as variables
// do, so it is part of the state. Each possible output is a list that is linked from
// its end. Printing adds one chunk, and branches share all that came before them.
type chunk struct {
	before *chunk
	text   string
	size   int
}

// joinPrinted keeps the longest few outputs: a loop that may print each of many
// lines is best described by all of them.
func joinPrinted(a, b []*chunk) []*chunk {
	const maxOutputs = 4
	if slices.Equal(a, b) {
		return a
	}
	all := slices.Clone(orSilence(a))
	for _, last := range orSilence(b) {
		if !slices.Contains(all, last) {
			all = append(all, last)
		}
	}
	slices.SortStableFunc(all, func(x, y *chunk) int { return y.length() - x.length() })
	return all[:min(len(all), maxOutputs)]
}

// orSilence makes the one empty output explicit, as a nil chunk.
func orSilence(printed []*chunk) []*chunk {
	if len(printed) == 0 {
		return []*chunk{nil}
	}
	return printed
}

func (c *chunk) length() int {
	if c == nil {
		return 0
	}
	return c.size
}

func (c *chunk) String() string {
	text := make([]byte, c.length())
	for ; c != nil; c = c.before {
		copy(text[c.size-len(c.text):], c.text)
	}
	return string(text)
}

func (st *state) print(text string) *state {
	if text == "" {
		return st
	}
	var printed []*chunk
	for _, last := range orSilence(st.printed) {
		printed = append(printed, &chunk{last, text, last.length() + len(text)})
	}
	return &state{st.variables, printed}
}

// outputs lists the distinct texts that may have been printed.
func (st *state) outputs() []string {
	if st == nil {
		return []string{word.Output}
	}
	var texts []string
	for _, last := range orSilence(st.printed) {
		if text := last.String(); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// afterSubshell is st with the output and the notes of a subshell that ended in inner.
func (st *state) afterSubshell(inner *state) *state {
	if inner == nil {
		return nil
	}
	return st.with(st.variables.WithNotesOf(inner.variables), inner.printed)
}
