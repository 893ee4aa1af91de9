package sql

import "strings"

// Erases reports whether statements delete or overwrite any data, however little,
// as opposed to only reading it or adding to it.
func Erases(text string, dialect Dialect) bool {
	previous := ""
	for token := range tokens(text, dialect) {
		token = strings.ToUpper(token)
		switch {
		case previous == "DELETE" && token == "FROM", previous == "REPLACE" && token == "INTO":
			return true
		case previous == "DROP" && (token == "TABLE" || token == "COLUMN"):
			return true
		case token == "UPDATE" && (previous == "" || previous == ";" || previous == ")" || previous == "DO"):
			return true
		}
		previous = token
	}
	return false
}
