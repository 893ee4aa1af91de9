// Package sql finds the statements that wipe data. It reads tokens, so that
// text in a string, a comment or a name is never taken for a statement.
package sql

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Loss is how much a statement destroys.
type Loss uint8

// The losses, from least to most.
const (
	None     Loss = iota
	Rows          // some rows, or the schema, may change
	Table         // all rows of a table, or a column
	Database      // a database or schema
)

// Dialect is how a database quotes text.
type Dialect uint8

// The dialects.
const (
	Standard   Dialect = iota // PostgreSQL, SQLite, SQL Server
	MySQL                     // also ClickHouse: backslashes escape, and # starts a comment
	javaScript                // MongoDB's shell
)

// Scan finds what the statements in text destroy.
func Scan(text string, dialect Dialect) Result { return (&script{dialect: dialect}).scan(text) }

// ScanPastErrors is [Scan] for a client that goes on after a statement has failed. There a
// table that the text creates may be an older one, unless a transaction would end with it.
func ScanPastErrors(text string, dialect Dialect) Result {
	return (&script{dialect: dialect, ignoresErrors: true}).scan(text)
}

func (s *script) scan(text string) Result {
	s.created = map[string]bool{}
	s.run(text, 0)
	s.committed.Add(s.pending)
	s.committed.Add(s.defined)
	return s.committed
}

// script is what the statements so far have done.
type script struct {
	dialect            Dialect
	ignoresErrors      bool
	committed, pending Result
	inTransaction      bool
	defined            Result // by the body of a trigger or a procedure, which runs only later
	inDefinition       bool
	created            map[string]bool // tables that hold nothing from before
	prepared           []string        // text in variables, which an EXECUTE may run

	current effect.Target // the database that a statement has moved to
	// words are the tokens of the statement at hand, and written is how each is spelled.
	words, written []string
	named          int // how many commands have had their targets named
}

func (s *script) run(text string, depth int) {
	var words, written []string
	for token, source := range tokens(text, s.dialect) {
		// SQL Server needs no semicolon, only GO.
		ends := token == ";" || token == "GO"
		if !ends {
			words, written = append(words, token), append(written, source)
		}
		if ends || token == runsResult {
			s.statement(words, written, depth)
			words, written = words[:0], written[:0]
		}
		if ends && source[0] == '\\' {
			s.connect(source)
		}
	}
	s.statement(words, written, depth)
}

func (s *script) statement(words, written []string, depth int) {
	if len(words) == 0 {
		return
	}
	s.words, s.written = words, written
	startsTransaction := word.In(words[0], "BEGIN START") &&
		(len(words) <= 2 || word.In(words[1], "TRANSACTION TRAN WORK ISOLATION"))
	switch first := words[0]; {
	case first == "END" && s.inDefinition:
		if len(words) == 1 || !word.In(words[1], "IF LOOP WHILE CASE REPEAT") {
			s.inDefinition, s.defined = false, Result{}
		}
	case depth == 0 && startsTransaction:
		s.inTransaction = true
	case depth == 0 && (first == "COMMIT" || first == "END"):
		s.committed.Add(s.pending)
		s.pending, s.inTransaction = Result{}, false
	case first == "ROLLBACK" && !slices.Contains(words, "TO"):
		s.pending, s.inTransaction = Result{}, false
	case first == "USE":
		parts, _ := s.cutParts(words[1:])
		s.current.Database = parts[0]
	case first == "CREATE":
		s.create(words)
		return
	case first == "EXPLAIN" && !slices.Contains(words, "ANALYZE"), word.In(first, "GRANT REVOKE COMMENT SHOW DESCRIBE"):
		return
	}
	s.commands(words)
	s.dynamic(words, depth)
}

// commands judges each command in a statement: its own, and those in a block or a WITH clause.
func (s *script) commands(words []string) {
	start := 0
	for i := 1; i < len(words); i++ {
		if startsCommand(words, i) {
			s.command(words[start:i])
			start = i
		}
	}
	s.command(words[start:])
}

