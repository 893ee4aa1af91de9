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
		if value := settings.values.Get(modeSetting); value.Exists() && (settings.Scope == User || settings.Scope == Managed) {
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
	return f.Role == Main && f.When == AtLaunch && f.Importer == nil && path.Base(f.Path) == "AGENTS.md" && s.agentsMode() != both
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
			s.refuse(name, like, "not read, because there is "+s.Show(rival.Path)+"; import it with @"+path.Base(name)+" in a CLAUDE.md beside it")
		default:
			s.add(name, like)
		}
	}
	for _, name := range []string{"AGENTS.override.md", "AGENTS.local.md"} {
		if name = paths.Child(dir, name); s.exists(name) && s.seen[s.Host.Key(s.real(name))] == nil {
			s.skip(name, like, "not read: Claude Code does not know this name")
		}
	}
}

// isCopy reports whether one of the project's CLAUDE.md files has the same text as name.
func (s *scanner) isCopy(name string) bool {
	document, err := s.read(name)
	return err == nil && slices.ContainsFunc(s.Files, func(f *File) bool {
		return f.Covers != "" && f.Document != nil && path.Base(f.Path) != "AGENTS.md" && slices.Equal(f.Document.Lines, document.Lines)
	})
}
