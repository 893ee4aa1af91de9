package agent

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

const maxNesting = 1000

// ParseObject reads JSON from an agent.
func ParseObject(text string) (gjson.Result, error) {
	switch object := gjson.Parse(text); {
	case nestsTooDeep(text):
		return gjson.Result{}, errors.New("the agent's payload nests more than 1,000 levels deep")
	case !object.IsObject() || !gjson.Valid(text):
		return gjson.Result{}, errors.New("the agent's payload is not a complete JSON object")
	default:
		return object, nil
	}
}

// nestsTooDeep guards the stack, whose overflow cannot be recovered from.
func nestsTooDeep(text string) bool {
	if strings.Count(text, "{")+strings.Count(text, "[") <= maxNesting { // many times faster than the walk
		return false
	}
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= maxNesting; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxNesting
}
