package redact

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"safety-net/core/internal/ascii"
)

// Known is a set of credentials that are found by their values, wherever they stand.
// It lives in memory only. The zero value is empty.
type Known struct {
	starts sieve
	// byStart has each spelling under its first bytes.
	byStart map[string][]spelling
}

// spelling is one way in which a credential may be printed.
type spelling struct{ name, text string }

const (
	shortestKnown = 6
	// distinctive is the length from which a value is no part of something else by chance.
	distinctive = 16
)

// Add makes a credential known under a name. A default, a placeholder or a plain
// word is left out, since hiding each mention of it would only garble the text.
func (k *Known) Add(name, value string) {
	if strings.Contains(value, "\n") {
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= distinctive && !strings.HasPrefix(line, "-----") {
				k.Add(name, line)
			}
		}
		return
	}
	if !isWorthKnowing(value) {
		return
	}
	quoted := strconv.Quote(value)
	for _, text := range []string{value, quoted[1 : len(quoted)-1], percentEncoded(value)} {
		k.add(spelling{name, text})
	}
	// In base64 the value is spelled in one of three ways, by where it starts. The
	// letters at each end depend on its neighbours too.
	for skipped := range 3 {
		whole := value[skipped:]
		if encoded := base64.StdEncoding.EncodeToString([]byte(whole[:len(whole)/3*3])); len(encoded) >= distinctive {
			k.add(spelling{name, encoded})
		}
	}
}

// percentEncoded is value as an address holds it. Package net/url would slow the hook's start.
func percentEncoded(value string) string {
	var out strings.Builder
	for _, c := range []byte(value) {
		if isNameByte(c) || c == '~' {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}

func isWorthKnowing(value string) bool {
	if len(value) < shortestKnown || IsDefault(value) || IsReference(value) {
		return false
	}
	hasLetter, hasDigit := hasByte(value, ascii.IsLetter), hasByte(value, ascii.IsDigit)
	switch {
	case !hasLetter:
		return len(value) >= 10 && !isPlaceholder(value)
	case hasDigit:
		return len(value) >= distinctive && distinctBytes(value) > 7 || !isPlaceholder(value)
	}
	return !isPlaceholder(value) && (len(value) >= 12 || !isMadeOfWords(value) || runLength(value, "_-.") < len(value))
}

func (k *Known) add(s spelling) {
	if len(s.text) < shortestKnown {
		return
	}
	start := s.text[:shortestKnown]
	for _, other := range k.byStart[start] {
		if other.text == s.text {
			return
		}
	}
	if k.byStart == nil {
		k.byStart = map[string][]spelling{}
	}
	k.byStart[start] = append(k.byStart[start], s)
	k.starts.add(start)
}

// find appends the places where text holds a known value.
func (k *Known) find(text string, found []Match) []Match {
	if len(k.byStart) == 0 {
		return found
	}
	for at := k.starts.next(text, 0); at >= 0 && at+shortestKnown <= len(text); at = k.starts.next(text, at+1) {
		end := at
		for _, s := range k.byStart[text[at:at+shortestKnown]] {
			if length := s.lengthAt(text, at); length > 0 {
				found = append(found, Match{at, at + length, label(s.name), byValue})
				end = max(end, at+length-1)
			}
		}
		at = end
	}
	return found
}

// lengthAt is how much of the spelling stands at an offset, if that is enough to
// hide, or else 0. Most of a long value is enough, since programs cut lines short.
func (s spelling) lengthAt(text string, at int) int {
	length := 0
	for length < len(s.text) && ascii.At(text, at+length) == s.text[length] {
		length++
	}
	switch {
	case length >= distinctive && length*3 >= len(s.text)*2:
		return length
	case length < len(s.text):
		return 0
	case length >= 10 || startsWord(text, at) && !isAlphanumeric(ascii.At(text, at+length)):
		return length
	}
	return 0
}
