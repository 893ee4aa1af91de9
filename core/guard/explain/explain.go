// Package explain describes a decision step by step, for people and as JSON.
// The top-level fields are cc-safety-net's.
package explain

import (
	"fmt"
	"slices"

	"safety-net/core/guard"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/judge"
	"safety-net/core/redact"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// The most that an explanation lists. What a rule matched is always listed.
const (
	maxSteps   = 512
	maxEffects = 128
	maxText    = 2048
)

// Result is a decision, explained.
type Result struct {
	Trace   Trace  `json:"trace"`
	Result  string `json:"result"`  // "allowed" or "blocked"
	Verdict string `json:"verdict"` // tells "ask" from "deny"
	Reason  string `json:"reason,omitempty"`
	Segment string `json:"segment,omitempty"`
	RuleID  string `json:"ruleId,omitempty"`
	// WouldBe is the verdict that a trial spares the call. RuleID is then the rule for that.
	WouldBe string `json:"wouldBe,omitempty"`
	// ManagedBy is the administrator's file that the stop comes from.
	ManagedBy string `json:"managedBy,omitempty"`
	Project   string `json:"project"`
	Settings
}

// Trace is the steps that a call would take.
type Trace struct {
	Steps   []Step `json:"steps"`
	Omitted int    `json:"omittedSteps,omitempty"`
}

// Step is one command, with its arguments expanded.
type Step struct {
	Depth   int      `json:"depth"`
	Command string   `json:"command"`
	Dir     string   `json:"cwd,omitempty"` // when it is not the call's
	Script  string   `json:"script,omitempty"`
	Remote  string   `json:"remote,omitempty"`
	Effects []Effect `json:"effects,omitempty"`
}

// Effect is something that a step does, or a rule that it matches.
type Effect struct {
	Kind      string `json:"kind"` // a kind of effect, or "rule"
	Path      string `json:"path,omitempty"`
	Place     string `json:"place,omitempty"`
	Recursive bool   `json:"recursive,omitempty"`
	Tool      string `json:"tool,omitempty"`
	Verb      string `json:"verb,omitempty"`
	Target    string `json:"target,omitempty"`
	Rule      string `json:"rule,omitempty"`
	Verdict   string `json:"verdict,omitempty"`
	Waived    string `json:"waived,omitempty"`
}

func (e Effect) String() string {
	switch {
	case e.Waived != "":
		return fmt.Sprintf("passes %s: %s", e.Rule, e.Waived)
	case e.Rule != "" && e.Path != "":
		return fmt.Sprintf("%s by %s: %s", e.Verdict, e.Rule, e.Path)
	case e.Rule != "":
		return fmt.Sprintf("%s by %s", e.Verdict, e.Rule)
	case e.Target != "":
		return fmt.Sprintf("%s (%s)", e.Verb, e.Target)
	case e.Verb != "":
		return e.Verb
	case e.Recursive:
		return fmt.Sprintf("%s %s and all below it (%s)", e.Kind, e.Path, e.Place)
	}
	return fmt.Sprintf("%s %s (%s)", e.Kind, e.Path, e.Place)
}

// Of explains a decision that has a policy.
func Of(d *guard.Decision) Result {
	r := Result{
		Result: "allowed", Verdict: d.Verdict.String(), Project: d.Places.Project,
		Reason: d.Reason(), Segment: shown(d.Segment()), Trace: traceOf(d), Settings: settingsOf(d),
	}
	if d.Finding != nil {
		r.Result, r.RuleID = "blocked", d.Finding.Rule.ID
		r.ManagedBy = d.Finding.Managed
	}
	if o := d.Observed; o != nil {
		r.WouldBe, r.RuleID, r.ManagedBy = o.Verdict.String(), o.RuleID, o.Managed
		r.Reason, r.Segment = o.Reason, shown(o.Segment)
	}
	return r
}

func shown(text string) string {
	text, shortened := redact.Cut(word.Show(text), maxText)
	if shortened {
		text += "..."
	}
	return text
}

func traceOf(d *guard.Decision) Trace {
	effects, stops := map[*effect.Step][]Effect{}, map[*effect.Step]bool{}
	for _, e := range d.Trace.Effects {
		if len(effects[e.Step]) < maxEffects && !isAboutCode(e) {
			effects[e.Step] = append(effects[e.Step], described(e, d.Places))
		}
	}
	for i, f := range d.Findings {
		step, decides := f.Effect.Step, &d.Findings[i] == d.Finding
		stops[step] = stops[step] || decides
		if len(effects[step]) >= 2*maxEffects && !decides {
			continue
		}
		if e := matched(f); !slices.Contains(effects[step], e) { // a rule that is off matches once for each path
			effects[step] = append(effects[step], e)
		}
	}
	trace, hidden := Trace{Steps: []Step{}}, assignedSecrets(d.Call.Summary())
	for _, step := range d.Trace.Steps {
		if len(trace.Steps) >= maxSteps && !stops[step] {
			trace.Omitted++
			continue
		}
		s := Step{
			Command: shown(hidden.Replace(commandOf(step))), Script: shown(step.Script), Remote: shown(step.Remote),
			Effects: effects[step],
		}
		for i := range s.Effects {
			s.Effects[i].Path = hidden.Replace(s.Effects[i].Path)
			s.Effects[i].Target = hidden.Replace(s.Effects[i].Target)
		}
		for outer := step.Parent; outer != nil; outer = outer.Parent {
			s.Depth++
		}
		if step.Dir != paths.Clean(d.Call.Dir) {
			s.Dir = shown(step.Dir)
		}
		trace.Steps = append(trace.Steps, s)
	}
	return trace
}

func commandOf(step *effect.Step) string {
	switch {
	case len(step.Args) == 0:
		return step.Text
	case word.In(step.Args[0], "< <> > >> >| &> &>> >& [ [["):
		return step.Args[0] + " " + word.Quote(step.Args[1:]...)
	}
	return word.Quote(step.Args...)
}

// isAboutCode reports whether an operation only says that code cannot be followed.
// The rule that it matches tells that in full.
func isAboutCode(e effect.Effect) bool {
	if e.Operation == nil {
		return false
	}
	r := rule.ForVerb(e.Operation.Verb)
	return r != nil && r.Gate != ""
}

func described(e effect.Effect, places *place.Map) Effect {
	if op := e.Operation; op != nil {
		return Effect{Kind: e.Kind.String(), Tool: shown(op.Tool), Verb: string(op.Verb), Target: shown(op.Target.String())}
	}
	where := places.Of(e.Path)
	if e.Remote {
		where = place.OfRemote(e.Path)
	}
	return Effect{Kind: e.Kind.String(), Path: shown(e.Path), Place: where.String(), Recursive: e.Recursive}
}

func matched(f judge.Finding) Effect {
	e := Effect{Kind: "rule", Rule: f.Rule.ID, Verdict: f.Verdict.String(), Waived: f.Waived}
	if f.Effect.Kind != effect.Operate && f.Verdict != rule.Allow {
		e.Path = shown(f.Effect.Path)
	}
	return e
}
