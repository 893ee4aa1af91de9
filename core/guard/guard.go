// Package guard checks a tool call. [Check] is the one function behind the
// hook, explain and everything else that gives a verdict.
//
//	decision := guard.Check(host.Current(), guard.Command("git reset --hard", dir))
//	if decision.Verdict != rule.Allow {
//		fmt.Println(decision.Reason())
//	}
//
// It reads files and runs nothing, writes nothing and keeps no state.
package guard

import (
	"fmt"

	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/judge"
	"safety-net/core/internal/program"
	"safety-net/core/internal/secret"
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

	// Policy and Places are nil only if the guard failed before it had them.
	Policy *policy.Policy
	Places *place.Map

	// Fingerprint identifies a stopped call that the user may allow, and Permit
	// is set when they have.
	Fingerprint string
	Permit      *permit.Permit
	unpermitted *Decision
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
	defer func() {
		if cause := recover(); cause != nil {
			d.Failure = fmt.Errorf("internal error: %v", cause)
		}
		d.conclude()
		d.applyPermit()
	}()
	d.Places = Locate(h, c)
	d.Policy = load(d.Places)
	c = asDeclared(c, d.Policy)
	d.Call = c
	dir := paths.Clean(h.Path(c.Dir))
	if !paths.IsAbs(dir) {
		d.Failure = fmt.Errorf("its working folder %q is not an absolute path", c.Dir)
		return d
	}
	j := NewJudge(d.Places, d.Policy)
	j.Source, j.WorkFolders = c.Summary(), c.WorkFolders
	config := trace.Config{Host: h, Disk: d.Places.Disk, Program: program.Run, Secret: j.Secret, Wrapper: d.Policy.IsWrapper}
	d.Trace = trace.Run(config, dir, func(p trace.Process) { perform(p, c) })
	d.Failure = d.Trace.Err
	d.Findings = j.Findings(d.Trace)
	// A call that is denied anyway is not worth walking its targets.
	if worst := judge.Worst(d.Findings); worst == nil || worst.Verdict != rule.Deny {
		d.Findings = j.Unsaved(d.Trace.Effects)
	}
	return d
}

// Locate finds the project that a call belongs to.
func Locate(h *host.Host, c call.Call) *place.Map {
	start := c.Start
	if start == "" {
		start = c.Dir
	}
	return place.New(h, disk.New(h), h.Path(c.Root), h.Path(start))
}

// SecretTest returns a function that reports whether the policy keeps a file's contents secret.
func SecretTest(places *place.Map, p *policy.Policy) func(path string) bool {
	return NewJudge(places, p).Secret
}

// NewJudge prepares a judge for a project under a policy.
func NewJudge(places *place.Map, p *policy.Policy) *judge.Judge {
	return &judge.Judge{Policy: p, Places: places, Secrets: &secret.Finder{
		Host: places.Host, Disk: places.Disk, Home: places.Home, Project: places.Project,
		Enabled: func(id string) bool { return p.Verdict(rule.ForSecret(id)) != rule.Allow },
	}}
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
		step := &effect.Step{Text: d.Call.Summary()}
		d.Findings = append(d.Findings, judge.Finding{Rule: rule.Failure(d.Failure, verdict), Verdict: verdict, Effect: effect.Effect{Step: step}})
	}
	for i := range d.Findings {
		if f := &d.Findings[i]; d.Call.Unattended && f.Verdict == rule.Ask && f.Rule.Is(rule.Review) {
			f.Verdict, f.Waived = rule.Allow, "nobody can be asked, and a checkpoint covers it"
		}
	}
	if d.Finding = judge.Worst(d.Findings); d.Finding == nil {
		return
	}
	if d.Verdict = d.Finding.Verdict; d.Call.Unattended {
		d.Verdict = rule.Deny
	}
}

// ReadOnly reports whether the call certainly changes no file.
func (d *Decision) ReadOnly() bool {
	if d.Failure != nil || d.Call.Opaque {
		return false
	}
	for _, step := range d.Trace.Steps {
		if !step.Inert {
			return false
		}
	}
	for _, e := range d.Trace.Effects {
		if e.Kind == effect.Operation || e.Kind.Changes() && (e.Remote || d.Places.Of(e.Path) != place.Temporary) {
			return false
		}
	}
	return true
}
