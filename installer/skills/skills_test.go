package skills_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"safety-net/installer/skills"
)

func TestEachSkillNamesItselfAndTheProgram(t *testing.T) {
	const command = `'/home/a b/bin/safety-net'`
	read := func(name string) string {
		text, _ := fs.ReadFile(skills.Files(command), name)
		return string(text)
	}
	var userInvoked []string
	for _, name := range skills.Names() {
		front, body, _ := strings.Cut(read(name+"/SKILL.md"), "\n---\n")
		if !strings.HasPrefix(front, "---\nname: "+name+"\ndescription: ") {
			t.Errorf("%s has the front matter %q", name, front)
		}
		// In front matter, a path with quotes or colons would break the YAML.
		if !strings.Contains(body, command+" ") || strings.Contains(front, command) || strings.Contains(body, "{{") {
			t.Errorf("%s does not spell the program as asked, in its body alone", name)
		}
		hidden := strings.HasSuffix(front, "disable-model-invocation: true")
		if hiddenInCodex := read(name+"/agents/openai.yaml") != ""; hidden != hiddenInCodex {
			t.Errorf("%s: hidden from the model = %v, but in Codex = %v", name, hidden, hiddenInCodex)
		}
		if hidden {
			userInvoked = append(userInvoked, name)
		}
	}
	if want := []string{"safety-net-lint", "safety-net-status", "safety-net-test"}; !slices.Equal(userInvoked, want) {
		t.Errorf("user-invoked skills = %v, want %v", userInvoked, want)
	}
}
