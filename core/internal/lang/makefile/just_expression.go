package makefile

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// justTokens cuts a line into names, quoted text and marks.
func justTokens(line string) (tokens []string) {
	for line = strings.TrimSpace(line); line != "" && line[0] != '#'; {
		n := 1
		switch c := line[0]; {
		case c == '"' || c == '\'' || c == '`':
			_, after, _ := strings.Cut(line[1:], line[:1])
			n = len(line) - len(after)
		case ascii.InName(c):
			for ascii.InName(ascii.At(line, n)) || ascii.At(line, n) == '-' {
				n++
			}
		case strings.HasPrefix(line, ":="):
			n = 2
		}
		tokens, line = append(tokens, line[:n]), strings.TrimSpace(line[n:])
	}
	return tokens
}

// justValue rewrites an expression of strings, variables, commands and the functions that name a folder.
func justValue(tokens []string) string {
	const longest = 256
	if len(tokens) > longest {
		return word.Output
	}
	var out strings.Builder
	for len(tokens) > 0 {
		token := tokens[0]
		tokens = tokens[1:]
		switch {
		case token == "+":
		case token == "/":
			out.WriteByte('/')
		case token[0] == '"' || token[0] == '\'':
			out.WriteString(unquoted(token))
		case token[0] == '`':
			out.WriteString("$(shell " + unquoted(token) + ")")
		case token == "if" || !ascii.InName(token[0]):
			return word.Output
		case len(tokens) > 0 && tokens[0] == "(":
			var args []string
			args, tokens = cutJustArguments(tokens[1:])
			out.WriteString(justFunction(token, args))
		default:
			out.WriteString("$(" + token + ")")
		}
	}
	return out.String()
}

// cutJustArguments takes the arguments of a call, and its closing bracket.
func cutJustArguments(tokens []string) (args, rest []string) {
	start, depth := 0, 0
	for i, token := range tokens {
		switch {
		case token == "(":
			depth++
		case token == ")" && depth > 0:
			depth--
		case token == ")":
			return append(args, justValue(tokens[start:i])), tokens[i+1:]
		case token == "," && depth == 0:
			args, start = append(args, justValue(tokens[start:i])), i+1
		}
	}
	return nil, nil
}

func justFunction(name string, args []string) string {
	switch {
	case word.In(name, "justfile_directory justfile_dir source_directory"):
		return "$(CURDIR)"
	case word.In(name, "home_directory home_dir"):
		return "$(HOME)"
	case word.In(name, "env env_var") && len(args) == 1:
		return "$(" + args[0] + ")"
	case word.In(name, "env env_var_or_default") && len(args) == 2:
		return "$(or $(" + args[0] + ")," + args[1] + ")"
	}
	return word.Output
}

func unquoted(token string) string { return escaped(strings.Trim(token, token[:1])) }

func escaped(text string) string { return strings.ReplaceAll(text, "$", "$$") }
