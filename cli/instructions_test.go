package cli_test

import (
	"os/exec"
	"strings"
	"testing"
)

// Linking the parsers would cost every tool call their start-up.
func TestOnlyTheFullProgramLinksTheLinter(t *testing.T) {
	for program, want := range map[string]bool{"safety-net": true, "safety-net-hook": false} {
		packages, err := exec.Command("go", "list", "-deps", "./cmd/"+program).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"safety-net/instructions/", "goldmark", "yaml"} {
			if got := strings.Contains(string(packages), name); got != want {
				t.Errorf("%s links %s: %v, want %v", program, name, got, want)
			}
		}
	}
}
