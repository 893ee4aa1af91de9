// Package call describes one tool call in terms that are the same for every agent.
package call

import "safety-net/core/support/word"

// Call is what an agent is about to do, and where.
type Call struct {
	Agent   string // as the audit log names it
	Tool    string
	Session string
	ID      string // the agent's id for this call, if it has one
	Input   string // the tool's input, as JSON
	// Unlisted marks a tool that its agent's table lacks.
	Unlisted bool

	Dir   string // where the call runs
	Root  string // the project that the agent declares, if any
	Start string // where the session started; Dir when empty

	// Unattended is set when the agent cannot ask, or says that nobody is there.
	Unattended bool
	// PromptsOff is set when the user has switched the agent's own permission
	// prompts off. Somebody may still be there, and be asked by a hook.
	PromptsOff bool
	// Masks is set when credentials can be masked in what a tool of the agent prints.
	Masks bool
	// Shell is the user's shell, for an agent that runs commands in that. It is empty for
	// one that starts bash whatever the user has chosen, or is not known not to.
	Shell string
	// WorkFolders lists the agent's own folders outside the project (plans,
	// memory, added directories), as paths or patterns with "*". It may be
	// slow, and is called only for a write that would otherwise ask.
	WorkFolders func() []string

	Scripts []Script
	Files   []File
	// Request is set for a tool that may act on a service.
	Request *Request
	// Opaque marks a tool that may change files in ways that are not listed.
	Opaque bool
	// Argument is set for a tool that its agent's table lacks. It finds the text of an input.
	Argument func(name string) string
}

// Script is code that the call runs.
type Script struct {
	Dialect Dialect
	Text    string
	// Args are set in place of Text when the tool starts a program with no shell between.
	Args []string
	// Dir is where it runs, if that is not the call's folder. It is spelled as [File.Path] is.
	Dir string
}

// Source is the script as a person would type it.
func (s Script) Source() string {
	if s.Args != nil {
		return word.Quote(s.Args...)
	}
	return s.Text
}

// Dialect is the language of a script.
type Dialect uint8

// The dialects.
const (
	Shell Dialect = iota
	PowerShell
	Cmd
	SQL
)

// File is one operation of a file tool.
type File struct {
	Action Action
	Path   string // absolute, below "~", or relative
	Dir    string // what a relative path starts from, if that is not the call's folder
	To     string // for Move
	Glob   string // for Search and List: the files below Path that it covers
	Query  *Query // for Search: what it looks for, or nil if that is not known
	Old    string // for Edit: the text that is replaced
	New    string // for Edit and Write: the text that is written
}

// Query is what a search tool looks for.
type Query struct {
	Pattern string
	// Literal is set when the pattern is no regular expression.
	Literal bool
	// NamesOnly is set when it shows names or counts, and no lines.
	NamesOnly bool
	// Before and After count the lines that it shows around a match.
	Before, After int
}

// Action is what a file tool does.
type Action uint8

// The actions.
const (
	Read       Action = iota
	List              // shows names only
	Search            // shows matching lines
	Write             // replaces the whole file
	Edit              // replaces part of it
	Delete            // removes a file
	DeleteTree        // removes a folder and all in it
	Move
	Upload // sends a file off the machine, unseen by the model
)

// Summary is the call in a line: its first script, its first path, or else its request.
func (c *Call) Summary() string {
	switch {
	case len(c.Scripts) > 0:
		return c.Scripts[0].Source()
	case len(c.Files) > 0:
		return c.Files[0].Path
	case c.Request != nil:
		return c.Tool + " " + c.Request.Text
	}
	return ""
}
