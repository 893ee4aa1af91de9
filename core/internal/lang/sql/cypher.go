package sql

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// ScanCypher is [Scan] for Neo4j. A statement wipes data when it deletes what it
// matched without a condition or a property.
func ScanCypher(text string) Result {
	var result Result
	for source := range strings.SplitSeq(text, ";") {
		written := strings.Fields(source)
		statement := strings.ToUpper(strings.Join(written, " "))
		pattern, _, deletes := strings.Cut(statement, " DELETE ")
		if slices.ContainsFunc(strings.Fields(statement), isCypherWrite) {
			result.change(effect.Target{})
		}
		switch {
		case strings.HasPrefix(statement, "DROP DATABASE "):
			result.add(Database, effect.Target{Database: strings.Trim(written[2], "`")})
		case strings.HasPrefix(statement, "CREATE OR REPLACE DATABASE "):
			result.add(Database, effect.Target{Database: strings.Trim(written[4], "`")})
		case deletes && strings.HasPrefix(pattern, "MATCH"):
			pattern, _, _ = strings.Cut(pattern, " CALL ") // A subquery's braces are no properties.
			if !strings.Contains(pattern, "{") && !strings.Contains(pattern, " WHERE ") {
				result.add(Table, effect.Target{})
			}
		}
	}
	return result
}

func isCypherWrite(token string) bool { return word.In(token, "CREATE MERGE SET DELETE REMOVE") }
