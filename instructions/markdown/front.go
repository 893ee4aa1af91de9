package markdown

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Front is the YAML between two lines of dashes at the top of a file.
type Front struct {
	Lines  int   // how many it takes up, with the dashes
	Err    error // with one, it has no fields
	fields map[string]any
}

const maxFront = 64 << 10

func parseFront(lines []string) Front {
	isFence := func(line string) bool { return strings.TrimRight(line, " \t\r\n") == "---" }
	if len(lines) == 0 || !isFence(lines[0]) {
		return Front{}
	}
	for end := 1; end < len(lines); end++ {
		if isFence(lines[end]) {
			fields, err := decode(lines[1:end])
			return Front{Lines: end + 1, Err: err, fields: fields}
		}
	}
	return Front{}
}

func decode(lines []string) (map[string]any, error) {
	// The first line stands for the dashes, so that errors count lines as the file does.
	source := "\n" + strings.Join(lines, "")
	if len(source) > maxFront {
		return nil, errors.New("it is over 64 KiB")
	}
	var fields map[string]any
	err := yaml.Unmarshal([]byte(source), &fields)
	if err == nil {
		return fields, nil
	}
	var retried map[string]any
	if yaml.Unmarshal([]byte(quoteValues(lines)), &retried) == nil {
		return retried, nil
	}
	return nil, errors.New(strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
}

// quoteValues gives invalid YAML the second chance that Claude Code gives it,
// so that `paths: **/*.ts` and `description: Use when: ...` work.
func quoteValues(lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		key, value, _ := strings.Cut(line, ": ")
		value = strings.TrimSpace(value)
		special := strings.ContainsAny(value, "{}[]*&#!|>%@`") || strings.Contains(value, ": ")
		if special && !strings.ContainsAny(key, " \t") && !strings.ContainsAny(value[:1], `"'`) {
			line = key + ": " + strconv.Quote(value) + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

// Text is a field's value, or "".
func (f Front) Text(key string) string {
	if f.fields[key] == nil {
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(f.fields[key]))
}

// List is a field that is written as a list, or as values between commas.
func (f Front) List(key string) []string {
	items, isList := f.fields[key].([]any)
	if !isList {
		items = []any{f.fields[key]}
	}
	var values []string
	for _, item := range items {
		text, _ := item.(string)
		braces := 0
		for _, value := range strings.FieldsFunc(text, func(c rune) bool {
			braces += strings.Count(string(c), "{") - strings.Count(string(c), "}")
			return c == ',' && braces == 0
		}) {
			if trimmed := strings.TrimSpace(value); trimmed != "" {
				values = append(values, trimmed)
			}
		}
	}
	return values
}
