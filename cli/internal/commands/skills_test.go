package commands

import (
	"io/fs"
	"strings"
	"testing"

	"safety-net/installer/skills"
)

func TestSkillsNameRealCommandsAndFlags(t *testing.T) {
	for _, name := range skills.Names() {
		text, err := fs.ReadFile(skills.Files("PROGRAM"), name+"/SKILL.md")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			_, arguments, found := strings.Cut(strings.TrimSpace(line), "PROGRAM ")
			if !found {
				continue
			}
			var args []string
			for i, part := range strings.Split(arguments, "'") {
				if isQuoted := i%2 == 1; isQuoted {
					args = append(args, part)
				} else {
					args = append(args, strings.Fields(part)...)
				}
			}
			cmd, rest, err := newRoot().Find(args)
			if err == nil {
				err = cmd.ParseFlags(rest)
			}
			if err == nil {
				err = cmd.ValidateArgs(cmd.Flags().Args())
			}
			if err != nil || cmd.HasSubCommands() {
				t.Errorf("%s: `%s` is no command: %v", name, arguments, err)
			}
		}
	}
}
