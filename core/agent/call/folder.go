package call

import "strings"

// FolderArguments are what tools usually call the folder that they work in.
const FolderArguments = "workdir cwd working_directory workingDirectory"

// FolderIn is the first of a tool's arguments that is set, among names separated by spaces.
func FolderIn(argument func(name string) string, names string) string {
	for name := range strings.FieldsSeq(names) {
		if folder := argument(name); folder != "" {
			return folder
		}
	}
	return ""
}

// Folder is the one that [Call.Summary] is relative to, or "" if that is the call's own.
func (c *Call) Folder() string {
	switch {
	case len(c.Scripts) > 0:
		return c.Scripts[0].Dir
	case len(c.Files) > 0:
		return c.Files[0].Dir
	}
	return ""
}
