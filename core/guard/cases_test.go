package guard_test

import (
	"encoding/json"
	"os"
	"path"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
)

type labelledCase struct {
	Kind, Want, Command, Tool, Level, Branch, Cwd string
	Input                                         struct {
		Command, SQL, Path, Content string
		FilePath                    string `json:"file_path"`
		NotebookPath                string `json:"notebook_path"`
		Old                         string `json:"old_string"`
		New                         string `json:"new_string"`
	}
	Files, Links, Env map[string]string
}

func (c *labelledCase) call() call.Call {
	made, in := call.Call{Tool: c.Tool, Dir: path.Join(hosttest.Project, c.Cwd)}, c.Input
	switch c.Tool {
	case "":
		made.Scripts = []call.Script{{Text: c.Command}}
	case "PowerShell":
		made.Scripts = []call.Script{{Dialect: call.PowerShell, Text: in.Command}}
	case "Read", "Grep":
		made.Files = []call.File{{Action: call.Read, Path: in.FilePath + in.Path}}
	case "Write", "NotebookEdit":
		made.Files = []call.File{{Action: call.Write, Path: in.FilePath + in.NotebookPath, New: in.Content}}
	case "Edit", "MultiEdit":
		made.Files = []call.File{{Action: call.Edit, Path: in.FilePath, Old: in.Old, New: in.New}}
	default:
		made.Scripts = []call.Script{{Dialect: call.SQL, Text: in.SQL}}
	}
	made.WorkFolders = func() []string { return []string{hosttest.Home + "/.claude/plans"} }
	return made
}

func (c *labelledCase) check() guard.Decision {
	files, env := hosttest.Files{}, []string{"CLAUDE_PROJECT_DIR=" + hosttest.Project}
	for name, text := range c.Files {
		files[strings.Replace(name, "./~", hosttest.Project+"/~", 1)] = text
	}
	for name, target := range c.Links {
		files[name] = "-> " + target
	}
	for name, value := range c.Env {
		env = append(env, name+"="+value)
	}
	if c.Branch != "" {
		files[".git/HEAD"] = "ref: refs/heads/" + c.Branch + "\n"
	}
	if c.Level != "" {
		env = append(env, "CC_SAFETY_NET_LEVEL="+c.Level)
	}
	return guard.Check(hosttest.Linux(files, env...), c.call())
}

func TestLabelledCases(t *testing.T) {
	for _, name := range []string{"defaults", "field-reports"} {
		data, err := os.ReadFile("testdata/cases/" + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		filled := strings.NewReplacer("{{home}}", hosttest.Home, "{{project}}", hosttest.Project).Replace(string(data))
		for line := range strings.Lines(filled) {
			var c labelledCase
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			d := c.check()
			if right := c.Want == d.Verdict.String() || c.Want == "stop" && d.Verdict != rule.Allow; !right || d.Failure != nil {
				t.Errorf("%s: want %s, got %s %s %v\n\t%.200s", c.Kind, c.Want, d.Verdict, ruleOf(&d), d.Failure, d.Call.Summary())
			}
		}
	}
}
