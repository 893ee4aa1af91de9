// Package version identifies the build, and says where releases are published.
package version

// Number is set by the linker in a release build.
var Number = "0.1.0-dev"

// Address is the repository that published this build. The linker sets it in a real
// release, and it is empty otherwise. The names below are placeholders until then and
// may be someone else's, so a build without it neither sends anything there nor asks
// them for updates.
var Address string

// Every manifest, package and message takes these from here.
const (
	Repository = "https://github.com/safety-net/safety-net"
	Package    = "@safety-net/cli" // on npm

	// The plugin holds the programs, and so has a repository of its own: Codex
	// clones every branch of a marketplace, and gives up after 30 seconds.
	PluginRepository = Repository + "-plugin"
	PluginBranch     = "dist"

	Description = "Stops coding agents from destroying work or leaking secrets, and checkpoints the rest."
	Authors     = "The safety-net authors"
	Licence     = "MIT"
)
