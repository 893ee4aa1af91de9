// Package judge decides which rules the effects of a call break. It is the only
// place that decides: tracing states what would happen, and the judge weighs that
// against the policy and the facts. It never reads a command's arguments.
//
// Each kind of effect has a file here that finds the rule for it. They all end in
// [Judge.report], which asks whether anything excuses the effect (excuse.go). An
// excused effect is still recorded, with the reason, so that explain can show it.
package judge

import (
	"cmp"
	"strings"
	"sync"

	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/facts"
	"safety-net/core/policy"
	"safety-net/core/policy/session"
	"safety-net/core/rule"
)

// Judge holds what the verdict on one call depends on.
type Judge struct {
	Policy  *policy.Policy
	Places  *place.Map
	Secrets *policy.Secrets
	Facts   *facts.Facts
	// Source is the call's own text, which the user's lists of commands may match as a whole.
	Source string
	// Tool and Input are the call as the agent made it, for the policy to match its rules on tools against.
	Tool, Input string

	steps    []*effect.Step
	effects  []effect.Effect
	findings []Finding
	// operations are all of the call's, and passed counts those before the effect at hand.
	operations []effect.Effect
	passed     int
	// created has the steps that make each thing, among the operations up to searched.
	created  map[session.Entry][]*effect.Step
	searched int
	// targets are those of the operations by step, once a custom rule has asked for them.
	targets map[*effect.Step][]effect.Target

	// These are kept by path, since a script may add to one log a thousand times.
	secretRules map[string]*rule.Rule
	places      map[string]place.Place
	ownParts    map[string]place.Own
}

// Finding is one rule that one effect breaks.
type Finding struct {
	Rule    *rule.Rule
	Verdict rule.Verdict
	Effect  effect.Effect
	// Waived says why the verdict is Allow although the rule matches.
	Waived string
	// Lifted is set when Waived is a proof that nothing of the user's is at stake, and
	// DiscardsOwnWork when that is because the work is the session's own.
	Lifted, DiscardsOwnWork bool
	// Approval is what a person's yes would cover for the rest of the session.
	Approval session.Entry
	// Shows is what a refusal can safely tell of the file that it keeps from the agent.
	Shows string
	// Managed is the administrator's file that the stop comes from, if any.
	Managed string

	// stakes is set where more can be found out than the rule says. That runs git, so
	// it waits until a refusal is worded.
	stakes func() stakes
}

// Stakes says what the effect would lose, and what to do instead.
func (f *Finding) Stakes() (loss, wayOn string) {
	var s stakes
	if f.stakes != nil {
		s = f.stakes()
	}
	return cmp.Or(s.loss, f.Rule.Reason), cmp.Or(s.wayOn, f.Rule.Safer)
}

// Findings judges all that a call would do.
func (j *Judge) Findings(steps []*effect.Step, effects []effect.Effect) []Finding {
	j.steps, j.effects, j.findings = steps, effects, nil
	j.secretRules, j.places, j.ownParts = map[string]*rule.Rule{}, map[string]place.Place{}, map[string]place.Own{}
	j.operations, j.passed, j.targets = nil, 0, nil
	j.created, j.searched = nil, 0
	for _, e := range effects {
		if e.Operation != nil {
			j.operations = append(j.operations, e)
		}
	}
	j.removesEverything(effects)
	for _, e := range effects {
		switch e.Kind {
		case effect.Operate:
			j.operation(e)
			j.passed++
		case effect.Use, effect.Read, effect.Disclose:
			j.read(e)
		case effect.Write, effect.Overwrite:
			j.write(e)
		case effect.Revise:
			j.changesGuard(e)
		case effect.Chmod:
			j.chmod(e)
		case effect.Move, effect.Delete:
			j.remove(e)
		}
	}
	j.custom(steps)
	// A call that is denied anyway is not worth walking its targets.
	if worst := Worst(j.findings); worst == nil || worst.Verdict != rule.Deny {
		j.unsaved(effects)
	}
	j.showSettings(Worst(j.findings))
	return j.findings
}

