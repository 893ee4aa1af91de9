//go:build linux

package programs_test

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestRevertTakesBackJustTheSecondPrompt(t *testing.T) {
	for _, d := range drivers {
		t.Run(d.name, func(t *testing.T) {
			s := start(t, d)
			s.prompt("the first task", d.shell("echo first > kept.txt"))
			s.prompt("the second task", d.shell("echo second >> kept.txt"), d.write(s.Project+"/made.txt", "second"))
			if s.Read("app/kept.txt") != "first\nsecond\n" || s.Read("app/made.txt") == "" {
				t.Fatalf("the agent has not made its changes:\n%s", s.printed)
			}
			s.Write("app/by-hand.txt", "mine\n")
			listed, reverted := s.guard("list"), s.guard("revert")
			_, err := os.Stat(s.Project + "/made.txt")
			if s.Read("app/kept.txt") != "first\n" || err == nil || s.Read("app/by-hand.txt") != "mine\n" {
				t.Errorf("%s\n%s", listed, reverted)
			}
			namesPrompt := strings.Contains(reverted, "the second task") || slices.Contains(d.omits, noPrompts)
			if !namesPrompt || strings.Contains(listed, "uncertain") {
				t.Errorf("the steps are not known for those of the prompt:\n%s\n%s", listed, reverted)
			}
		})
	}
}
