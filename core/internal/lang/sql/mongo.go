package sql

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

const mongoWrites = "INSERT INSERTONE INSERTMANY UPDATE UPDATEONE UPDATEMANY REPLACEONE DELETEONE DELETEMANY REMOVE " +
	"FINDANDMODIFY FINDONEANDUPDATE FINDONEANDREPLACE FINDONEANDDELETE BULKWRITE CREATEINDEX DROPINDEX DROPINDEXES " +
	"RENAMECOLLECTION DROP"

// ScanMongo is [Scan] for code in MongoDB's shell.
func ScanMongo(code string) Result {
	var result Result
	var last, written [8]string // the tokens before this one, the latest first
	database := ""
	// receiver names what the method at this index is called on.
	receiver := func(method int) string {
		switch owner := method + 2; {
		case last[owner] != ")":
			return written[owner]
		case last[owner+2] == "(" && strings.HasPrefix(last[owner+1], string(stringMark)):
			return last[owner+1][1:] // as in getCollection("users")
		}
		return word.Given
	}
	for token, source := range tokens(code, javaScript) {
		if token == "(" && last[1] == "." && word.In(last[0], mongoWrites) {
			result.note(Change{Verb: effect.ChangeData, Target: effect.Target{Database: database}})
		}
		switch {
		case last[0] == "USE" && token != "(":
			database = source
		case token == "(" && word.In(last[0], "USE GETSIBLINGDB GETDB CONNECT"):
			database = word.Given // Which database later code means depends on its variables.
		case last[0] == "DROPDATABASE" && token == "(" && last[2] == ")":
			result.add(Database, effect.Target{Database: receiver(0)})
		case last[0] == "DROPDATABASE" && (token == "(" || token == ":"):
			result.add(Database, effect.Target{Database: database})
		case token == "(" && last[0] == "DROP" && last[1] == ".":
			result.add(Table, effect.Target{Database: database, Name: receiver(0)})
		case token == ")" && last[0] == "(" && changesMany(last[2], last[1]):
			result.add(Table, effect.Target{Database: database, Name: receiver(1)})
		case token == "}" && last[0] == "{" && last[1] == "(" && changesMany(last[3], last[2]):
			result.add(Table, effect.Target{Database: database, Name: receiver(2)})
		}
		copy(last[1:], last[:])
		copy(written[1:], written[:])
		last[0], written[0] = token, source
	}
	return result
}

// changesMany reports whether a method applies to every document that its filter lets through.
func changesMany(dot, method string) bool {
	return dot == "." && word.In(method, "DELETEMANY REMOVE UPDATEMANY")
}
