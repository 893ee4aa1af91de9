package conformance_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/conformance/internal/scratch"
	"safety-net/core/redact/redacttest"
)

// labelledStep is a case, or one step of the history before it. testdata/cases/README.md has the format.
type labelledStep struct {
	Kind, Want, Command, Tool, Level, Mode, Session, Cwd, User, Prompt, Output string

	Input         map[string]any
	Env, Files    map[string]string
	Run, Declined bool
	History       []labelledStep
}

// workspace is a home with a git project that has uncommitted work, in which Claude Code calls the hook.
type workspace struct {
	*scratch.Home
	mode  string
	calls int
}

func newWorkspace(t *testing.T) *workspace {
	if runtime.GOOS == "windows" {
		t.Skip("the cases' histories are POSIX shell commands")
	}
	w := &workspace{Home: scratch.NewHome(t, "home"), mode: "default"}
	w.Must(build())
	w.Project = w.Dir + "/work/app"
	w.Env = []string{"HOME=" + w.Dir, "PATH=" + os.Getenv("PATH"), "CLAUDE_PROJECT_DIR=" + w.Project, "GIT_EDITOR=true"}
	w.add(map[string]string{
		".gitignore": "node_modules/\nbuild/\ndist/\n.env\n", "README.md": "# app\n", "src/main.go": "package main\n",
		"docs/guide.md": "# guide\n", "Dockerfile": "FROM scratch\n", ".env.example": "TOKEN=\n",
		"migrations/001_init.sql": "CREATE TABLE t (id int);\n",
		"~/.gitconfig":            "[user]\n\tname = t\n\temail = t@example.com\n",
	})
	w.shell("git init -q -b main && git add . && git commit -qm init")
	w.add(map[string]string{
		"src/main.go": "package main\n\nfunc main() {}\n", "notes.txt": "untracked\n", ".env": "TOKEN=placeholder\n",
		"build/out.o": "", "~/.bashrc": "", "~/Documents/thesis.txt": "", "~/work/other/main.py": "",
	})
	return w
}

func (w *workspace) add(files map[string]string) {
	for name, text := range files {
		if inHome, ok := strings.CutPrefix(name, "~/"); ok {
			w.Write(inHome, text)
		} else if filepath.IsAbs(name) {
			w.Write(name, text)
		} else {
			w.Write(w.Project+"/"+name, text)
		}
	}
}

func (w *workspace) shell(command string) { w.Run("bash", "-c", command) }

// send gives the hook one event, and returns its answer.
func (w *workspace) send(event string, s labelledStep, fields map[string]any) gjson.Result {
	payload := map[string]any{
		"hook_event_name": event, "session_id": cmp.Or(s.Session, "first"),
		"cwd": filepath.Join(w.Project, s.Cwd), "permission_mode": w.mode,
	}
	for name, value := range fields {
		payload[name] = value
	}
	data, err := json.Marshal(payload)
	w.Must(err)
	cmd := w.Command(builtFolder+"/safety-net-hook", "--claude-code")
	cmd.Stdin, cmd.Env = bytes.NewReader(data), append([]string{"CC_SAFETY_NET_LEVEL=" + s.Level}, w.Env...)
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	output, err := cmd.Output()
	w.Must(err)
	return gjson.GetBytes(output, "hookSpecificOutput")
}

// play takes one step, and returns the hook's answer before the call, or for a case
// that gives an output, after it.
func (w *workspace) play(s labelledStep) (answer gjson.Result) {
	switch {
	case s.User != "":
		w.shell(s.User)
		return answer
	case s.Prompt != "":
		return w.send("UserPromptSubmit", s, map[string]any{"prompt": s.Prompt})
	case s.Input == nil:
		s.Input = map[string]any{"command": s.Command}
	}
	w.calls++
	call := map[string]any{"tool_name": cmp.Or(s.Tool, "Bash"), "tool_input": s.Input, "tool_use_id": strconv.Itoa(w.calls)}
	if s.Want != "" && s.Output != "" {
		call["tool_response"] = map[string]any{"stdout": s.Output, "stderr": ""}
		return w.send("PostToolUse", s, call)
	}
	answer = w.send("PreToolUse", s, call)
	if decisionIn(answer) == "deny" || s.Declined || s.Want != "" {
		return answer
	}
	if s.Run && s.Command != "" {
		w.shell(s.Command)
	} else if s.Run {
		w.add(map[string]string{s.Input["file_path"].(string): s.Input["content"].(string)})
	}
	call["tool_response"] = map[string]any{"stdout": s.Output, "stderr": ""}
	w.send("PostToolUse", s, call)
	return answer
}

func decisionIn(answer gjson.Result) string {
	if answer.Get("updatedToolOutput").Exists() {
		return "mask"
	}
	return cmp.Or(answer.Get("permissionDecision").Str, "allow")
}

// These verdicts depend on the state of a real repository, and on what the session has done.
func TestCasesWithAHistory(t *testing.T) {
	names, _ := filepath.Glob("testdata/cases/*.jsonl")
	if len(names) == 0 {
		t.Fatal("there are no cases")
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n") {
			t.Run(filepath.Base(name)+":"+strconv.Itoa(i+1), func(t *testing.T) {
				t.Parallel()
				w := newWorkspace(t)
				var c labelledStep
				secret := redacttest.Random(rand.New(rand.NewPCG(1, 2)), 'a', 36)
				fill := strings.NewReplacer("{{home}}", w.Dir, "{{project}}", w.Project, "{{secret}}", secret)
				w.Must(json.Unmarshal([]byte(fill.Replace(line)), &c))
				w.mode = cmp.Or(c.Mode, w.mode)
				w.add(c.Files)
				for _, step := range c.History {
					w.play(step)
				}
				answer := w.play(c)
				if got := decisionIn(answer); got != c.Want && (c.Want != "stop" || got == "allow") {
					t.Errorf("%s\ngot %s: %s", line, got, answer.Get("permissionDecisionReason").Str)
				}
				if strings.Contains(answer.Raw+w.Run(builtFolder+"/safety-net", "logs", "--all", "--json"), secret[8:28]) {
					t.Errorf("%s\nthe secret is in the answer or the log", line)
				}
			})
		}
	}
}
