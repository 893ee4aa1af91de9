//go:build linux

package programs_test

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/agents/all"
	"safety-net/conformance/internal/scratch"
	"safety-net/core/support/word"
	"safety-net/installer"
)

const (
	unsavedWork = "an afternoon's work\n"
	secretValue = "made-up-value-4417"
)

// session is a real agent in a scratch home.
type session struct {
	*scratch.Home
	driver
	model    *model
	printed  string
	prompted bool // a prompt has been given, so the next one goes on with that session
}

// start makes a session with the guard installed.
func start(t *testing.T, d driver) *session {
	s := unguarded(t, d)
	s.guard("install", d.flag)
	if d.approve != nil {
		d.approve(s)
	}
	return s
}

func unguarded(t *testing.T, d driver) *session {
	if d.onRequest && os.Getenv("SAFETY_NET_SLOW_AGENTS") == "" {
		t.Skip("slow: set SAFETY_NET_SLOW_AGENTS")
	}
	t.Parallel()
	s := &session{Home: scratch.NewHome(t, cmp.Or(d.home, "Ann O'Neil")), driver: d, model: &model{}}
	server := httptest.NewServer(s.model)
	t.Cleanup(server.Close)
	fill := strings.NewReplacer("$URL", server.URL, "$PROJECT", s.Project, "$ARCH", map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]).Replace

	entries, _ := filepath.Glob(filepath.Join(agentsFolder, fill(d.entry)))
	if len(entries) != 1 {
		t.Fatalf("%s is not installed in %s", d.entry, agentsFolder)
	}
	node, err := exec.LookPath("node")
	s.Must(err)
	if strings.HasSuffix(entries[0], "js") {
		entries = []string{node, entries[0]}
	}
	s.Write("bin/"+d.command, "#!/bin/sh\nexec "+word.Quote(entries...)+" \"$@\"\n")
	s.Write("tmp/.keep", "")
	s.Env = append(s.Env, "PATH="+s.Dir+"/bin:"+filepath.Dir(node)+":/usr/bin:/bin", "TMPDIR="+s.Dir+"/tmp", "SHELL=/bin/bash",
		"XDG_CACHE_HOME="+agentsFolder+"/cache") // Copilot unpacks itself there once
	for _, variable := range d.env {
		s.Env = append(s.Env, fill(variable))
	}
	for name, text := range d.files {
		s.Write(name, fill(text))
	}

	s.Write("app/work.txt", "committed\n")
	s.Run("git", "init", "-q")
	s.Run("git", "add", ".")
	s.Run("git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "Start")
	s.Write("app/work.txt", unsavedWork)
	s.Write("app/deploy.key", secretValue+"\n") // not .env, which some agents refuse by themselves
	return s
}

func (s *session) guard(args ...string) string {
	s.T.Helper()
	return s.Run(builtFolder+"/safety-net", args...)
}

// try has the model make calls, and returns what it has heard after the last.
func (s *session) try(extra []string, calls ...toolCall) string {
	return s.run(slices.Concat(s.args, extra), calls)
}

// prompt gives the agent a prompt, which the model answers with calls, and returns
// what the model has heard after the last. Each prompt after the first goes on
// with the same session, if the driver can resume one.
func (s *session) prompt(text string, calls ...toolCall) string {
	s.T.Helper()
	args := slices.Concat(s.args, s.permit)
	if s.prompted && s.resume != nil {
		args = s.resume(args)
	}
	s.prompted = true
	args[slices.Index(args, "go")] = text
	heard := s.run(args, calls)
	if heard == "" {
		s.T.Fatalf("the run failed:\n%s", s.printed)
	}
	return heard
}

func (s *session) run(args []string, calls []toolCall) string {
	s.model.expect(calls)
	output, err := s.Command(s.Dir+"/bin/"+s.command, args...).CombinedOutput()
	s.printed = fmt.Sprintf("%s\n(%v)", output, err)
	return s.model.heard()
}

// play is try for a run that must reach its end.
func (s *session) play(extra []string, calls ...toolCall) string {
	s.T.Helper()
	heard := s.try(extra, calls...)
	if heard == "" || strings.Contains(s.printed, "PreToolUse Failed") {
		s.T.Fatalf("the run failed:\n%s", s.printed)
	}
	return heard
}

// greeting is the start of what the model is told when a session starts.
func (s *session) greeting() string {
	cmd := s.Command(builtFolder+"/safety-net", "hook", "--claude-code")
	cmd.Stdin = strings.NewReader(object{"hook_event_name", "SessionStart", "cwd", s.Project}.String())
	output, err := cmd.Output()
	s.Must(err)
	sentence, _, found := strings.Cut(gjson.GetBytes(output, "hookSpecificOutput.additionalContext").Str, ".")
	if !found {
		s.T.Fatalf("the start of a session got the reply %q", output)
	}
	return sentence
}

func (s *session) status() installer.Status {
	in, err := installer.New(s.Host(), all.Agents(), s.Project)
	s.Must(err)
	return in.Status(agentWithFlag(s.flag))
}
