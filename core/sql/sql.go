// Package sql finds the statements that wipe data. It reads tokens, so that
// text in a string, a comment or a name is never taken for a statement.
package sql

import (
	"slices"
	"strings"

	"safety-net/core/word"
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
	Standard Dialect = iota // PostgreSQL, SQLite, SQL Server
	MySQL                   // also ClickHouse: backslashes escape, and # starts a comment
	JavaScript
)

// Scan returns the greatest loss among the statements in text.
func Scan(text string, dialect Dialect) Loss {
	s := script{created: map[string]bool{}}
	s.run(text, dialect, 0)
	return max(s.committed, s.pending)
}

type script struct {
	committed, pending Loss
	inTransaction      bool
	created            map[string]bool // tables that hold nothing from before
}

func (s *script) run(text string, dialect Dialect, depth int) {
	var statement []string
	for token := range tokens(text+"\n;", dialect) {
		// SQL Server needs no semicolon, only GO.
		if token != ";" && token != "GO" {
			statement = append(statement, token)
			continue
		}
		if len(statement) > 0 {
			s.statement(statement, dialect, depth)
		}
		statement = statement[:0]
	}
}

func (s *script) statement(words []string, dialect Dialect, depth int) {
	const maxDepth = 4
	switch first := words[0]; {
	case depth == 0 && word.In(first, "BEGIN START") && len(words) <= 2:
		s.inTransaction = true
	case word.In(first, "COMMIT END") && depth == 0:
		s.committed, s.pending, s.inTransaction = max(s.committed, s.pending), None, false
	case first == "ROLLBACK" && !slices.Contains(words, "TO"):
		s.pending, s.inTransaction = None, false
	case first == "CREATE":
		s.create(words)
	case first == "EXPLAIN" && !slices.Contains(words, "ANALYZE"):
	case word.In(first, "GRANT REVOKE COMMENT SHOW DESCRIBE"):
	default:
		for i, token := range words {
			if i > 0 && token[0] == stringMark && word.In(words[i-1], "DO EXECUTE EXEC IMMEDIATE") && depth < maxDepth {
				s.run(token[1:], dialect, depth+1)
			}
			if i == 0 || word.In(words[i-1], "( ) BEGIN THEN ELSE LOOP ANALYZE") || first == "USE" || first == "IF" {
				s.note(s.lossOf(words[i:]), dialect, token)
			}
		}
	}
}

func (s *script) note(loss Loss, dialect Dialect, verb string) {
	// MySQL commits whatever is not a change to rows.
	if s.inTransaction && (dialect != MySQL || verb == "DELETE" || verb == "UPDATE") {
		s.pending = max(s.pending, loss)
	} else {
		s.committed = max(s.committed, loss)
	}
}

func (s *script) create(words []string) {
	at := slices.Index(words[:min(len(words), 5)], "TABLE")
	if at >= 0 && at+1 < len(words) && words[at+1] != "IF" {
		s.created[words[at+1]] = true
	}
	if at >= 0 && words[1] == "OR" && !word.In(words[at-1], "TEMP TEMPORARY") { // OR REPLACE
		s.committed = max(s.committed, Table)
	}
	s.committed = max(s.committed, Rows)
}

// lossOf judges the statement that starts words.
func (s *script) lossOf(words []string) Loss {
	if len(words) < 2 {
		return None
	}
	verb, object := words[0], words[1]
	whole := false
	switch verb {
	case "DROP":
		if word.In(object, "DATABASE SCHEMA KEYSPACE OWNED TABLESPACE") {
			return Database
		}
		whole = object == "TABLE"
	case "TRUNCATE":
		if word.In(object, "DATABASE ALL") {
			return Database
		}
		whole = object != "(" // TRUNCATE(x, 2) rounds a number
	case "DELETE", "UPDATE":
		whole = object != "(" && !limited(words)
	case "ALTER":
		whole = object == "TABLE" && altersData(words)
	case "INSERT", "REPLACE", "MERGE", "COPY", "VACUUM":
	default:
		return None
	}
	if whole && !s.createdHere(words[1:]) {
		return Table
	}
	return Rows
}

func (s *script) createdHere(words []string) bool {
	for i, token := range words {
		if !word.In(token, "TABLE FROM IF EXISTS ONLY") {
			return s.created[token] && (i+1 == len(words) || words[i+1] != ",")
		}
	}
	return false
}

// limited reports whether a DELETE or UPDATE has a condition that can be false.
func limited(words []string) bool {
	depth := 0
	for i, token := range words {
		switch {
		case token == "(":
			depth++
		case token == ")":
			if depth--; depth < 0 {
				return false
			}
		case depth > 0:
		case word.In(token, "LIMIT TOP JOIN") || !word.Known(token) && i > 2:
			return true
		case token == "WHERE":
			return !alwaysTrue(words[i+1:])
		}
	}
	return false
}

func alwaysTrue(condition []string) bool {
	if end := slices.IndexFunc(condition, func(token string) bool { return word.In(token, "RETURNING ORDER )") }); end >= 0 && !slices.Contains(condition[:end], "(") {
		condition = condition[:end]
	}
	for len(condition) > 0 {
		length := slices.Index(condition, "OR")
		if length < 0 {
			length = len(condition)
		}
		if part := condition[:length]; length == 1 && word.In(part[0], "TRUE 1") || length == 3 && part[1] == "=" && part[0] == part[2] {
			return true
		}
		condition = condition[min(length+1, len(condition)):]
	}
	return false
}

func altersData(words []string) bool {
	for i, token := range words[:len(words)-1] {
		harmless := word.In(words[i+1], "CONSTRAINT INDEX KEY DEFAULT NOT PRIMARY FOREIGN CHECK IDENTITY EXPRESSION PROJECTION")
		if token == "DROP" && !harmless || token == "TRUNCATE" || token == "DELETE" && words[i-1] != "ON" && !limited(words[i:]) {
			return true
		}
	}
	return false
}

// ScanMongo returns the greatest loss in code for MongoDB's shell.
func ScanMongo(code string) Loss {
	words, loss := slices.Collect(tokens(code, JavaScript)), None
	for i, token := range words {
		call := strings.Join(words[i+1:min(i+4, len(words))], "")
		switch {
		case token == "DROPDATABASE" && (strings.HasPrefix(call, "(") || strings.HasPrefix(call, ":")):
			return Database
		case i == 0 || words[i-1] != ".":
		case token == "DROP" && strings.HasPrefix(call, "("),
			word.In(token, "DELETEMANY REMOVE UPDATEMANY") && (call == "({}" || strings.HasPrefix(call, "()")):
			loss = Table
		}
	}
	return loss
}
