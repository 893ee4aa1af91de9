package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"safety-net/rulebook-fetch/githubtest"
)

// TestPolicyScripts gives each script a GitHub of its own, which serves the
// script's files below github/, and the time in $NOW.
func TestPolicyScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/policy",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			github := httptest.NewServer(githubtest.Server{Files: os.DirFS(filepath.Join(env.WorkDir, "github"))})
			env.Defer(github.Close)
			env.Setenv("GITHUB_API_URL", github.URL)
			env.Setenv("NOW", time.Now().UTC().Format(time.RFC3339))
			return scratchHome(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"fill": fill, "call": callHook, "capture": capture},
	})
}

// callHook sends Claude Code's hook a shell command: call COMMAND [CALL-ID].
func callHook(ts *testscript.TestScript, _ bool, args []string) {
	id := fmt.Sprint(time.Now().UnixNano())
	if len(args) > 1 {
		id = args[1]
	}
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "session", "cwd": ts.MkAbs("."), "tool_name": "Bash",
		"tool_input": map[string]string{"command": args[0]}, "tool_use_id": id,
	})
	ts.Check(err)
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "payload"), payload, 0o600))
	ts.Check(ts.Exec("sh", "-c", `safety-net hook --claude-code < "$WORK/payload"`))
}

// capture sets a variable from the last output: capture NAME PATTERN.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], found[1])
}
