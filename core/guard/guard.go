// Package guard checks a tool call. [Check] is the one function behind the
// hook, explain and everything else that gives a verdict.
//
//	decision := guard.Check(host.Current(), guard.Command("git reset --hard", dir))
//	if decision.Verdict != rule.Allow {
//		fmt.Println(decision.Reason())
//	}
//
// Checking only reads: it runs nothing of the call, writes nothing and keeps no state.
package guard

import (
	"cmp"
	"fmt"
	"time"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint"
	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/facts"
	"safety-net/core/internal/judge"
	"safety-net/core/internal/program"
	"safety-net/core/internal/trace"
	"safety-net/core/policy"
	"safety-net/core/policy/permit"
	"safety-net/core/rule"
)

// Decision is the verdict on a call, and how it came about.
type Decision struct {
	Call    call.Call
	Verdict rule.Verdict
	// Finding is what decided the call. It is nil when that is allowed.
	Finding  *judge.Finding
	Findings []judge.Finding
	Trace    trace.Result
	// Failure is why the call could not be checked in full.
	Failure error

	// Observed is set when the call is allowed only because the policy is on trial.
	Observed *Observation

	// Policy and Places are nil only if the guard failed before it had them.
	Policy *policy.Policy
	Places *place.Map

	// Fingerprint identifies a stopped call that the user may allow, and Commands each
	// command that is stopped in it. Permit is set when the user has allowed them.
	Fingerprint string
	Commands    []string
	Permit      *permit.Permit
	unpermitted *Decision

	facts    *facts.Facts
	promises []checkpoint.Promise
	saved    checkpoint.Saved
	took     time.Duration
}

// Command is the call that runs a shell command in the folder dir.
func Command(text, dir string) call.Call {
	return call.Call{Tool: "Bash", Dir: dir, Scripts: []call.Script{{Dialect: call.Shell, Text: text}}}
}

// Check judges a call under the policy of the user and the project.
func Check(h *host.Host, c call.Call) Decision { return CheckWith(h, c, policy.Load) }

// CheckWith judges a call under the policy that load returns.
func CheckWith(h *host.Host, c call.Call, load func(*place.Map) *policy.Policy) (d Decision) {
	d.Call = c
	started := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			d.Failure = fmt.Errorf("internal error: %v", cause)
		}
		d.conclude()
		d.observe()
		d.applyPermit()
		d.took = time.Since(started)
	}()
	d.Places = Locate(h, c)
	d.Policy = load(d.Places)
	c = withoutIdleRequest(asDeclared(c, d.Policy))
	d.Call = c
	dir := paths.Clean(h.Path(c.Dir))
	if !paths.IsAbs(dir) {
		d.Failure = fmt.Errorf("its working folder %q is not an absolute path", c.Dir)
		return d
	}
	secrets := d.Policy.Secrets(d.Places)
	config := program.Config(h, d.Places.Disk)
	config.Secret, config.Wrapper = secrets.Hidden, d.Policy.IsWrapper
	config.Secrets, config.NeedsTarget = secrets, d.Policy.MindsTarget
	d.Trace = trace.Run(config, dir, func(p trace.Process) { perform(p, c) })
	d.Failure = d.Trace.Err
	d.facts = facts.New(d.Places, d.Policy, &c)
	j := judge.Judge{
		Policy: d.Policy, Places: d.Places, Secrets: secrets, Facts: d.facts,
		Source: c.Summary(), Tool: c.Tool, Input: c.Input,
	}
	d.Findings = j.Findings(d.Trace.Steps, d.Trace.Effects)
	d.addFloor(j)
	d.promises = j.Facts.Promises()
	return d
}

// Locate finds the project that a call belongs to.
func Locate(h *host.Host, c call.Call) *place.Map {
	return place.New(h, disk.New(h), h.Path(c.Root), h.Path(cmp.Or(c.Start, c.Dir)))
}

// Failed is the decision on a call that could not be checked at all. The policy
// may be nil.
func Failed(c call.Call, p *policy.Policy, cause error) Decision {
	d := Decision{Call: c, Policy: p, Failure: cause}
	d.conclude()
	return d
}

func (d *Decision) conclude() {
	if d.Failure != nil {
		verdict := rule.Ask
		if d.Policy != nil && d.Policy.FailClosed {
			verdict = rule.Deny
		}
		whole := effect.Effect{Step: &effect.Step{Text: d.Call.Summary()}}
		failure := judge.Finding{Rule: rule.Failure(d.Failure, verdict), Verdict: verdict, Effect: whole}
		if d.Policy != nil && d.Policy.Floor != nil && d.Policy.Floor.FailClosed {
			failure.Managed = d.Policy.Files.ManagedPolicy
		}
		d.Findings = append(d.Findings, failure)
	}
	for i := range d.Findings {
		switch f := &d.Findings[i]; {
		case f.Verdict != rule.Ask || !f.Rule.Is(rule.Review):
		case d.Call.Unattended:
			f.Verdict, f.Waived = rule.Allow, "nobody can be asked, and a checkpoint covers it"
		case d.Call.PromptsOff:
			f.Verdict, f.Waived = rule.Allow, "the user has switched prompts off, and a checkpoint covers it"
		}
	}
	d.settle()
}

// settle takes the verdict from the findings.
func (d *Decision) settle() {
	d.Verdict, d.Finding = rule.Allow, judge.Worst(d.Findings)
	if d.Finding == nil {
		return
	}
	d.Verdict = d.Finding.Verdict
	if d.Call.Unattended {
		d.Verdict = rule.Deny
	}
}
