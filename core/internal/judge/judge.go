// Package judge decides which rules the effects of a call break.
package judge

import (
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

// Judge holds what a verdict depends on.
type Judge struct {
	Policy  *policy.Policy
	Places  *place.Map
	Secrets *secret.Finder
	// Source is the call's own text, which allow_commands may match as a whole.
	Source string
	// WorkFolders lists the agent's own folders outside the project.
	WorkFolders func() []string

	findings    []Finding
	workFolders []string
	linked      map[string]string // settings files that are links, by their targets
}

// Finding is one rule that one effect breaks.
type Finding struct {
	Rule    *rule.Rule
	Verdict rule.Verdict
	Effect  effect.Effect
	// Waived says why the verdict is Allow although the rule matches.
	Waived string
}

// Findings judges a trace.
func (j *Judge) Findings(traced trace.Result) []Finding {
	j.findings = nil
	j.removesEverything(traced.Effects)
	for _, e := range traced.Effects {
		switch e.Kind {
		case effect.Operation:
			j.operation(e)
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
	j.commands(traced.Steps)
	return j.findings
}

// Worst is the finding that decides a call, or nil if none stops it.
func Worst(findings []Finding) *Finding {
	var worst *Finding
	rank := func(f *Finding) int {
		if f.Verdict == rule.Deny && f.Rule.Is(rule.Catastrophic) {
			return int(rule.Deny) + 1
		}
		return int(f.Verdict)
	}
	for i := range findings {
		if f := &findings[i]; f.Verdict != rule.Allow && (worst == nil || rank(f) > rank(worst)) {
			worst = f
		}
	}
	return worst
}

func (j *Judge) flag(id string, e effect.Effect) { j.report(rule.Get(id), e, "") }

// report records that e breaks r, unless something excuses it.
func (j *Judge) report(r *rule.Rule, e effect.Effect, waived string) {
	verdict := j.Policy.Verdict(r)
	if waived == "" && verdict != rule.Allow {
		waived = j.excuse(r, e)
	}
	switch {
	case verdict == rule.Allow:
		waived = "the rule is off"
	case waived != "":
		verdict = rule.Allow
	case e.Step.Guess == effect.Unparsed && !r.Is(rule.Catastrophic) && r.Gate == "":
		r = rule.Get("raw-text.dangerous-command")
		verdict = min(verdict, j.Policy.Verdict(r))
	case e.Step.Guess == effect.CodeLiteral:
		r = rule.Get("interpreter.dangerous-command")
		verdict = min(verdict, j.Policy.Verdict(r))
	}
	j.findings = append(j.findings, Finding{r, verdict, e, waived})
}

func (j *Judge) placeOf(e effect.Effect) place.Place {
	if e.Remote {
		return place.OfRemote(e.Path)
	}
	return j.Places.Of(e.Path)
}

// inWorkFolder reports whether e happens in one of the agent's own folders.
func (j *Judge) inWorkFolder(e effect.Effect) bool {
	if j.workFolders == nil {
		j.workFolders = append([]string{}, j.Places.Worktrees()...)
		if j.WorkFolders != nil {
			j.workFolders = append(j.workFolders, j.WorkFolders()...)
		}
	}
	return !e.Remote && j.Places.InAny(j.workFolders, e.Path)
}
