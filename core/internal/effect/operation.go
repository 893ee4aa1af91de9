package effect

import (
	"strings"
)

// Operation is an act that is not described by a change to a file. A command
// line, an MCP tool and a library's client all yield the same value for the
// same act.
type Operation struct {
	// Tool is the program that does it, or that a client stands for, in lower case.
	Tool   string
	Verb   Verb
	Target Target
	// AfterSuccessOf lists the creating steps without whose success the act does not happen.
	AfterSuccessOf []*Step
}

// Target is whatever is known of the thing that an operation acts on. Its fields
// are words. An empty one was not given, or does not apply.
type Target struct {
	// Host is the server or endpoint, with its port if one was given.
	Host string
	// Context is the cluster context, cloud profile, project, stack or environment.
	Context string
	// Namespace is the part of a context, such as a namespace or a resource group.
	Namespace string
	Database  string
	// Branch is a branch's short name, [CurrentBranch], or a pattern with "*".
	Branch string
	// Name is that of the table, volume, bucket, stash or other thing.
	Name string
	// Alias is another name that the user has for the same place, such as that of an
	// MCP server, of a host in ssh's settings, or of the cluster behind a context.
	Alias string
	// Local is set when the tool uses the machine that it runs on, unless Host names another.
	Local bool
	// ForTests is set when the framework's test environment is what selects the database.
	ForTests bool

	// Repository is the folder on this machine that git runs in. It is empty when
	// options or variables point git at another repository.
	Repository string
	// Remote is the name or address of the repository that git pushes to.
	Remote string
	// Revision is the commit that git takes files from, moves a branch to, or pushes.
	Revision string
	// Paths are the absolute paths, or patterns, that git is told to act on.
	Paths []string
	// Untracked and Ignored are set when git also acts on such files.
	Untracked, Ignored bool
	// BeyondWorkTree is set when git does more than discard one work tree's changes,
	// as when it also moves a branch or enters submodules.
	BeyondWorkTree bool
}

// CurrentBranch is git's own name for whichever branch is checked out.
const CurrentBranch = "HEAD"

// String describes the operation for a person.
func (o Operation) String() string {
	text := string(o.Verb)
	if target := o.Target.String(); target != "" {
		text += " (" + target + ")"
	}
	return text
}

// String lists what is known of the target, as in "host db1, database shop".
func (t Target) String() string {
	var parts []string
	for _, field := range [][2]string{
		{"host", t.Host}, {"context", t.Context}, {"namespace", t.Namespace}, {"database", t.Database},
		{"branch", t.Branch}, {"name", t.Name}, {"remote", t.Remote}, {"revision", t.Revision},
		{"paths", strings.Join(t.Paths, " ")},
	} {
		if field[1] != "" {
			parts = append(parts, field[0]+" "+field[1])
		}
	}
	return strings.Join(parts, ", ")
}
