package installer

import (
	"slices"

	"safety-net/core/agent"
	"safety-net/core/host/paths"
	"safety-net/core/support/self"
)

// State is how the guard stands in an agent.
type State string

// The states.
const (
	NotInstalled State = "not installed"
	Active       State = "installed"
	Disabled     State = "disabled"      // installed, but something keeps it from running
	Unreadable   State = "not inspected" // see [Status.Err]
)

// The methods by which the guard reaches an agent.
const (
	hookConfig  = "hook config"
	pluginFile  = "plugin file"
	Marketplace = "marketplace plugin" // one that the agent itself has installed
)

// Status is what the files on disk say about one agent.
type Status struct {
	Agent   agent.Info
	Found   bool   // the agent itself is on this machine
	Command string // its own program, if that is on PATH

	State  State
	Method string // empty if the guard is not there
	Path   string // the file that the guard is, or would be, installed in
	Err    error

	Off      []agent.Problem
	Warnings []agent.Problem

	direct          bool // installed by the installer, not from a marketplace
	named           bool // the settings file mentions our program
	handlers        []handler
	plugins, rivals []agent.Plugin
}

// Installed reports whether the guard is there, working or not.
func (s Status) Installed() bool { return s.State == Active || s.State == Disabled }

// RegisteredIn is the file that registers the guard. That is Path, unless only another does.
func (s Status) RegisteredIn() string {
	inPath := slices.ContainsFunc(s.handlers, func(h handler) bool { return h.File == s.Path })
	if len(s.handlers) == 0 || inPath {
		return s.Path
	}
	return s.handlers[0].File
}

// OnlyIn reports whether the guard is registered by a project's files and no others,
// and so guards nothing outside that project.
func (s Status) OnlyIn(project string) bool {
	isElsewhere := func(h handler) bool { return h.File == s.Path || !paths.Within(project, h.File) }
	return len(s.handlers) > 0 && !slices.ContainsFunc(s.handlers, isElsewhere)
}

// MayBeInstalled is also true if a file that cannot be understood names the guard.
func (s Status) MayBeInstalled() bool { return s.Installed() || s.Err != nil && s.named }

// Command is one of ours as the user can run it: install edits no PATH.
func (in *Installer) Command(args ...string) string {
	return self.Command(in.Site.Host) + " " + self.Quote(in.Site.Host, args...)
}

// Statuses inspects every agent.
func (in *Installer) Statuses() []Status {
	var all []Status
	for _, a := range in.Agents {
		all = append(all, in.Status(a))
	}
	return all
}

// Notes says why each installed hook is not active, or that none is installed.
func (in *Installer) Notes() []string {
	var notes []string
	installed := false
	for _, status := range in.Statuses() {
		installed = installed || status.Installed()
		if status.Err != nil {
			notes = append(notes, status.Agent.Name+" may be unprotected: "+status.Err.Error())
		}
		for _, problem := range status.Off {
			notes = append(notes, "nothing is enforced in "+status.Agent.Name+": "+problem.Text+". "+problem.Fix)
		}
	}
	if !installed {
		notes = append(notes,
			"safety-net is not installed in any agent, so nothing is enforced. Run: "+in.Command("install", "--all"))
	}
	return notes
}
