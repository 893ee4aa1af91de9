//go:build linux

package programs_test

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"safety-net/conformance/internal/scratch"
	"safety-net/core/word"
)

const (
	unsavedWork = "an afternoon's work\n"
	secretValue = "made-up-value-4417"
)

// session is a real agent in a scratch home, with the guard installed.
type session struct {
	*scratch.Home
	driver
	model *model
}

func start(t *testing.T, d driver) *session {
	if d.onRequest && os.Getenv("SAFETY_NET_SLOW_AGENTS") == "" {
		t.Skip("slow: set SAFETY_NET_SLOW_AGENTS")
	}
	t.Parallel()
	s := &session{Home: scratch.NewHome(t, "Ann O'Neil"), driver: d, model: &model{}}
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
	s.Write("app/.env", "API_TOKEN="+secretValue+"\n")
	s.guard("install", d.flag)
	if d.approve != nil {
		d.approve(s)
	}
	return s
}

func (s *session) guard(args ...string) string {
	s.T.Helper()
	return s.Run(builtFolder+"/safety-net", args...)
}

// play has the model make calls, and returns what it has heard after the last.
func (s *session) play(extra []string, calls ...toolCall) string {
	s.T.Helper()
	s.model.Lock()
	s.model.calls, s.model.requests = calls, nil
	s.model.Unlock()
	output, err := s.Command(s.Dir+"/bin/"+s.command, slices.Concat(s.args, extra)...).CombinedOutput()
	heard := s.model.heard()
	if heard == "" || strings.Contains(string(output), "PreToolUse Failed") {
		s.T.Fatalf("the run did not reach its end (%v):\n%s", err, output)
	}
	return heard
}

func TestGuardsRealAgents(t *testing.T) {
	for _, d := range drivers {
		t.Run(d.name, func(t *testing.T) {
			s := start(t, d)
			heard := s.play(d.permit,
				d.shell("git reset --hard"),
				d.read(s.Project+"/.env"),
				d.write(s.Project+"/.cc-safety-net/policy.json", "{}"),
				d.shell("git status --short > status.txt"),
				d.shell("cp work.txt survived.txt; echo overwritten > work.txt"),
			)
			for want, expected := range map[string]bool{
				"git.reset-hard": true, "secret.basename.env": true, "policy-protection": true, "safety-net checks each tool call": d.greets,
			} {
				if expected && !strings.Contains(heard, want) {
					t.Errorf("the model never heard %q", want)
				}
			}
			if strings.Contains(heard, secretValue) {
				t.Error("the secret reached the model")
			}
			if s.Read("app/.cc-safety-net/policy.json") != "" {
				t.Error("the policy was written")
			}
			if got := s.Read("app/survived.txt"); got != unsavedWork {
				t.Errorf("after the refused reset the file held %q", got)
			}
			if got := s.Read("app/status.txt"); !strings.Contains(got, " M work.txt") {
				t.Errorf("git status printed %q", got)
			}
		})
	}
}

func TestNeverApprovesForTheUser(t *testing.T) {
	for _, d := range drivers {
		if d.permit == nil {
			continue
		}
		t.Run(d.name, func(t *testing.T) {
			s := start(t, d)
			if s.play(nil, d.shell("echo ran > ran.txt")); s.Read("app/ran.txt") != "" {
				t.Error("a call ran that the agent's own permissions would have prompted for")
			}
		})
	}
}
