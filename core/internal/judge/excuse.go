package judge

import (
	"slices"
	"strings"

	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/glob"
	"safety-net/core/internal/option"
	"safety-net/core/policy"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// excusedByPolicy says why the user allows the step that has this effect, or "".
func (j *Judge) excusedByPolicy(e effect.Effect) string {
	switch {
	case e.Rule == blockedCommand || e.Rule == policy.DenyPath || strings.HasPrefix(e.Rule, customPrefix):
		return ""
	case j.Policy.SecretReads && e.Kind <= effect.Disclose:
		return "the policy allows reading secrets"
	case j.Policy.FeatureForcePush && word.In(e.Rule, "git.push-force git.push-delete") && j.pushesFeatureBranch(e.Step):
		return "the policy allows it on a feature branch"
	case e.Rule == "" && e.Kind == effect.Delete && j.expendable(e) && j.Places.Own(e.Path) == place.NotOwn && j.secretOf(e) == nil:
		return "allow_paths covers it" // so it needs no checkpoint
	}
	for _, g := range j.Policy.AllowCommands {
		// What an allowed command starts is part of it.
		for step := e.Step; step != nil; step = step.Parent {
			if len(step.Args) > 0 && (matchesWords(g, step.Args) || matchesSource(g, step.Text) || matchesSource(g, j.Source)) {
				return "allow_commands has " + g.Text
			}
		}
	}
	return ""
}

// climbs reports whether a wildcard would stand for a way out of the folder that it names.
func climbs(g *glob.Glob, text string) bool {
	return g.Text != "*" && strings.Count(text, "/..") > strings.Count(g.Text, "/..")
}

func matchesWords(g *glob.Glob, args []string) bool {
	text := word.Quote(args...)
	if plain := strings.Join(args, " "); !strings.ContainsAny(plain, operators) && g.Match(plain) {
		text = plain
	}
	return g.Match(text) && !climbs(g, text)
}

const operators = ";&|<>()`\n"

// matchesSource matches shell source, in which no wildcard may stand for an operator.
func matchesSource(g *glob.Glob, text string) bool {
	only := func(r rune) rune {
		if strings.ContainsRune(operators, r) {
			return r
		}
		return -1
	}
	text = strings.TrimSpace(text)
	return g.Match(text) && strings.Map(only, text) == strings.Map(only, g.Text) && !climbs(g, text)
}

// pushesFeatureBranch reports whether a git push certainly leaves main and master alone.
func (j *Judge) pushesFeatureBranch(step *effect.Step) bool {
	at := slices.Index(step.Args, "push")
	if at < 0 {
		return false
	}
	args := option.Parse(step.Args[at+1:], "-o|--push-option= --repo= --receive-pack|--exec= --all|--branches --tags --mirror --prune", 0)
	refspecs := args.From(1)
	if len(refspecs) == 0 {
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		branch := strings.TrimLeft(refspec[strings.LastIndexByte(refspec, ':')+1:], "+")
		if branch = strings.TrimPrefix(strings.TrimPrefix(branch, "refs/"), "heads/"); branch == "HEAD" || branch == "@" {
			// The branch on disk counts only if nothing can have changed it first.
			if branch = ""; at == 1 && step.Remote == "" && step.Text == strings.TrimSpace(j.Source) && step.Script == "" {
				branch = j.Places.RepositoryOf(step.Dir).Branch(j.Places.Host, j.Places.Disk)
			}
		}
		if branch == "" || !word.Known(branch) || strings.Contains(branch, "*") || word.In(branch, "main master") {
			return false
		}
	}
	return !args.Has("--all --tags --mirror --prune")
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
