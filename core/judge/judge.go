// Package judge decides which rules the effects of a call break.
package judge

import (
	"strings"

	"safety-net/core/disk"
	"safety-net/core/effect"
	"safety-net/core/place"
	"safety-net/core/policy"
	"safety-net/core/rule"
	"safety-net/core/secret"
	"safety-net/core/trace"
	"safety-net/core/word"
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
		case effect.Restore:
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

func (j *Judge) excuse(r *rule.Rule, e effect.Effect) string {
	guessed := e.Step.Guess == effect.LaterWords || e.Step.Guess == effect.CodeLiteral
	switch {
	case guessed && (!r.Is(rule.Irreversible) || r.Verdict != rule.Deny && e.Kind != effect.Operation):
		return "the words only look like a command"
	case j.lenient(e) && !irreversible(r, e):
		return "in a script, only what is certain and cannot be undone counts"
	case r.Is(rule.Catastrophic):
		return ""
	}
	return j.excusedByPolicy(e)
}

// lenient reports whether e comes from a file, at a level that trusts files.
func (j *Judge) lenient(e effect.Effect) bool { return e.Step.Script != "" && !j.Policy.FailClosed }

func irreversible(r *rule.Rule, e effect.Effect) bool {
	switch {
	case e.Step.Guess != effect.Certain:
		return false
	case r.Secret():
		// Scripts make and remove their own test keys.
		isKey := strings.HasPrefix(r.ID, "secret.ext")
		return e.Kind == effect.Disclose && (e.Exists || !isKey) || e.Kind == effect.Delete && e.Exists && !isKey
	case r.ID == "rm.outside-project":
		return e.Kind == effect.Delete && e.Exists
	case r.Gate == rule.ParanoidRm:
		return true
	}
	return r.Is(rule.Irreversible) && (e.Kind != effect.Delete || word.Verifiable(e.Path))
}

func (j *Judge) placeOf(e effect.Effect) place.Place {
	if e.Remote {
		return place.OfRemote(e.Path)
	}
	return j.Places.Of(e.Path)
}

// operation judges what a program model has already named.
func (j *Judge) operation(e effect.Effect) {
	r := rule.Get(e.Rule)
	if e.Path == "" {
		j.report(r, e, "")
		return
	}
	var repository place.Repository
	if strings.HasPrefix(r.ID, "git.") && !e.Remote {
		repository = j.Places.RepositoryOf(e.Path)
	}
	// The other work trees of a repository share its branches and stashes.
	local := r.Is(rule.LocalDiscard) && !e.Recursive
	switch {
	case j.placeOf(e) == place.Temporary && (!repository.Linked() || local || r.ID == "git.worktree-remove-force"):
		j.report(r, e, "it happens in a temporary folder")
	case j.lenient(e) && strings.HasPrefix(r.ID, "git.") && !e.Remote && (j.Places.Disk.Planned(e.Path) || j.Places.Disk.Kind(e.Path) != disk.Folder):
		j.report(r, e, "the script works in a repository of its own")
	case j.Policy.WorktreeMode && local && word.Known(strings.Join(e.Step.Args, "")) && repository.Verified(j.Places.Disk):
		j.report(r, e, "worktree mode allows it in a linked work tree")
	default:
		j.report(r, e, "")
	}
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
