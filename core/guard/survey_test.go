package guard_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

const commonTargets = "all build test tests check lint fmt format vet clean distclean install generate gen docs cover coverage bench " +
	"deps dist release dev start compile typecheck watch prepare setup"

// TestSurvey judges the usual targets and the shell scripts of real projects,
// and lists every stop for a person to read. SURVEY is a pattern for their
// folders. Nothing is run.
func TestSurvey(t *testing.T) {
	projects, _ := filepath.Glob(os.Getenv("SURVEY"))
	if len(projects) == 0 {
		t.Skip("SURVEY names no folder")
	}
	h := &host.Host{Home: host.Current().Home, Env: []string{"PATH=/usr/bin"}, FS: host.OS{}}
	withCommands, calls, stops := 0, 0, 0
	for _, project := range projects {
		commands := commandsOf(project)
		withCommands += min(len(commands), 1)
		for _, command := range commands {
			c := guard.Command(command, project)
			c.Root = project
			d := guard.Check(h, c)
			if calls++; d.Failure != nil {
				t.Errorf("%s: %s: %v", project, command, d.Failure)
			} else if d.Verdict != rule.Allow {
				stops++
				t.Logf("%s: %s: %s: %.150s [%s]", filepath.Base(project), command, ruleOf(&d), d.Segment(), word.Show(d.Finding.Effect.Path))
			}
		}
	}
	t.Logf("%d stops in %d calls, in %d projects", stops, calls, withCommands)
}

func commandsOf(project string) []string {
	var commands []string
	makefile, _ := os.ReadFile(filepath.Join(project, "Makefile"))
	manifest, _ := os.ReadFile(filepath.Join(project, "package.json"))
	for target := range strings.FieldsSeq(commonTargets) {
		if regexp.MustCompile(`(?m)^` + target + `\s*:`).Match(makefile) {
			commands = append(commands, "make "+target)
		}
		if gjson.GetBytes(manifest, "scripts."+target).Exists() {
			commands = append(commands, "npm run "+target)
		}
	}
	commands = append(commands, taskCommandsOf(project)...)
	_ = fs.WalkDir(os.DirFS(project), ".", func(name string, _ fs.DirEntry, _ error) error { // what is unreadable has no script
		if strings.HasSuffix(name, ".sh") && strings.Count(name, "/") <= 1 {
			commands = append(commands, "bash "+word.Quote(name))
		}
		return nil
	})
	return commands
}

// taskCommandsOf runs each task that a project's task runners list, whatever its name.
func taskCommandsOf(project string) (commands []string) {
	for _, runner := range []struct{ file, table, command string }{
		{"mise.toml", "tasks", "mise run"}, {".mise.toml", "tasks", "mise run"},
		{"Taskfile.yml", "tasks", "task"}, {"Taskfile.yaml", "tasks", "task"},
		{"Makefile.toml", "tasks", "cargo make"}, {"pixi.toml", "tasks", "pixi run"},
		{"pyproject.toml", "tool poe tasks", "poe"}, {"pyproject.toml", "tool pdm scripts", "pdm run"},
		{"pyproject.toml", "tool hatch envs default scripts", "hatch run"},
		{"pyproject.toml", "tool rye scripts", "rye run"}, {"pyproject.toml", "tool taskipy tasks", "task"},
	} {
		text, _ := os.ReadFile(filepath.Join(project, runner.file))
		decode := yaml.Unmarshal
		if strings.HasSuffix(runner.file, ".toml") {
			decode = toml.Unmarshal
		}
		var table map[string]any
		_ = decode(text, &table) // A broken file has no tasks.
		for key := range strings.FieldsSeq(runner.table) {
			table, _ = table[key].(map[string]any)
		}
		for name := range table {
			commands = append(commands, runner.command+" "+word.Quote(name))
		}
	}
	scripts, _ := fs.Glob(os.DirFS(project), "mise-tasks/*")
	for _, script := range scripts {
		name := filepath.Base(script)
		commands = append(commands, "mise run "+word.Quote(name, ":::", name+":*"))
	}
	return commands
}