// startsCommand reports whether a command that changes data starts within a statement.
func startsCommand(words []string, at int) bool {
	if at+1 == len(words) || words[at+1] == "(" { // TRUNCATE(x, 2) rounds a number
		return false
	}
	switch verb, next := words[at], words[at+1]; verb {
	case "DROP", "ALTER":
		if words[0] == "ALTER" && word.In(words[1], "PUBLICATION EXTENSION") { // it only drops a member from a list
			return false
		}
		return word.In(next, "TABLE "+databases)
	case "INSERT":
		return next == "INTO"
	case "DELETE", "TRUNCATE", "UPDATE":
		if next == "FROM" || next == "TABLE" {
			return true
		}
		// In a MERGE they apply to the rows that match.
		return next != "SET" && words[0] != "MERGE" && words[at-1] != "ON" &&
			(word.In(words[at-1], "( ) BEGIN THEN ELSE LOOP ANALYZE TRAN TRANSACTION") || word.In(words[0], "USE IF"))
	}
	return false
}

func (s *script) command(words []string) {
	loss := lossOf(words)
	if loss == Table && s.createdHere(words[1:]) {
		loss = Rows
	}
	s.record(words, s.wipesOf(words, loss))
}

// record adds what a command does to the transaction or the definition that it is in.
func (s *script) record(words []string, result Result) {
	// MySQL commits at once all but changes to rows.
	canBeRolledBack := s.inTransaction && (s.dialect != MySQL || word.In(words[0], "DELETE UPDATE INSERT"))
	switch {
	case s.inDefinition:
		s.defined.Add(result)
	case canBeRolledBack:
		s.pending.Add(result)
	default:
		s.committed.Add(result)
	}
}

func (s *script) create(words []string) {
	s.record(words, s.creation(words))
	at := slices.Index(words[:min(len(words), 5)], "TABLE")
	if at < 0 {
		s.inDefinition = s.inDefinition || opensBody(words)
		return
	}
	isNew := !s.ignoresErrors || s.inTransaction || word.In(words[at-1], "TEMP TEMPORARY")
	if name, _ := cutName(words[at+1:]); isNew && name != "IF" { // with IF NOT EXISTS it may hold rows
		s.created[name] = true
	}
	if words[1] == "OR" && !word.In(words[at-1], "TEMP TEMPORARY") { // OR REPLACE
		s.committed.Add(s.wipesOf(words[at-1:], Table))
	}
}

// creation is what a CREATE does. With IF NOT EXISTS or OR REPLACE, the thing may be older.
func (s *script) creation(words []string) Result {
	result := Result{Loss: Rows}
	if len(words) < 3 || word.In(words[1], "TEMP TEMPORARY") || words[2] == "#" {
		return result
	}
	result.change(s.current)
	if words[2] == "IF" || s.named >= mostNamed/2 || !word.In(words[1], "DATABASE SCHEMA KEYSPACE TABLE") {
		return result
	}
	// It is named as it would be by the DROP that removes it.
	for _, wipe := range s.wipesOf(words, Table).Wipes {
		verb := effect.CreateTable
		if wipe.Target.Name == "" {
			verb = effect.CreateDatabase
		}
		result.note(Change{Verb: verb, Target: wipe.Target})
	}
	return result
}

// opensBody reports whether the statements that follow belong to what is being created.
func opensBody(words []string) bool {
	begin := slices.Index(words, "BEGIN")
	isRoutine := func(token string) bool { return word.In(token, "TRIGGER PROCEDURE PROC FUNCTION EVENT") }
	return begin > 0 && slices.ContainsFunc(words[:begin], isRoutine) && !slices.Contains(words[begin:], "END")
}

// createdHere reports whether the one table that a command names is temporary, or made by the script.
func (s *script) createdHere(words []string) bool {
	for len(words) > 0 && word.In(words[0], "TABLE FROM IF EXISTS ONLY") {
		words = words[1:]
	}
	name, rest := cutName(words)
	isTemporary := strings.HasPrefix(name, "#") || strings.HasPrefix(name, "TEMP.") || strings.HasPrefix(name,
		"PG_TEMP.")
	return (isTemporary || s.created[name]) && (len(rest) == 0 || rest[0] != ",")
}

// cutName takes a name such as public.users or [dbo].[#work].
func cutName(words []string) (name string, rest []string) {
	end := 0
	for end < len(words) && (end == 0 || word.In(words[end], ". ]") || word.In(words[end-1], ". [ #")) {
		end++
	}
	return strings.Join(words[:end], ""), words[end:]
}
