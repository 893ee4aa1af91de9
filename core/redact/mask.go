package redact

import (
	"slices"
	"strings"
)

// maskStart opens the mask that an agent is shown, which names what it hides.
const maskStart = "<redacted:"

// Mask is what an agent is shown in place of the credential, as in "<redacted:API_KEY>".
func (m Match) Mask() string { return maskStart + m.Name + ">" }

// Masked replaces the credentials in text by masks, and lists their names, each once.
func (d Detector) Masked(text string) (masked string, names []string) {
	matches := d.Find(text)
	for _, m := range matches {
		names = append(names, m.Name)
	}
	slices.Sort(names)
	return Replace(text, matches, Match.Mask), slices.Compact(names)
}

// MasksIn lists the names in the masks that text holds.
func MasksIn(text string) []string {
	var names []string
	for {
		_, rest, found := strings.Cut(text, maskStart)
		if !found {
			return names
		}
		length := runLength(rest, dotted)
		if length > 0 && strings.HasPrefix(rest[length:], ">") {
			names = append(names, rest[:length])
		}
		text = rest
	}
}

// label makes a name fit for a mask. A name is taken from the text, so one that may
// itself be a credential is not repeated.
func label(name string) string {
	const longest = 64
	name = strings.Trim(name, "-.")
	if name == "" || len(name) > longest || runLength(name, dotted) < len(name) ||
		len(name) >= 24 && !isUpperCase(name) && !isMadeOfWords(name) {
		return "secret"
	}
	return name
}
