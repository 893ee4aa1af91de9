package loading

import (
	"path"
	"slices"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// The values of the setting that says which instruction files are read. By
// default, AGENTS.md stands in where there is no CLAUDE.md.
const (
	modeSetting = `pluginConfigs.agents-md\@builtin.options.instructionFiles`
	claudeOnly  = "claude-md"
	both        = "claude-md-and-agents-md"
)

func (s *Session) agentsMode() string {
	mode := ""
	for _, settings := range s.Settings {
		maySetMode := settings.Scope == User || settings.Scope == Managed
		if value := settings.values.Get(modeSetting); value.Exists() && maySetMode {
			mode = value.Str
		}
	}
	return mode
}

func (f *File) isProjectClaudeFile() bool {
	return f.Covers != "" && f.Importer == nil && word.In(path.Base(f.Path), "CLAUDE.md CLAUDE.local.md")
}

// StandsIn reports whether f is an AGENTS.md that would no longer load if a CLAUDE.md appeared.
func (s *Session) StandsIn(f *File) bool {
	loadsByItself := f.Role == Main && f.When == AtLaunch && f.Importer == nil
	return loadsByItself && path.Base(f.Path) == "AGENTS.md" && s.agentsMode() != both
}

// rivalOfAgentsFiles is the CLAUDE.md that hides those in dir, or nil: any of
// the project's that loads at launch, or one in dir itself.
func (s *scanner) rivalOfAgentsFiles(dir string) *File {
	for _, f := range slices.Backward(s.Files) {
		if f.isProjectClaudeFile() && (f.When == AtLaunch || f.When == OnDemand && f.Covers == dir) {
			return f
		}
	}
	return nil
}

func (s *scanner) agentsFiles(dir string, like File) {
	mode, rival := s.agentsMode(), s.rivalOfAgentsFiles(dir)
	for _, name := range []string{dir + "/AGENTS.md", dir + "/.claude/AGENTS.md"} {
		switch {
		case !s.exists(name) || s.seen[s.Host.Key(s.real(name))] != nil || s.duplicatesWorktree(dir):
		case mode == claudeOnly:
			s.skip(name, like, "not read: instructionFiles is "+claudeOnly)
		case rival != nil && s.isCopy(name):
			s.skip(name, like, "not read: it has the same text as a file that loads")
		case rival != nil && mode != both:
			remedy := "import it with @" + path.Base(name) + " in a CLAUDE.md beside it"
			s.refuse(name, like, "not read, because there is "+s.Show(rival.Path)+"; "+remedy)
		default:
			s.add(name, like)
		}
	}
	for _, base := range []string{"AGENTS.override.md", "AGENTS.local.md"} {
		name := paths.Child(dir, base)
		if s.exists(name) && s.seen[s.Host.Key(s.real(name))] == nil {
			s.skip(name, like, "not read: Claude Code does not know this name")
		}
	}
}

// isCopy reports whether one of the project's CLAUDE.md files has the same text as name.
func (s *scanner) isCopy(name string) bool {
	document, err := s.read(name)
	return err == nil && slices.ContainsFunc(s.Files, func(f *File) bool {
		isClaudeFile := f.Covers != "" && path.Base(f.Path) != "AGENTS.md"
		return isClaudeFile && f.Document != nil && slices.Equal(f.Document.Lines, document.Lines)
	})
}
