package jsonfile

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// maxBrackets bounds nesting by counting, which is far quicker than [NestsTooDeep].
const maxBrackets = 50_000

// Plain is text as plain JSON, for reading, with everything at the same offset.
// Only text with comments or trailing commas pays for a full parse.
func Plain(text string) (string, error) {
	switch {
	case strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets:
		return "", errors.New("the file has more than 50,000 lists and objects")
	case gjson.Valid(text):
		return text, nil
	}
	document, err := Parse([]byte(text))
	if err != nil {
		return "", err
	}
	return string(document.Standard()), nil
}
