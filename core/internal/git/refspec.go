package git

import "strings"

// Refspec is one argument of git push, such as +topic:refs/heads/main.
type Refspec struct {
	// Source is the revision that is pushed. It is empty for a delete.
	Source string
	// Destination is the short name of the branch on the remote, "HEAD" for the one
	// that is checked out, or a pattern.
	Destination string
	Forced      bool
	Deletes     bool
}

// ParseRefspec reads a refspec. Git completes a name such as heads/main, so every
// spelling of a branch comes down to its short name.
func ParseRefspec(text string) Refspec {
	if text == ":" || text == "+:" { // Every branch that both sides have.
		return Refspec{Destination: "*", Forced: text[0] == '+'}
	}
	rest, forced := strings.CutPrefix(text, "+")
	name := rest[strings.LastIndexByte(rest, ':')+1:]
	name = strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "heads/")
	if name == "@" {
		name = "HEAD"
	}
	source, _, _ := strings.Cut(rest, ":")
	return Refspec{Source: source, Destination: name, Forced: forced && rest != "", Deletes: strings.HasPrefix(rest, ":")}
}
