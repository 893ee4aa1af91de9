package call

import (
	"strings"

	"safety-net/core/support/word"
)

// FolderArguments are what tools usually call the folder that a command runs in.
const FolderArguments = "workdir cwd working_directory workingDirectory"

// In runs a shell script in the folder given by the first of the tool's
// arguments, named in a list with spaces, that is set.
func (s Script) In(argument func(name string) string, names string) Script {
	for name := range strings.FieldsSeq(names) {
		if folder := argument(name); folder != "" && s.Dialect == Shell {
			home := "" // a tool expands "~", and a shell only if it is not quoted
			if folder == "~" || strings.HasPrefix(folder, "~/") {
				home, folder = "~/", "."+folder[1:]
			}
			s.Text = "cd " + home + word.Quote(folder) + " || exit\n" + s.Text
			break
		}
	}
	return s
}
