package jsonfile

import "strings"

const maxNesting = 1000

// NestsTooDeep reports whether text goes past 1,000 levels. It guards the stack
// of a parser, whose overflow cannot be recovered from.
func NestsTooDeep(text string) bool {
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
		case strings.HasPrefix(text[i:], "//"): // a comment may hold a lone quote
			i += lengthUpTo(text[i:], "\n")
		case strings.HasPrefix(text[i:], "/*"):
			i += lengthUpTo(text[i+2:], "*/") + 3
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxNesting
}

func lengthUpTo(text, end string) int {
	before, _, _ := strings.Cut(text, end)
	return len(before)
}
