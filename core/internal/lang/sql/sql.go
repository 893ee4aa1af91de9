// Package sql finds the statements that wipe data. It reads tokens, so that
// text in a string, a comment or a name is never taken for a statement.
package sql

import (
	"slices"
	"strings"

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

// Scan returns the greatest loss among the statements in text.
func Scan(text string, dialect Dialect) Loss {
	s := script{dialect: dialect, created: map[string]bool{}}
	s.run(text, 0)
	return max(s.committed, s.pending, s.defined)
}

// script is what the statements so far have done.
type script struct {
	dialect            Dialect
	committed, pending Loss
	inTransaction      bool
	defined            Loss // by the body of a trigger or a procedure, which runs only later
	inDefinition       bool
	created            map[string]bool // tables that hold nothing from before
	prepared           []string        // text in variables, which an EXECUTE may run
}

func (s *script) run(text string, depth int) {
	var words []string
	for token := range tokens(text, s.dialect) {
		// SQL Server needs no semicolon, only GO.
		ends := token == ";" || token == "GO"
		if !ends {
			words = append(words, token)
		}
		if ends || token == runsResult {
			s.statement(words, depth)
			words = words[:0]
		}
	}
	s.statement(words, depth)
}

func (s *script) statement(words []string, depth int) {
	if len(words) == 0 {
		return
	}
	switch first := words[0]; {
	case first == "END" && s.inDefinition:
		if len(words) == 1 || !word.In(words[1], "IF LOOP WHILE CASE REPEAT") {
			s.inDefinition, s.defined = false, None
		}
	case depth == 0 && (first == "BEGIN" || first == "START") && (len(words) <= 2 || word.In(words[1], "TRANSACTION TRAN WORK ISOLATION")):
		s.inTransaction = true
	case depth == 0 && (first == "COMMIT" || first == "END"):
		s.committed, s.pending, s.inTransaction = max(s.committed, s.pending), None, false
	case first == "ROLLBACK" && !slices.Contains(words, "TO"):
		s.pending, s.inTransaction = None, false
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
			(word.In(words[at-1], "( ) BEGIN THEN ELSE LOOP ANALYZE TRAN TRANSACTION") || words[0] == "USE" || words[0] == "IF")
	}
	return false
}

func (s *script) command(words []string) {
	loss := lossOf(words)
	if loss == Table && s.createdHere(words[1:]) {
		loss = Rows
	}
	switch {
	case s.inDefinition:
		s.defined = max(s.defined, loss)
	case s.inTransaction && (s.dialect != MySQL || words[0] == "DELETE" || words[0] == "UPDATE"): // MySQL commits all else
		s.pending = max(s.pending, loss)
	default:
		s.committed = max(s.committed, loss)
	}
}

func (s *script) create(words []string) {
	s.committed = max(s.committed, Rows)
	at := slices.Index(words[:min(len(words), 5)], "TABLE")
	if at < 0 {
		s.inDefinition = s.inDefinition || opensBody(words)
		return
	}
	if name, _ := cutName(words[at+1:]); name != "IF" { // with IF NOT EXISTS it may hold rows
		s.created[name] = true
	}
	if words[1] == "OR" && !word.In(words[at-1], "TEMP TEMPORARY") { // OR REPLACE
		s.committed = max(s.committed, Table)
	}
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
	isTemporary := strings.HasPrefix(name, "#") || strings.HasPrefix(name, "TEMP.") || strings.HasPrefix(name, "PG_TEMP.")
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
