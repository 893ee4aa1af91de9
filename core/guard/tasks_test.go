package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
)

// everyRunner runs the task "all" in whichever of their files there is.
const everyRunner = "mise run all; task all; poe all; pdm run all; hatch run all; rye run all; pixi run all; " +
	"makers all; tox -e all"

func TestTaskFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"mise.toml":      "# Tasks\n[tasks.all]\nrun = '''\n#!/bin/bash\ngit reset \\\n  --hard\n'''\n",
		"Taskfile.yml":   "---\ntasks:\n  all:\n    cmds:\n      - |\n        git reset \\\n          --hard\n",
		"tox.ini":        "[testenv:all]\ncommands =\n    git reset \\\n      --hard\n",
		"pyproject.toml": "[tool.poe.tasks]\nall = {\n  shell = \"git reset --hard\",\n}\n",
	} {
		for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n")} {
			d := guard.Check(hosttest.Linux(hosttest.Files{name: saved}), guard.Command(everyRunner, hosttest.Project))
			if ruleOf(&d) != "git.reset-hard" {
				t.Errorf("%q: got %s %s", saved, d.Verdict, ruleOf(&d))
			}
		}
	}
}

func TestHostileTaskFilesHideNothingAfterThem(t *testing.T) {
	laughs, doubling, chain := "a0: &a0 [x, x]\n", "[vars]\nv0 = 'xx'\n", "[tasks]\nall.depends = 't0'\n"
	for i := range 2000 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		doubling += fmt.Sprintf("v%d = '{{vars.v%d}}{{vars.v%[2]d}}'\n", i+1, i)
		chain += fmt.Sprintf("t%d.depends = 't%d'\n", i, i+1)
	}
	for _, files := range []hosttest.Files{
		{"Taskfile.yml": laughs + "tasks: {all: {cmds: *a2000}}"},
		{"Taskfile.yml": strings.Repeat("[", 1_000_000)},
		{"Taskfile.yml": "tasks: {all: '{{" + strings.Repeat("(", 1_000_000) + "}}'}"},
		{"Taskfile.yml": "tasks: {all: {deps: [{task: all, vars: {A: '{{.A}}x'}}, {task: all, vars: {A: '{{.A}}y'}}]}}"},
		{"mise.toml": doubling + "[tasks]\nall = 'echo {{vars.v2000}}'"},
		{"mise.toml": chain},
		{"mise.toml": "a = " + strings.Repeat("[", 4_000_000)},
		{"mise.toml": "a" + strings.Repeat(".a", 500_000) + " = 1"},
		{"mise.toml": "tasks.all = '{{" + strings.Repeat("(", 100_000) + "}}'"},
		{"pyproject.toml": "[tool.poe.tasks]\nall = ['all x', 'all y']"},
		{"pyproject.toml": "[tool.pdm.scripts]\nall.composite = ['all x', 'all y']"},
	} {
		d := guard.Check(hosttest.Linux(files), guard.Command(everyRunner+"; git reset --hard", hosttest.Project))
		if ruleOf(&d) != "git.reset-hard" || d.Failure != nil {
			t.Errorf("%.80v: got %s, %v", fmt.Sprint(files), ruleOf(&d), d.Failure)
		}
	}
}

// FuzzTaskFiles looks for a file that makes the guard fail. It starts from those of the verdict tests.
func FuzzTaskFiles(f *testing.F) {
	for _, entry := range entriesOf(f, "testdata/verdicts/tasks.txt") {
		if rest, isFile := strings.CutPrefix(entry.text, "file "); isFile {
			_, text := fileEntry(rest)
			for name := range strings.FieldsSeq("all clean used templated maybe each data passes fresh round invoked") {
				if strings.Contains(text, name) {
					f.Add(text, name)
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		files := hosttest.Files{}
		for file := range strings.FieldsSeq("mise.toml Taskfile.yml pyproject.toml Makefile.toml tox.ini Rakefile") {
			files[file] = text
		}
		command := strings.ReplaceAll(everyRunner+"; rake all", "all", `"$TASK"`)
		if d := guard.Check(hosttest.Linux(files, "TASK="+name), guard.Command(command, hosttest.Project)); d.Failure != nil {
			t.Fatal(d.Failure)
		}
	})
}

func BenchmarkTaskRunners(b *testing.B) {
	for _, count := range []int{20, 2000} {
		mise, taskfile := "", "tasks:\n"
		for i := range count {
			mise += fmt.Sprintf("[tasks.t%d]\nrun = 'go test ./p%[1]d'\n", i)
			taskfile += fmt.Sprintf("  t%d:\n    cmds: [go test ./p%[1]d]\n", i)
		}
		h := hosttest.Linux(hosttest.Files{"mise.toml": mise, "Taskfile.yml": taskfile})
		for _, runner := range []string{"mise", "task"} {
			b.Run(fmt.Sprint(runner, "/", count), func(b *testing.B) {
				for b.Loop() {
					guard.Check(h, guard.Command(runner+" t7", hosttest.Project))
				}
			})
		}
	}
}

func TestOnlyAnAgentThatStartsZshIsReadAsZsh(t *testing.T) {
	for _, test := range []struct{ agent, shell, want string }{
		{"", "", ""},
		{"any", "/usr/bin/zsh", ""},
		{"any", "/bin/bash", "git.reset-hard"},
		{"any", "", "git.reset-hard"},
	} {
		c := guard.Command(`words="reset --hard"; git $words`, hosttest.Project)
		c.Agent, c.Shell = test.agent, test.shell
		if d := guard.Check(hosttest.Linux(nil, "SHELL=/bin/zsh"), c); ruleOf(&d) != test.want {
			t.Errorf("%v: got %q", test, ruleOf(&d))
		}
	}
}
