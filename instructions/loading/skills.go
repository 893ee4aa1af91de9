package loading

import (
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/instructions/markdown"
)

// Skill is a SKILL.md, or a file in a commands folder.
type Skill struct {
	Name      string // what follows the slash
	Path      string
	Scope     Scope
	Plugin    string // the plugin that brings it, if one does
	IsCommand bool
	When      When
	Skipped   string
	Document  *markdown.Document // nil with an error
	Err       error
}

func (s *scanner) readSkills(subfolders []string) {
	if s.config != "" {
		s.skillsOf(s.config, Skill{Scope: User, When: AtLaunch})
	}
	// Unlike instruction files, skills are not looked for above the repository.
	for _, dir := range slices.Backward(ancestors(s.Dir)) {
		if dir == s.real(s.Host.Home) {
			break
		}
		s.skillsOf(dir+"/.claude", Skill{Scope: Project, When: AtLaunch})
		if dir == s.repository.Top {
			break
		}
	}
	for _, dir := range subfolders {
		s.skillsOf(dir+"/.claude", Skill{Scope: Project, When: OnDemand})
	}
	for _, plugin := range s.Plugins {
		if name, _, _ := strings.Cut(plugin.ID, "@"); plugin.Enabled && plugin.Folder != "" {
			s.skillsOf(plugin.Folder, Skill{Name: name + ":", Scope: plugin.Scope, Plugin: name, When: AtLaunch})
		}
	}
}

// skillsOf adds the skills and commands below dir. like.Name is a prefix for their names.
func (s *scanner) skillsOf(dir string, like Skill) {
	for _, entry := range s.list(dir + "/skills") {
		if file := dir + "/skills/" + entry.Name() + "/SKILL.md"; s.exists(file) {
			s.addSkill(file, entry.Name(), like)
		}
	}
	like.IsCommand = true
	s.commands(dir+"/commands", like)
}

func (s *scanner) commands(dir string, like Skill) {
	if s.seenFolders[s.real(dir)] {
		return
	}
	s.seenFolders[s.real(dir)] = true
	for _, entry := range s.list(dir) {
		file := paths.Child(dir, entry.Name())
		if s.isFolder(file) {
			group := like
			group.Name += entry.Name() + ":"
			s.commands(file, group)
		} else if name, ok := strings.CutSuffix(entry.Name(), ".md"); ok {
			s.addSkill(file, name, like)
		}
	}
}

func (s *scanner) addSkill(file, name string, skill Skill) {
	skill.Path, skill.Name = file, skill.Name+name
	takesName := func(other Skill) bool { return other.Name == skill.Name && other.When == AtLaunch }
	winner := slices.IndexFunc(s.Skills, takesName)
	if winner >= 0 && skill.When == AtLaunch {
		skill.When, skill.Skipped = Never, "hidden by "+s.Show(s.Skills[winner].Path)
	} else {
		skill.Document, skill.Err = s.read(file)
	}
	s.Skills = append(s.Skills, skill)
}
