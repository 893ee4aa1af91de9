package conformance_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"safety-net/core/redact/redacttest"
)

// Claude Code takes no replacement for the output of a command that fails.
func TestALeakThatCannotBeMaskedIsReported(t *testing.T) {
	w := newWorkspace(t)
	key := redacttest.Random(rand.New(rand.NewPCG(1, 2)), 'a', 36)
	w.add(map[string]string{"worker/.env": "QUEUE_KEY=" + key + "\n"})
	answer := w.send("PostToolUseFailure", labelledStep{}, map[string]any{
		"tool_name": "Bash", "tool_input": map[string]any{"command": "npm start"}, "error": "refused: " + key,
	})
	log := w.Run(builtFolder+"/safety-net", "logs")
	if !strings.Contains(answer.Get("additionalContext").Str, "QUEUE_KEY") || !strings.Contains(log, "rotate QUEUE_KEY") {
		t.Errorf("the answer is %s, and the log %s", answer, log)
	}
}

func TestARefusalShowsThePlainSettings(t *testing.T) {
	w := newWorkspace(t)
	w.add(map[string]string{".env": "PORT=3000\nAPI_KEY=hunter2\n"})
	reason := w.play(labelledStep{Command: "cat .env", Want: "deny"}).Get("permissionDecisionReason").Str
	for _, want := range []string{"PORT=3000", "API_KEY (secret, set)", " env list"} {
		if !strings.Contains(reason, want) || strings.Contains(reason, "hunter2") {
			t.Errorf("want %q and no secret in:\n%s", want, reason)
		}
	}
}

func TestAMaskIsNotWrittenBack(t *testing.T) {
	w := newWorkspace(t)
	file := w.Project + "/local.toml"
	text := "token = \"" + redacttest.Random(rand.New(rand.NewPCG(1, 2)), 'a', 36) + "\"\n"
	w.add(map[string]string{"local.toml": text})
	read := labelledStep{Tool: "Read", Input: map[string]any{"file_path": file}, Want: "allow"}
	if got := decisionIn(w.play(read)); got != "allow" {
		t.Fatalf("the read got %s", got)
	}
	read.Output = text
	masked := w.play(read).Get("updatedToolOutput.stdout").Str
	for tool, input := range map[string]map[string]any{
		"Write":               {"file_path": file, "content": masked},
		"Edit":                {"file_path": file, "old_string": "token", "new_string": masked},
		"mcp__fs__write_file": {"path": file, "content": masked},
	} {
		answer := w.play(labelledStep{Tool: tool, Input: input, Want: "deny"})
		if !strings.Contains(answer.Get("permissionDecisionReason").Str, "secret.mask-written") {
			t.Errorf("%s of %q got %s", tool, masked, answer)
		}
	}
}
