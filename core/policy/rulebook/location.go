package rulebook

import "safety-net/core/host/place"

// The names of the scopes.
const (
	Managed = "managed"
	User    = "user"
	Project = "project"
)

// Location is where one scope keeps its files.
type Location struct {
	Name   string // Managed, User or Project
	Root   string // of the project; empty for the user
	Folder string // its .cc-safety-net
	// Legacy is the file of inline rules that came before rulebooks, and
	// LegacyMark what migrated_from says in the rulebook made from it.
	Legacy, LegacyMark string
}

// ManagedLocation is the administrator's scope, kept in folder.
func ManagedLocation(folder string) Location { return Location{Name: Managed, Folder: folder} }

// UserLocation is the user's scope, kept in folder.
func UserLocation(folder string) Location {
	return Location{User, "", folder, folder + "/config.json", "~/.cc-safety-net/config.json"}
}

// ProjectLocation is the scope of the project at root.
func ProjectLocation(root string) Location {
	return Location{Project, root, root + "/" + place.OwnFolder, root + "/.safety-net.json", ".safety-net.json"}
}

// Rules is the folder that holds rule.json and the rulebooks.
func (l Location) Rules() string { return l.Folder + "/rules" }

// ConfigPath is the scope's rule.json.
func (l Location) ConfigPath() string { return l.Rules() + "/rule.json" }

// BookPath is where the rulebook with this name lies.
func (l Location) BookPath(name string) string { return l.Rules() + "/" + name + "/rulebook.json" }

// Flag is what selects the scope on the command line, after a space.
func (l Location) Flag() string {
	if l.Name == User {
		return " --global"
	}
	return ""
}
