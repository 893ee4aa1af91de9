package sql

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// dynamic judges the strings that a statement runs as code. Where code is put
// together from pieces, the first says what it does.
func (s *script) dynamic(words []string, depth int) {
	const maxDepth = 4
	if depth == maxDepth {
		return
	}
	generates := words[len(words)-1] == runsResult
	for i := 1; i < len(words); i++ {
		if words[i][0] != stringMark {
			continue
		}
		switch code := words[i][1:]; {
		case generates || runsText(words[:i]):
			s.run(completed(code, words[i+1:]), depth+1)
		case words[0] == "PREPARE" || (words[0] == "SET" || words[0] == "DECLARE") && ascii.At(words[1], 0) == '@':
			s.prepared = append(s.prepared, words[i])
		}
	}
	if words[0] == "EXEC" || words[0] == "EXECUTE" {
		prepared := s.prepared
		s.prepared = nil
		for i, piece := range prepared {
			s.run(completed(piece[1:], prepared[i+1:]), depth+1)
		}
	}
}

// Generated lists the wipes that a query spells out in its strings. They are the rows
// that it prints, as when a DROP is selected for each table and piped to a second client.
func Generated(text string, dialect Dialect) (statements []string) {
	var words []string
	for token := range tokens(text, dialect) {
		if len(words) > 0 || token == "SELECT" {
			words = append(words, token)
		}
	}
	for i, token := range words {
		if token[0] != stringMark {
			continue
		}
		if code := completed(token[1:], words[i+1:]); Scan(code, dialect).Loss >= Table {
			statements = append(statements, code)
		}
	}
	return statements
}

// completed stands in for what is added to a piece such as 'TRUNCATE ', and
// takes its condition from the tokens that follow.
func completed(code string, later []string) string {
	const farthest = 16
	if strings.HasSuffix(code, " ") {
		code += word.Name
	}
	for _, token := range later[:min(len(later), farthest)] {
		if token[0] == stringMark && strings.HasPrefix(strings.ToUpper(strings.TrimSpace(token[1:])), "WHERE") {
			return code + " " + token[1:]
		}
	}
	return code
}

// runsText reports whether a string that follows these words is run as code.
func runsText(before []string) bool {
	const farthest = 3
	for i := len(before) - 1; i >= max(0, len(before)-farthest); i-- {
		if !word.In(before[i], "( N FORMAT") {
			return word.In(before[i], "DO EXECUTE EXEC IMMEDIATE SP_EXECUTESQL SP_MSFOREACHTABLE")
		}
	}
	return false
}
