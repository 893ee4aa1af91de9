//go:build linux

package programs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/core/word"
	"safety-net/instructions/loading/loadingtest"
)

func startClaudeCode(t *testing.T) *session {
	return start(t, drivers[slices.IndexFunc(drivers, func(d driver) bool { return d.name == "claude-code" })])
}

func TestReportListsWhatClaudeCodeLoads(t *testing.T) {
	for _, fixture := range loadingtest.Fixtures(t) {
		t.Run(fixture.Name, func(t *testing.T) {
			s := startClaudeCode(t)
			fixture.Write(t, s.Dir)
			s.Project = s.Path(fixture.Dir)
			events := t.TempDir()
			record := object{"type", "command", "command", "cat > " + word.Quote(events) + "/$$"}
			settings := object{"hooks", object{"InstructionsLoaded", []object{{"hooks", []object{record}}}}}
			// Claude Code does not wait for these hooks, so it is kept busy meanwhile.
			s.play(append([]string{"--settings", settings.String()}, s.permit...), s.shell("sleep 1"))

			var loaded, reported []string
			names, err := filepath.Glob(events + "/*")
			s.Must(err)
			for _, name := range names {
				event, err := os.ReadFile(name)
				s.Must(err)
				loaded = append(loaded, strings.TrimPrefix(gjson.GetBytes(event, "file_path").Str, s.Dir+"/"))
			}
			for _, path := range gjson.Get(s.guard("report", "--json"), `sections.#(id!="skills")#.rows|@flatten|#(loads=="launch")#.path`).Array() {
				reported = append(reported, strings.TrimPrefix(path.Str, s.Dir+"/"))
			}
			slices.Sort(loaded)
			slices.Sort(reported)
			if !slices.Equal(loaded, reported) || !slices.Equal(loaded, fixture.Loads) {
				t.Errorf("\nloaded   %q\nreported %q\nexpected %q", loaded, reported, fixture.Loads)
			}
		})
	}
}

func TestClaudeCodeShowsTheReportToTheUserAlone(t *testing.T) {
	s := startClaudeCode(t)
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
