package program

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/hosttest"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func traceCommand(h *host.Host, args []string) trace.Result {
	config := Config(h, disk.New(h))
	return trace.Run(config, hosttest.Project, func(p trace.Process) { p.Run(args...) })
}

func optionsOf(spec string) []string {
	return strings.Fields(strings.NewReplacer("|", " ", "=>", "", "=+", "", "=", "", "?", "").Replace(spec))
}

// Agents mistype commands, and a model that panics turns that into a false stop.
func TestModelsTakeAnyArguments(t *testing.T) {
	common := []string{
		"", "-", "--", ".", "a", "a=b", "a:b", "@", "{}", ";", ":::", "-c", "-f", "-n", "-i", "-t", "-x", "-exec", "(", word.Output, word.Unset,
		"run", "exec", "cp", "compose", "container", "workspace", "tool", "set", "ssh", "send-keys", "Enter", "foreach", "remove",
	}
	h, random := hosttest.Linux(nil), rand.New(rand.NewPCG(1, 1))
	try := func(command, vocabulary []string) {
		for range 150 {
			args := slices.Clone(command)
			for range random.IntN(5) {
				args = append(args, vocabulary[random.IntN(len(vocabulary))])
			}
			func() {
				defer func() {
					if cause := recover(); cause != nil {
						t.Errorf("%q: %v", args, cause)
					}
				}()
				traceCommand(h, args)
			}()
		}
	}
	for _, m := range slices.Concat(modelTables()...) {
		for name := range strings.FieldsSeq(m.names) {
			try([]string{name}, slices.Concat(common, optionsOf(m.spec)))
		}
	}
	for _, sub := range gitSubcommands {
		for name := range strings.FieldsSeq(sub.names) {
			try([]string{"git", name}, slices.Concat(common, optionsOf(sub.spec)))
		}
	}
}

func TestNoProgramHasTwoModels(t *testing.T) {
	seen := map[string]bool{}
	for _, m := range slices.Concat(modelTables()...) {
		for name := range strings.FieldsSeq(m.names) {
			if seen[name] {
				t.Errorf("%s is in two rows", name)
			}
			seen[name] = true
		}
	}
}
