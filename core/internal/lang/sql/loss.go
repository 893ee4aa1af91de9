package sql

import (
	"slices"

	"safety-net/core/support/word"
)

// databases are the things that hold many tables.
const databases = "DATABASE SCHEMA KEYSPACE OWNED TABLESPACE"

// lossOf judges one command.
func lossOf(words []string) Loss {
	if len(words) < 2 {
		return None
	}
	whole := false
	switch verb, object := words[0], words[1]; verb {
	case "DROP":
		if word.In(object, databases) || object == "USER" && words[len(words)-1] == "CASCADE" {
			return Database
		}
		whole = object == "TABLE"
	case "TRUNCATE":
		if word.In(object, "DATABASE ALL") {
			return Database
		}
		whole = object != "-" // as in the program truncate -s 0
	case "DELETE":
		whole = !limited(words)
	case "UPDATE":
		whole = slices.Contains(words, "SET") && !limited(words)
	case "ALTER":
		whole = object == "TABLE" && altersData(words)
	case "RESTORE":
		if slices.Contains(words, "REPLACE") {
			return Database
		}
	case "INSERT":
		whole = object == "OVERWRITE" && !slices.Contains(words, "PARTITION")
	case "COPY":
		if object == "(" || slices.Contains(words, "TO") { // It only exports.
			return None
		}
	case "REPLACE", "MERGE", "VACUUM", "UPSERT", "LOAD", "RENAME":
	default:
		return None
	}
	if whole {
		return Table
	}
	return Rows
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
		case token == "LIMIT" || token == "TOP" || token == "JOIN" || i > 2 && !word.Known(token):
			return true
		case token == "WHERE":
			return !alwaysTrue(words[i+1:])
		}
	}
	return false
}

// alwaysTrue reports whether a condition is "1 = 1" or the like, or has one beside an OR.
func alwaysTrue(condition []string) bool {
	var part []string
	depth := 0
	for _, token := range condition {
		switch token {
		case "(":
			depth++
		case ")":
			if depth--; depth < 0 {
				return isTautology(part)
			}
		case "RETURNING", "ORDER", "OR":
			switch {
			case depth > 0:
				part = append(part, token)
			case isTautology(part):
				return true
			case token != "OR":
				return false
			default:
				part = part[:0]
			}
		default:
			part = append(part, token)
		}
	}
	return isTautology(part)
}

// isTautology reports whether each of the tests that ANDs join compares a thing with itself.
func isTautology(words []string) bool {
	for {
		test := words
		and := slices.Index(words, "AND")
		if and >= 0 {
			test, words = words[:and], words[and+1:]
		}
		holds := len(test) == 2 && test[0] == "NOT" && test[1] == "FALSE" ||
			len(test) == 1 && (test[0] == "TRUE" || test[0] == "1") ||
			len(test) == 3 && test[1] == "=" && test[0] == test[2] && test[0] != "?" && word.Known(test[0])
		if !holds || and < 0 {
			return holds
		}
	}
}

// altersData reports whether an ALTER TABLE drops a column or a partition, or
// deletes every row as ClickHouse can.
func altersData(words []string) bool {
	const holdNoRows = "CONSTRAINT INDEX KEY DEFAULT NOT PRIMARY FOREIGN CHECK IDENTITY EXPRESSION PROJECTION"
	const lookAhead = 16
	for i := 1; i+1 < len(words); i++ {
		switch token := words[i]; {
		case token == "DROP" && !word.In(words[i+1], holdNoRows), token == "TRUNCATE":
			return true
		case token == "DELETE" && words[i+1] == "WHERE" && alwaysTrue(words[i+2:min(i+lookAhead, len(words))]):
			return true
		}
	}
	return false
}
