package sql

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Result is what some statements destroy.
type Result struct {
	Loss Loss // the greatest
	// Wipes lists each table and database that is lost.
	Wipes []Wipe
	// Changes lists what is created, and each database in which anything changes.
	Changes []Change
}

// Change is an operation that wipes nothing. Its target is as partial as a [Wipe]'s.
type Change struct {
	Verb   effect.Verb
	Target effect.Target
	// After counts the wipes that come first.
	After int
}

// Wipe is the loss of one table or database. Its target has only what the statements
// themselves say. The rest is that of the client's connection.
type Wipe struct {
	Loss   Loss
	Target effect.Target
}

// mostNamed bounds the work on a dump. Further wipes have unknown targets.
const mostNamed = 1000

var unknownTarget = effect.Target{Database: word.Given, Name: word.Given}

// Add takes in what other statements destroy.
func (r *Result) Add(other Result) {
	r.Loss = max(r.Loss, other.Loss)
	for _, change := range other.Changes {
		change.After += len(r.Wipes)
		r.note(change)
	}
	for _, wipe := range other.Wipes {
		r.add(wipe.Loss, wipe.Target)
	}
}

func (r *Result) note(change Change) {
	isSame := func(known Change) bool {
		return known.Verb == change.Verb && known.Target.Database == change.Target.Database &&
			known.Target.Name == change.Target.Name
	}
	hasRoom := len(r.Changes) < mostNamed || change.Verb == effect.ChangeData && len(r.Changes) < 2*mostNamed
	if hasRoom && !slices.ContainsFunc(r.Changes, isSame) {
		r.Changes = append(r.Changes, change)
	}
}

// change notes that something changes in a database.
func (r *Result) change(in effect.Target) {
	r.Loss = max(r.Loss, Rows)
	r.note(Change{Verb: effect.ChangeData, Target: effect.Target{Host: in.Host, Database: in.Database}})
}

func (r *Result) add(loss Loss, target effect.Target) {
	r.Loss = max(r.Loss, loss)
	if len(r.Wipes) >= mostNamed {
		target = unknownTarget
	}
	isSame := func(known Wipe) bool {
		return known.Loss == loss && known.Target.Host == target.Host && known.Target.Database == target.Database &&
			known.Target.Name == target.Name
	}
	if loss >= Table && !slices.ContainsFunc(r.Wipes, isSame) {
		r.Wipes = append(r.Wipes, Wipe{loss, target})
	}
}

// wipesOf names what a command destroys, given how much that is.
func (s *script) wipesOf(words []string, loss Loss) Result {
	result := Result{Loss: loss}
	if loss > None {
		result.change(s.current)
	}
	if loss < Table {
		return result
	}
	s.named++
	rest := words[1:]
	for len(rest) > 1 && word.In(rest[0], "TABLE TABLES FROM IF EXISTS ONLY OVERWRITE ALL USER BY "+databases) {
		rest = rest[1:]
	}
	namesDatabase := word.In(words[1], "DATABASE KEYSPACE ALL") || words[1] == "SCHEMA" && s.dialect == MySQL
	for count := 0; ; count++ {
		if s.named > mostNamed || count == mostNamed {
			result.add(loss, unknownTarget)
			return result
		}
		var parts []string
		parts, rest = s.cutParts(rest)
		target := s.current
		switch {
		case namesDatabase:
			target.Database = strings.Join(parts, ".")
		case len(parts) > 2 || len(parts) == 2 && s.dialect == MySQL:
			target.Database, target.Name = parts[0], strings.Join(parts[1:], ".")
		default:
			target.Name = strings.Join(parts, ".")
		}
		result.add(loss, target)
		if len(rest) < 2 || rest[0] != "," {
			return result
		}
		rest = rest[1:]
	}
}

// cutParts takes a name such as shop."Users", and spells its parts as they were written.
func (s *script) cutParts(words []string) (parts, rest []string) {
	const mostParts = 4
	_, rest = cutName(words)
	for _, token := range words[:len(words)-len(rest)] {
		switch {
		case word.In(token, ". [ ]") || len(parts) == mostParts:
		case token[0] == stringMark:
			parts = append(parts, token[1:])
		default:
			parts = append(parts, s.written[slices.Index(s.words, token)])
		}
	}
	if len(parts) == 0 {
		parts = []string{word.Given}
	}
	return parts, rest
}

// connect follows psql's \connect, which takes a database, a user and a host, or a URL.
func (s *script) connect(line string) {
	fields := strings.Fields(strings.NewReplacer(`"`, "", "'", "", ";", "").Replace(line))
	switch {
	case len(fields) < 2 || !word.In(fields[0], `\c \connect`):
	case len(fields) > 3 || strings.ContainsAny(line, "=:"):
		s.current = effect.Target{Host: word.Given, Database: word.Given}
	case fields[1] != "-":
		s.current.Database = fields[1]
	}
}
