package agent

import (
	"strings"

	"safety-net/core/host"
	"safety-net/core/support/word"
)

const (
	// TimeoutSeconds is how long an agent is told to wait for the hook.
	TimeoutSeconds = 30
	// Marker is in every file that an installation owns outright.
	Marker = "Managed by safety-net"
	// EntryVariable is set by a checked-in entry, whose command line may be the same as the user's own.
	EntryVariable = "CC_SAFETY_NET_ENTRY"
)

// Site is where an installation goes.
type Site struct {
	Host    *host.Host
	Project string // may be empty
	// Hook takes every event. Full does too, and has something to say at the start of a session.
	Hook, Full Program
	// Portable asks for entries that work on every system, as a plugin's must.
	Portable bool
	// CheckedIn asks for entries that a project can commit. Each must start its program through a shell.
	CheckedIn bool
}

// Program is one of ours, in each spelling that an agent may need.
type Program struct{ Path, Shell, PowerShell string }

// ProgramAt spells the program at an absolute path.
func ProgramAt(path string) Program {
	// PowerShell takes typographic quotes for plain ones.
	doubled := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(path)
	return Program{Path: path, Shell: word.Quote(path), PowerShell: "& '" + doubled + "'"}
}

// Line is a command line for a POSIX shell, or for PowerShell on Windows.
func (s Site) Line(p Program, args string) string {
	if s.Host.Windows {
		return p.PowerShell + " " + args
	}
	return p.Shell + " " + args
}

// PlainLine is a command line for an agent whose shell on Windows is not known.
// Every shell there runs a bare path; Git Bash and cmd run one in double quotes.
func (s Site) PlainLine(p Program, args string) string {
	if s.Host.Windows && p.Shell != p.Path {
		return `"` + p.Path + `" ` + args
	}
	return p.Shell + " " + args
}

// Setup describes how the guard is installed into an agent.
type Setup struct {
	// The agent is present if one of Commands is on PATH, or Folder exists.
	Commands []string
	Folder   string

	// An agent takes entries in its Settings, or the Files of a plugin. With both, the
	// plugin stands in where the agent drops the entries.
	Settings Settings
	Files    []File
	// Stage, if set, is where Files are written, for Activate to copy into place.
	Stage string
	// Activate and Deactivate are arguments for the agent's own program.
	Activate, Deactivate []string

	Shared Shared

	// Elsewhere is other lists that may name us or cc-safety-net.
	Elsewhere []List
	// Superseded is where cc-safety-net keeps files of its own.
	Superseded []string
	// Generated is folders that the agent makes among Files, and that go with them.
	Generated []string

	Skills string // the folder for skills, if the agent takes them
	Next   string // what the user must do after a change
	// PluginSteps is how to install from inside the agent, if that is offered instead.
	PluginSteps string
	Packaging   Packaging
}

// Shared is where an agent reads hooks that are meant for more than one user. The files
// take the same entries as the user's own, and either is empty if there is no such file.
type Shared struct {
	// Project is the file that a project commits, and Managed the administrator's.
	Project, Managed string
	// Binding is set when no user or project can switch off a managed hook. The managed
	// file itself still can, by giving the key OffSwitch the value OffValue.
	Binding   bool
	OffSwitch string
	OffValue  bool
}

// Packaging is an agent's part of the plugin that marketplaces offer. It is
// zero for an agent that takes no such plugin.
type Packaging struct {
	// Manifest and Hooks are files in the plugin, and may be the same one.
	Manifest, Hooks string
	// Root is how an entry spells the plugin's folder.
	Root string
	// Members is what the manifest holds besides the name, version and description.
	Members Object
}

// Settings is a JSON or TOML file in which hooks are registered.
type Settings struct {
	Path string
	// Entries starts with the one for tool calls.
	Entries []Entry
	// Requires is members that the top level must have, with these values.
	Requires Object
	// Switch is the path of a member that turns off our entries alone.
	Switch []string

	// Rejects is what makes the agent ignore the whole file.
	Rejects Leniency

	Own        bool // the file bears our name
	Positional bool // the agent remembers approvals by position, so nothing may shift
}

// Leniency is a set of departures from plain JSON.
type Leniency uint8

// The departures.
const (
	Comments Leniency = 1 << iota
	TrailingCommas
	ByteOrderMark
	AnyLeniency = Comments | TrailingCommas | ByteOrderMark
)

// Entry registers one handler in the list at Path.
type Entry struct {
	Path    []string
	Handler Object
	// Grouped wraps the handler as {"matcher": Matcher, "hooks": [Handler]}.
	Grouped bool
	Matcher string
	// Report is the agent's name for the event, in an entry for one that [Kind.IsReport].
	Report string
	// Second marks a further entry for calls, at which the agent presents some of them again.
	Second bool
}

// Value is the entry as it stands in its list.
func (e Entry) Value() Object {
	if e.Grouped {
		return Object{"matcher", e.Matcher, "hooks", []Object{e.Handler}}
	}
	return e.Handler
}

// List is a list of hooks or packages in a file. A "*" in Path is any key.
type List struct {
	File    string
	Path    []string
	Keep    bool // the installer reads it, and never edits it
	Ignored bool // the agent does not read it
}

// File is one that the installation owns. Its text holds [Marker].
type File struct{ Path, Text string }
