// Package toolcall turns a tool's name and input into a call, from a table of
// the tools that an agent has.
package toolcall

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/call"
	"safety-net/core/word"
)

// Tool describes tools that take the same input. Its strings name fields of
// that input. A tool with neither Script, Path nor Decode touches no file.
type Tool struct {
	Names string // separated by spaces

	Script  string
	Dialect call.Dialect

	Path     string
	Action   call.Action
	Old, New string
	Glob     string

	// Decode reads an input that the fields above cannot describe.
	Decode func(input gjson.Result, c *call.Call) error
}

// Decode adds to c what the tool named c.Tool would do with input.
func Decode(tools []Tool, input gjson.Result, c *call.Call) error {
	if c.Tool == "" {
		return fmt.Errorf("the agent's payload names no tool")
	}
	for i := range tools {
		if word.In(c.Tool, tools[i].Names) {
			return tools[i].decode(input, c)
		}
	}
	Guess(input, c)
	return nil
}

func (t *Tool) decode(input gjson.Result, c *call.Call) error {
	switch {
	case t.Decode != nil:
		return t.Decode(input, c)
	case t.Script != "":
		script := input.Get(t.Script)
		if script.Type != gjson.String {
			return missing(c, t.Script)
		}
		c.Scripts = append(c.Scripts, call.Script{Dialect: t.Dialect, Text: script.Str})
	case t.Path != "":
		file := call.File{Action: t.Action, Path: input.Get(t.Path).Str, Old: text(input, t.Old), New: text(input, t.New), Glob: text(input, t.Glob)}
		if file.Path == "" && t.Action != call.List && t.Action != call.Search {
			return missing(c, t.Path)
		} else if file.Path == "" {
			file.Path = "."
		}
		c.Files = append(c.Files, file)
	}
	return nil
}

func missing(c *call.Call, field string) error {
	return fmt.Errorf("the input of %s has no text in %q", c.Tool, field)
}

// text is a field's text, or the lines of a list of texts.
func text(input gjson.Result, field string) string {
	if field == "" {
		return ""
	}
	value := input.Get(field)
	if !value.IsArray() {
		return value.Str
	}
	var lines []string
	for _, item := range value.Array() {
		lines = append(lines, item.Str)
	}
	return strings.Join(lines, "\n")
}
