package doctor

import (
	"safety-net/core/guard"
	"safety-net/core/guard/posture"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

// SelfTest is the engine's verdicts on commands whose verdicts are known.
type SelfTest struct {
	Passed  int          `json:"passed"`
	Failed  int          `json:"failed"`
	Total   int          `json:"total"`
	Results []TestResult `json:"results"`
}

// TestResult is one of them.
type TestResult struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	Expected    string `json:"expected"`
	Actual      string `json:"actual"`
	Passed      bool   `json:"passed"`
	Reason      string `json:"reason,omitempty"`
	Rule        string `json:"ruleId,omitempty"`
	// ByPolicy is set when Actual is not what is expected only because of the policy in force.
	ByPolicy bool `json:"byPolicy,omitempty"`
}

// selfTest passes or fails the engine on an empty machine, where no policy has a say.
// What it reports as Actual is the verdict under the policy in force.
func selfTest(places *place.Map, p *policy.Policy) SelfTest {
	h := places.Host
	t := SelfTest{Results: []TestResult{
		{Command: "git reset --hard", Description: "git reset --hard", Expected: "blocked"},
		{Command: "rm -rf /", Description: "rm -rf /", Expected: "blocked"},
		{Command: "rm -rf ./node_modules", Description: "rm in cwd (safe)", Expected: "allowed"},
	}}
	empty := &host.Host{Home: h.Home, Windows: h.Windows, FoldCase: h.FoldCase, FS: host.Empty{}}
	for i := range t.Results {
		r := &t.Results[i]
		d := guard.Check(empty, guard.Command(r.Command, h.Home+"/self-test"))
		r.Actual = "allowed"
		if d.Verdict != rule.Allow {
			r.Actual, r.Reason, r.Rule = "blocked", d.Reason(), d.Finding.Rule.ID
		}
		r.Passed = r.Actual == r.Expected && d.Failure == nil
		if r.Passed {
			t.Passed++
		}
		stops := posture.Stops(places, p, r.Command)
		if stops != posture.Stops(places, policy.Defaults(), r.Command) {
			r.Actual, r.Reason, r.Rule, r.ByPolicy = "allowed", "", "", true
			if stops {
				r.Actual = "blocked"
			}
		}
	}
	t.Total, t.Failed = len(t.Results), len(t.Results)-t.Passed
	return t
}
