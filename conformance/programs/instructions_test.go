//go:build linux

package programs_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/core/support/word"
	"safety-net/instructions/loading/loadingtest"
)

// loadedFiles has the model make calls, and lists what Claude Code has loaded by then.
func (s *session) loadedFiles(calls ...toolCall) []string {
	events := s.T.TempDir()
	record := object{"type", "command", "command", "cat > " + word.Quote(events) + "/$$"}
	settings := object{"hooks", object{"InstructionsLoaded", []object{{"hooks", []object{record}}}}}
	// Claude Code does not wait for these hooks, so it is kept busy meanwhile.
	s.play(append([]string{"--settings", settings.String()}, s.permit...), append(calls, s.shell("sleep 1"))...)
	entries, err := os.ReadDir(events)
	s.Must(err)
	var loaded []string
	for _, entry := range entries {
		loaded = append(loaded, strings.TrimPrefix(gjson.Get(s.Read(events+"/"+entry.Name()), "file_path").Str, s.Dir+"/"))
	}
	slices.Sort(loaded)
	return loaded
}

// reportedFiles lists the instruction files that the report says load at one of the given times.
func (s *session) reportedFiles(times ...string) []string {
	var reported []string
	for _, row := range gjson.Get(s.guard("report", "--json"), `sections.#(id!="skills")#.rows|@flatten`).Array() {
		if slices.Contains(times, row.Get("loads").Str) {
			reported = append(reported, strings.TrimPrefix(row.Get("path").Str, s.Dir+"/"))
		}
	}
	slices.Sort(reported)
	return reported
}

func TestReportListsWhatClaudeCodeLoadsAtLaunch(t *testing.T) {
	for _, fixture := range loadingtest.Fixtures(t) {
		t.Run(fixture.Name, func(t *testing.T) {
			s := start(t, driverNamed("claude-code"))
			fixture.Write(t, s.Dir)
			s.Project = s.Path(fixture.Dir)
			loaded, reported := s.loadedFiles(), s.reportedFiles("launch")
			if !slices.Equal(loaded, reported) || !slices.Equal(loaded, fixture.Loads) {
				t.Errorf("\nloaded   %q\nreported %q\nexpected %q", loaded, reported, fixture.Loads)
			}
		})
	}
}

func TestReportListsWhatClaudeCodeLoadsOnDemand(t *testing.T) {
	for _, top := range []string{"CLAUDE.md", "AGENTS.md"} {
		t.Run(top, func(t *testing.T) {
			s := start(t, driverNamed("claude-code"))
			for _, name := range strings.Fields(top + ` a/CLAUDE.local.md a/.claude/CLAUDE.md a/.claude/rules/r.md a/imported.md
				a/AGENTS.md a/deep/AGENTS.md b/AGENTS.md b/.claude/AGENTS.md a/deep/code.go b/code.go`) {
				s.Write("app/"+name, "Text of "+name)
			}
			s.Write("app/a/CLAUDE.md", "@imported.md")
			s.Write("app/.claude/rules/go.md", "---\npaths: '**/*.go'\n---\nText.")
			loaded := s.loadedFiles(s.read(s.Project+"/a/deep/code.go"), s.read(s.Project+"/b/code.go"))
			if reported := s.reportedFiles("launch", "on demand"); !slices.Equal(loaded, reported) {
				t.Errorf("\nloaded   %q\nreported %q", loaded, reported)
			}
		})
	}
}

func TestClaudeCodeShowsTheReportToTheUserAlone(t *testing.T) {
	s := start(t, driverNamed("claude-code"))
	s.Write("app/CLAUDE.md", "See @docs/gone.md\n")
	output := s.Run(s.Dir+"/bin/claude", slices.Concat(s.args, []string{"--output-format", "stream-json", "--verbose"})...)
	const heading, warning = "Instruction files (load at launch)", "@docs/gone.md is missing"
	shown := gjson.Get(gjson.Get(output, `..#(subtype=="hook_response").stdout`).Str, "systemMessage").Str
	if !strings.Contains(shown, heading) || !strings.Contains(shown, warning) {
		t.Errorf("the user got %q from:\n%s", shown, output)
	}
	if heard := s.model.heard(); !strings.Contains(heard, warning) || strings.Contains(heard, heading) {
		t.Error("the model should hear the warning, and not the report")
	}
}
