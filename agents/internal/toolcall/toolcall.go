// Package toolcall turns a tool's name and input into a call, from a table of
// the tools that an agent has.
package toolcall

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/support/word"
)

// Tool describes tools that take the same input. Its strings name fields of
// that input; where several are named, the first that is there counts. A tool
// with neither Script, Typed, Path, Patch nor Decode touches no file.
type Tool struct {
	Names string // separated by spaces

	Script  string
	Typed   string // text sent to a running program, which may be a shell
	Dir     string // where the script runs, if not in the call's folder
	Dialect call.Dialect
	// Shell finds the dialect, where that depends on the machine.
	Shell func(*host.Host) call.Dialect

	Path     string // one path or a list
	Action   call.Action
	Old, New string
	Glob     string
	// ListsByDefault marks a search that shows only files' names unless it is asked for lines.
	ListsByDefault bool

	// Patch marks a tool whose input may hold a patch, in any field.
	Patch bool

	// Decode reads an input that the fields above cannot describe.
	Decode func(input gjson.Result, c *call.Call) error
}

// SystemShell is the shell of an agent that always uses PowerShell on Windows.
func SystemShell(h *host.Host) call.Dialect {
	if h.Windows {
		return call.PowerShell
	}
	return call.Shell
}

// UserShell is the shell of an agent that follows $SHELL.
func UserShell(h *host.Host) call.Dialect {
	switch name := strings.ToLower(path.Base(h.Path(h.Getenv("SHELL")))); {
	case name == ".":
		return SystemShell(h)
	case word.In(strings.TrimSuffix(name, ".exe"), "pwsh powershell"):
		return call.PowerShell
	}
	return call.Shell
}

// Decode adds to c what the tool named c.Tool would do with input.
func Decode(h *host.Host, tools []Tool, input gjson.Result, c *call.Call) error {
	if c.Tool == "" {
		return errors.New("the agent's payload names no tool")
	}
	c.Input = input.Raw
	for i := range tools {
		if word.In(c.Tool, tools[i].Names) {
			return tools[i].decode(h, input, c)
		}
	}
	Guess(input, c)
	return nil
}

func (t *Tool) decode(h *host.Host, input gjson.Result, c *call.Call) error {
	if t.Patch {
		c.Files = patchesIn(input)
		if len(c.Files) > 0 && !First(input, t.Path).Exists() {
			return nil
		}
		if t.Path == "" {
			return fmt.Errorf("the input of %s holds no patch that names a file", c.Tool)
		}
	}
	switch {
	case t.Decode != nil:
		return t.Decode(input, c)
	case t.Script != "" || t.Typed != "":
		return t.script(h, input, c)
	case t.Path != "":
		return t.files(input, c)
	}
	return nil
}

func (t *Tool) script(h *host.Host, input gjson.Result, c *call.Call) error {
	text := First(input, cmp.Or(t.Script, t.Typed))
	if text.Type != gjson.String && t.Typed != "" {
		return nil
	} else if text.Type != gjson.String {
		return missing(c, t.Script)
	}
	MoveTo(h, c, First(input, t.Dir).Str)
	script := call.Script{Dialect: t.Dialect, Text: text.Str}
	if t.Shell != nil {
		script.Dialect = t.Shell(h)
	}
	c.Scripts = append(c.Scripts, script)
	return nil
}

// MoveTo runs the call in a folder that the model chose, which never decides
// what the project is.
func MoveTo(h *host.Host, c *call.Call, dir string) {
	if dir != "" {
		c.Start = cmp.Or(c.Start, c.Dir)
		c.Dir = h.Abs(h.Path(c.Dir), dir)
	}
}

func (t *Tool) files(input gjson.Result, c *call.Call) error {
	names, globs := texts(input, t.Path), texts(input, t.Glob)
	if len(names) == 0 && t.Action != call.List && t.Action != call.Search {
		return missing(c, t.Path)
	} else if len(names) == 0 {
		names = []string{"."}
	}
	if len(globs) == 0 {
		globs = []string{""}
	}
	if len(names)*len(globs) > maxFiles {
		return fmt.Errorf("the input of %s names more than %d files", c.Tool, maxFiles)
	}
	file := call.File{Action: t.Action, New: word.Output}
	if t.Action != call.Write || len(input.Raw) <= maxWritten {
		file.Old, file.New = strings.Join(texts(input, t.Old), "\n"), strings.Join(texts(input, t.New), "\n")
	}
	if t.Action == call.Search {
		file.Query = QueryOf(input, t.ListsByDefault)
	}
	for _, file.Path = range names {
		for _, file.Glob = range globs {
			c.Files = append(c.Files, file)
		}
	}
	return nil
}

const (
	maxFiles = 100_000
	// The text of a whole file counts only in an agent's settings, where unknown
	// text asks. Past this size it is not worth decoding.
	maxWritten = 256 << 10
)

func missing(c *call.Call, fields string) error {
	field, _, _ := strings.Cut(fields, " ")
	return fmt.Errorf("the input of %s has no text in %q", c.Tool, field)
}

// First is the first of the space-separated fields that holds something, or
// else one that holds empty text.
func First(object gjson.Result, fields string) (blank gjson.Result) {
	for field := range strings.FieldsSeq(fields) {
		if value := object.Get(field); value.Type == gjson.String && value.Str == "" {
			blank = value
		} else if value.Type != gjson.Null {
			return value
		}
	}
	return blank
}

// texts is a field's text, or each text in its list.
func texts(input gjson.Result, fields string) []string {
	var found []string
	for _, item := range First(input, fields).Array() {
		if item.Str != "" {
			found = append(found, item.Str)
		}
	}
	return found
}
