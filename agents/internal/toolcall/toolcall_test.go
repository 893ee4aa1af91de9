package toolcall_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
)

func TestPaddingHidesNothingInAWrite(t *testing.T) {
	h, tools := hosttest.Linux(nil), []toolcall.Tool{{Names: "Write", Action: call.Write, Path: "path", New: "text"}}
	for name, want := range map[string]rule.Verdict{"data.json": rule.Allow, ".claude/settings.json": rule.Ask} {
		c := call.Call{Tool: "Write", Dir: hosttest.Project}
		input := `{"path":"` + name + `","text":"` + strings.Repeat(" ", 1<<20) + `disableAllHooks"}`
		if err := toolcall.Decode(h, tools, gjson.Parse(input), &c); err != nil {
			t.Fatal(err)
		}
		if d := guard.Check(h, c); d.Verdict != want {
			t.Errorf("%s: %s", name, d.Verdict)
		}
	}
}
