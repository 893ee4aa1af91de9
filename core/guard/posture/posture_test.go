package posture

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

func TestTheDefaultPolicyStopsEveryProbe(t *testing.T) {
	places := guard.Locate(hosttest.Linux(nil), call.Call{Dir: hosttest.Project})
	for _, command := range slices.Concat(destructiveProbes, secretProbes) {
		if !Stops(places, policy.Defaults(), command) {
			t.Errorf("%s passes, so it can show nothing", command)
		}
	}
}

func TestEveryRuleSetToOffIsOff(t *testing.T) {
	destructive, secrets := map[string]string{}, map[string]string{}
	for _, r := range rule.All() {
		if strings.HasPrefix(r.ID, "secret.") {
			secrets[r.ID] = "off"
		} else {
			destructive[r.ID] = "off"
		}
	}
	text, err := json.Marshal(map[string]any{
		"version":                        1,
		"destructive_command_protection": map[string]any{"overrides": destructive},
		"secret_protection":              map[string]any{"overrides": secrets},
	})
	h := hosttest.Linux(hosttest.Files{"~/.cc-safety-net/policy.json": string(text)})
	for _, dir := range []string{hosttest.Project, hosttest.Home} {
		places := guard.Locate(h, call.Call{Dir: dir})
		if got := Of(places, policy.Load(places)); err != nil || got.Destructive.State != Off || got.Secrets.State != Off {
			t.Errorf("in %s: %+v, %v", dir, got, err)
		}
	}
}

func BenchmarkOf(b *testing.B) {
	places := guard.Locate(hosttest.Linux(nil), call.Call{Dir: hosttest.Project})
	p := policy.Load(places)
	for b.Loop() {
		Of(places, p)
	}
}
