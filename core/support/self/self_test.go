package self_test

import (
	"testing"

	"safety-net/core/host/hosttest"
	"safety-net/core/support/self"
)

func TestSpell(t *testing.T) {
	const installed, runner = hosttest.Home + "/.cc-safety-net/bin/safety-net", "/cache/_npx/1/node_modules/.bin"
	files := hosttest.Files{installed: "", "/opt/bin/safety-net": "", runner + "/safety-net": ""}
	for path, want := range map[string]string{
		"/usr/bin:/opt/bin": "safety-net", "/usr/bin": installed, runner: installed,
	} {
		got := self.Spell(hosttest.Linux(files, "PATH="+path), "safety-net says: run `safety-net status`")
		if got != "safety-net says: run `"+want+" status`" {
			t.Errorf("PATH=%s: %s", path, got)
		}
	}
}

func TestQuotingForWindows(t *testing.T) {
	h := hosttest.Windows(nil)
	got := self.Program(h, `C:\Users\Ann O'Neil\a.exe`) + " " + self.Quote(h, "plain", "a b", "HEAD^", "it's $5", "")
	if want := `C:/Users/"Ann O'Neil"/a.exe plain "a b" "HEAD^" 'it''s $5' ""`; got != want {
		t.Errorf("got %s", got)
	}
}
