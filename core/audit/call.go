package audit

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/redact"
	"safety-net/core/support/word"
)

// The names of the dialects and the file actions, by their numbers.
var (
	dialects = []string{call.Shell: "shell", call.PowerShell: "powershell", call.Cmd: "cmd", call.SQL: "sql"}
	actions  = []string{
		call.Read: "read", call.List: "list", call.Search: "search", call.Write: "write", call.Edit: "edit",
		call.Delete: "delete", call.DeleteTree: "delete-tree", call.Move: "move",
	}
)

// isMCP reports whether a call goes to an MCP server. Agents name such tools in different
// ways, such as mcp__db__query, db-query and MCP:query, but always in more than one part.
func isMCP(c *call.Call) bool { return c.Unlisted && strings.ContainsAny(c.Tool, "_-:") }

// maxPathBytes is the most that one record holds of paths.
const maxPathBytes = 100_000

// File is what a file tool does to one path.
type File struct {
	Action string `json:"action"`
	Path   string `json:"path"`
	// To is where a move takes it.
	To string `json:"to,omitempty"`
}

func (f File) String() string {
	if f.To != "" {
		return f.Action + " " + f.Path + " -> " + f.To
	}
	return f.Action + " " + f.Path
}

// listFiles records a call's paths, unless its one path is the record's Command already.
func (r *Record) listFiles(c *call.Call) {
	if len(c.Scripts) == 0 && len(c.Files) == 1 && c.Files[0].To == "" {
		return
	}
	room := maxPathBytes
	for _, file := range c.Files {
		room -= len(file.Path) + len(file.To) + 1
		if room < 0 {
			r.Truncated = true
			return
		}
		r.Files = append(r.Files, File{actions[file.Action], redact.Text(file.Path), redact.Text(file.To)})
	}
}

// Subject is the whole call as people are shown it: its command, and a line for each of its files.
func (r Record) Subject() string {
	var lines []string
	if len(r.Files) == 0 || slices.Contains(dialects, r.Kind) {
		lines = append(lines, r.Command)
	}
	for _, file := range r.Files {
		lines = append(lines, file.String())
	}
	return strings.Join(lines, "\n")
}

// Headline is the least of a call that tells why it was stopped. That is its stopped
// part, unless a pipe feeds that: "sh" says nothing without the download before it.
func (r Record) Headline() string {
	part := cmp.Or(r.Segment, r.Command)
	for rest := r.Command; part != r.Command; {
		before, after, _ := strings.Cut(rest, "|")
		if before == rest {
			break
		}
		isPipe := !strings.HasPrefix(after, "|")
		rest = strings.TrimLeft(after, "|& \t\r\n\\")
		if isPipe && (strings.HasPrefix(rest, part) || strings.HasSuffix(firstCommand(rest), " "+part)) {
			return r.Command
		}
	}
	return part
}

// firstCommand is shell text up to its first operator.
func firstCommand(text string) string {
	if end := strings.IndexAny(text, ";&|\n"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimSpace(text)
}

// Call is the call that the record is about, as far as the log keeps it. It is
// false when too little is kept.
func (r *Record) Call() (call.Call, bool) {
	c := call.Call{Agent: r.Agent, Tool: r.Tool, Dir: r.Dir, Root: r.Project, Shell: r.Shell}
	kind, files := r.Kind, r.Files
	if r.Format == 0 {
		kind = kindOfTool(strings.ToLower(r.Tool))
	}
	if dialect := slices.Index(dialects, kind); dialect >= 0 {
		text := strings.ReplaceAll(r.Command, redact.Mask, "redacted")
		c.Scripts = []call.Script{{Dialect: call.Dialect(dialect), Text: text}}
	} else if len(files) == 0 {
		files = []File{{Action: kind, Path: r.Command}}
	}
	for _, file := range files {
		action := slices.Index(actions, file.Action)
		if action >= 0 && (call.Action(action) != call.Move || file.To != "") {
			c.Files = append(c.Files, call.File{Action: call.Action(action), Path: file.Path, To: file.To})
		}
	}
	return c, c.Summary() != "" && r.Dir != "" && !r.Truncated
}

// kindOfTool guesses the Kind of a record by cc-safety-net, which names only the tool.
func kindOfTool(tool string) string {
	switch {
	case word.In(tool, "powershell read write edit"):
		return tool
	case tool == "", word.In(tool, "bash exec terminal"):
		return "shell"
	case strings.Contains(tool, "shell"), strings.Contains(tool, "command"):
		return "shell"
	}
	return ""
}
