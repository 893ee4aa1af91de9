package sql

import "strings"

// ScanCypher is [Scan] for Neo4j. A statement wipes data when it deletes what it
// matched without a condition or a property.
func ScanCypher(text string) Loss {
	loss := None
	for statement := range strings.SplitSeq(strings.ToUpper(text), ";") {
		statement = strings.Join(strings.Fields(statement), " ")
		pattern, _, deletes := strings.Cut(statement, " DELETE ")
		switch {
		case strings.HasPrefix(statement, "DROP DATABASE "), strings.HasPrefix(statement, "CREATE OR REPLACE DATABASE "):
			return Database
		case deletes && strings.HasPrefix(pattern, "MATCH"):
			pattern, _, _ = strings.Cut(pattern, " CALL ") // a subquery's braces are no properties
			if !strings.Contains(pattern, "{") && !strings.Contains(pattern, " WHERE ") {
				loss = Table
			}
		}
	}
	return loss
}