// Worst is the finding that decides a call, or nil if none stops it.
func Worst(findings []Finding) *Finding {
	var worst *Finding
	for i := range findings {
		if f := &findings[i]; f.Verdict != rule.Allow && (worst == nil || f.rank() > worst.rank()) {
			worst = f
		}
	}
	return worst
}

func (f *Finding) rank() int {
	if f.Verdict == rule.Deny && f.Rule.Is(rule.Catastrophic) {
		return int(rule.Deny) + 1
	}
	return int(f.Verdict)
}

// flag is [Judge.report] for a built-in rule.
func (j *Judge) flag(id string, e effect.Effect) { j.report(rule.Get(id), e) }

// report records that e breaks r, unless something excuses it, and returns the verdict.
func (j *Judge) report(r *rule.Rule, e effect.Effect) rule.Verdict {
	f := Finding{Rule: r, Effect: e, Waived: "the rule is off"}
	if verdict := j.Policy.Verdict(r); verdict != rule.Allow && j.Policy.Covers(r) {
		f.Waived = j.excuse(r, e)
		if f.Waived == "" {
			f.Rule = reportedUnder(r, e.Step.Guess)
			f.Verdict = min(verdict, j.Policy.Verdict(f.Rule))
		}
	}
	if f.Verdict != rule.Allow {
		j.weighState(&f)
	}
	j.findings = append(j.findings, f)
	return f.Verdict
}

// weighState looks at the state of things for a finding that would stop the call. It
// either lifts the stop, or words what is at stake.
func (j *Judge) weighState(f *Finding) {
	if f.Verdict == rule.Ask {
		f.Approval = j.approvalFor(f.Rule, f.Effect)
	}
	if j.isApproved(f.Approval) {
		f.Verdict, f.Waived = rule.Allow, "the user has approved the same in this session"
	} else if p := j.proofFor(f.Rule, f.Effect); p.fact != "" {
		f.Verdict, f.Waived = rule.Allow, p.fact
		f.Lifted, f.DiscardsOwnWork = true, p.discardsOwnWork
	} else if f.Rule.Is(rule.InProduction) {
		loss := strings.Replace(f.Rule.Reason, "production", "production ("+j.production(f.Effect)+")", 1)
		f.stakes = func() stakes { return stakes{loss: loss} }
	} else if isGit(f.Effect) && f.Rule.Verb == f.Effect.Operation.Verb {
		atThisPoint, op := *j, f.Effect.Operation
		f.stakes = sync.OnceValue(func() stakes { return atThisPoint.gitStakes(op) })
	}
}

// reportedUnder is the rule that a finding is recorded with. What was only found in
// text that may be no command has rules of its own, which a user can switch off
// without switching off the user's own rules.
func reportedUnder(r *rule.Rule, guess effect.Guess) *rule.Rule {
	switch {
	case r.Is(rule.Explicit) && r.ID != policy.DenyPath:
	case guess == effect.Unparsed && !r.Is(rule.Catastrophic) && r.Gate == "":
		return rule.Get(rule.RawTextDangerousCommand)
	case guess == effect.CodeLiteral:
		return rule.Get(rule.InterpreterDangerousCommand)
	}
	return r
}

func (j *Judge) placeOf(e effect.Effect) place.Place {
	if e.Remote {
		return place.OfRemote(e.Path)
	}
	return kept(j.places, e.Path, j.Places.Of)
}

func (j *Judge) ownAt(path string) place.Own { return kept(j.ownParts, path, j.Places.Own) }

// kept is what find says of a path, which is asked only once.
func kept[T any](answers map[string]T, path string, find func(string) T) T {
	answer, isKept := answers[path]
	if !isKept {
		answer = find(path)
		answers[path] = answer
	}
	return answer
}

func (j *Judge) inWorkFolder(e effect.Effect) bool { return !e.Remote && j.Facts.InWorkFolder(e.Path) }
