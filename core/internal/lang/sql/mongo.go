package sql

import "safety-net/core/support/word"

// ScanMongo returns the greatest loss in code for MongoDB's shell.
func ScanMongo(code string) Loss {
	loss := None
	var last [4]string // the tokens before this one, the latest first
	for token := range tokens(code, javaScript) {
		switch {
		case last[0] == "DROPDATABASE" && (token == "(" || token == ":"):
			return Database
		case token == "(" && last[0] == "DROP" && last[1] == ".",
			token == ")" && last[0] == "(" && changesMany(last[2], last[1]),
			token == "}" && last[0] == "{" && last[1] == "(" && changesMany(last[3], last[2]):
			loss = Table
		}
		last = [4]string{token, last[0], last[1], last[2]}
	}
	return loss
}

// changesMany reports whether a method applies to every document that its filter lets through.
func changesMany(dot, method string) bool {
	return dot == "." && word.In(method, "DELETEMANY REMOVE UPDATEMANY")
}
