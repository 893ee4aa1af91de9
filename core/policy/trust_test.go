package policy_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/policy"
)

// The first release wrote testdata/trust-v1/trust.json, for the two files beside
// it, which hold every kind of loosening.
func TestTrustFromTheFirstReleaseHolds(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := host.Current()
	h.Env, h.Home = nil, h.Path(home)
	app, other := h.Home+"/app", h.Home+"/other"
	write := func(name, text string) {
		_ = os.MkdirAll(filepath.Dir(name), 0o700) // The write reports a failure.
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, folder := range map[string]string{
		"policy.json": app + "/.cc-safety-net/", "guardrails.json": app + "/.claude/",
		"trust.json": h.Home + "/.cc-safety-net/",
	} {
		data, err := os.ReadFile("testdata/trust-v1/" + name)
		if err != nil {
			t.Fatal(err)
		}
		write(folder+name, strings.Replace(string(data), `"PROJECT"`, strconv.Quote(h.Key(app)), 1))
	}
	write(h.Home+"/.cc-safety-net/policy.json", `{"version": 1, "safety": {"level": "paranoid"}}`)
	check := func(when string) {
		places := guard.Locate(h, call.Call{Dir: app})
		p := policy.Load(places)
		recorded, _ := policy.Trusted(places)
		if len(p.Loosenings) != 22 || len(p.Pending()) > 0 || p.Degraded() || !slices.Equal(recorded, p.Trustable()) {
			t.Errorf("%s: %d loosenings, pending %v, problems %v", when, len(p.Loosenings), p.Pending(), p.Problems)
		}
	}
	check("as it was stored")

	consent := policy.Consent{Field: policy.WorktreeMode, Value: "true"}
	if err := policy.Trust(guard.Locate(h, call.Call{Dir: other}), []policy.Consent{consent}); err != nil {
		t.Fatal(err)
	}
	check("after another project was trusted")
	stored, err := os.ReadFile(h.Home + "/.cc-safety-net/trust.json")
	if err != nil || strings.Contains(string(stored), "project ") || !strings.Contains(string(stored), `"version": 2`) {
		t.Errorf("the file was not migrated (%v):\n%s", err, stored)
	}
}
