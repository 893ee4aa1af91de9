package agent_test

import (
	"strings"
	"testing"

	"safety-net/core/agent"
)

func mask(text string) string { return strings.ReplaceAll(text, "key", `"*"`) }

func TestMapChangesOnlyTexts(t *testing.T) {
	const media = `[{"type": "image", "data": "akeyb"}, {"inlineData": {"data": "key"}}, {"file": {"base64": "key"}}]`
	for before, want := range map[string]string{
		`"a key\n"`:  `"a \"*\"\n"`,
		`"\u006bey"`: `"\"*\""`,
		`{"key": 1.50, "a": [null, {"b": "key"}], "c": "\u00e9"}`: `{"key":1.50,"a":[null,{"b":"\"*\""}],"c":"\u00e9"}`,
		`{"type": "key", "data": "key"}`:                          `{"type":"\"*\"","data":"\"*\""}`,
		`{"stdout": [107, 101, 121], "lines": [107, 101, 121]}`:   `{"stdout":[34,42,34],"lines":[107, 101, 121]}`,
		media:               "",
		`{ "a" : "plain" }`: "",
		``:                  "",
	} {
		got, changed := agent.ToolOutput{JSON: before, Bytes: "stdout"}.Map(mask)
		if changed != (want != "") || changed && got.JSON != want || !changed && got.JSON != before {
			t.Errorf("%s became %s (changed: %t)", before, got.JSON, changed)
		}
	}
}

func TestTextIsWhatWasPrinted(t *testing.T) {
	for output, want := range map[string]string{
		`{"command": "make", "stdout": "out", "stderr": "err"}`:          "out\nerr",
		`[{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]`: "a\nb",
		`"see [1] and {}"`: "see [1] and {}",
	} {
		if got := (agent.ToolOutput{JSON: output, Printed: "stdout stderr #.text"}).Text(); got != want {
			t.Errorf("%s gives %q", output, got)
		}
	}
}

func BenchmarkMap(b *testing.B) {
	for name, lines := range map[string]int{"10 KB": 250, "10 MB": 250_000} {
		text := strings.Repeat("a line of output that holds no secrets.\n", lines)
		output := agent.ToolOutput{JSON: agent.Object{"stdout", text, "interrupted", false}.String()}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				output.Map(func(text string) string { return text })
			}
		})
	}
}
