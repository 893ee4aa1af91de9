// Package layout says where each coding agent keeps its files: its folder, the
// files that register hooks, its plugins and its sign-ins.
//
// The guard protects these files whichever agent makes a call, and also as a
// library that links no agent's module. So they are declared here, once, and
// each module takes its folder from its declaration. The declarations are static
// data, which costs nothing at start-up.
package layout

import (
	"strings"

	"safety-net/core/host"
)

// Agent is the files of one agent. Its strings are lists separated by spaces.
type Agent struct {
	// Folder holds the user's own settings.
	Folder Folder
	// OtherFolders also hold hooks or plugins, or are other ways to move Folder.
	OtherFolders []Folder

	// HookFiles can register a hook or switch one off. They, and the two lists of
	// folders below, are relative to a home or a project.
	HookFiles string
	// OwnPlugins are the folders in which an installation owns whatever bears our name.
	OwnPlugins string
	// MarketplacePlugins are the folders in which the agent keeps a plugin that holds both programs.
	MarketplacePlugins string

	Secrets []Secrets
}

// Folder is a place below the home folder, which a variable may move.
type Folder struct {
	Usual    string
	Variable string
	// Replaces is the start of Usual that the variable's value stands for. It is
	// empty for a variable that stands for the home folder.
	Replaces string
}

// Rest is what follows the variable's value in the folder's path.
func (f Folder) Rest() string {
	return strings.TrimPrefix(strings.TrimPrefix(f.Usual, f.Replaces), "/")
}

// IsSet reports whether the folder's variable is set on a machine.
func (f Folder) IsSet(h *host.Host) bool { return f.Variable != "" && h.Getenv(f.Variable) != "" }

// On is the folder's path on a machine.
func (f Folder) On(h *host.Host) string {
	base := h.Folder(f.Variable, f.Replaces)
	if f.Rest() == "" {
		return base
	}
	return base + "/" + f.Rest()
}

// Secrets are sign-ins, or settings that may hold a key.
type Secrets struct {
	// ID follows "secret.cli." in the rule's id.
	ID string
	In *Folder
	// Files are patterns below the folder, separated by spaces. One that ends in
	// "/" is a whole folder. One that starts with "**/" is in any folder, with
	// "../" in the home folder, and with "$" wherever that variable points.
	Files string
}
