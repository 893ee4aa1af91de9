package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"safety-net/core/host/disk"
	"safety-net/core/host/hosttest"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/program"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/trace"
	"safety-net/core/rule"
)

// A program's model comes before the catalog, and could hide an entry.
func TestExamplesHoldThroughTheModels(t *testing.T) {
	h := hosttest.Linux(nil)
	for _, e := range catalog.ReadExamples(t) {
		want := effect.Verb(e.Heading)
		if e.Heading == "prints a credential" || e.Heading == "prints settings" {
			want = effect.RevealCredential
		}
		if e.Args[0] == "mcp" || rule.ForVerb(want) == nil {
			continue
		}
		result := trace.Run(program.Config(h, disk.New(h)), hosttest.Project, func(p trace.Process) {
			switch e.Args[0] {
			case "cmdlet":
				program.PowerShell(p, strings.Join(e.Args[1:], " "))
			case "request":
				p.Run("curl", "-X", e.Args[1], "https://"+e.Args[2]+e.Args[3], "-d", strings.Join(e.Args[4:], "&"))
			default:
				for _, entry := range e.Env {
					name, value, _ := strings.Cut(entry, "=")
					p = p.WithEnv(name, value)
				}
				p.Run(e.Args...)
			}
		})
		var targets []string
		for _, found := range result.Effects {
			if found.Does(want) {
				targets = append(targets, found.Operation.Target.String())
			}
		}
		// A model may also take a word for a command, and report the operation again.
		got := strings.Join(slices.Compact(targets), "; ")
		if targets == nil || e.Targets != "" && got != e.Targets {
			t.Errorf("%s\n\twant %s, got %q", e.Place, want, targets)
		}
	}
}
