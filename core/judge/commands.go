package judge

import (
	"slices"
	"strings"

	"safety-net/core/effect"
	"safety-net/core/glob"
	"safety-net/core/option"
	"safety-net/core/place"
	"safety-net/core/policy"
	"safety-net/core/rule"
	"safety-net/core/rulebook"
	"safety-net/core/trace"
	"safety-net/core/word"
)

const (
	customPrefix   = "custom."
	blockedCommand = "guardrails.block-command"
)

// commands judges each step by the user's own rules.
func (j *Judge) commands(steps []*effect.Step) {
	byProgram := map[string][]*rulebook.Rule{}
	var whole *effect.Step
	for _, step := range steps {
		if len(step.Args) == 0 {
			continue
		}
		if whole == nil {
			whole = &effect.Step{Text: strings.TrimSpace(j.Source)}
		}
		j.customRules(step, byProgram)
		if len(j.Policy.BlockCommands) > 0 {
			plain := append([]string{trace.ProgramName(step.Args[0])}, step.Args[1:]...)
			j.blockCommands(step, strings.Join(step.Args, " "), strings.Join(plain, " "), step.Text)
		}
	}
	if whole != nil {
		j.blockCommands(whole, whole.Text)
	}
}

// customRules reports the first rule that matches a step. After a declared
// wrapper, any later word may start the command.
func (j *Judge) customRules(step *effect.Step, byProgram map[string][]*rulebook.Rule) {
	wrapper := j.Policy.IsWrapper(trace.ProgramName(step.Args[0]))
	words := withInput(step)
	for i, arg := range words {
		program := trace.ProgramName(arg)
		rules, known := byProgram[program]
		if !known {
			for r := range j.Policy.CustomRules {
				if len(r.Command) == len(program) && strings.EqualFold(r.Command, program) {
					rules = append(rules, r)
				}
			}
			byProgram[program] = rules
		}
		for _, r := range rules {
			if r.Matches(program, words[i:]) {
				j.stop(step, customPrefix+r.Key(), r.Intent, "["+r.Key()+"] "+r.Reason)
				return
			}
		}
		if !wrapper || len(rules) > 0 && i > 0 || word.In(program, "echo printf grep rg cat") {
			return
		}
	}
}

// withInput is a step's words, with each unknown one that xargs supplies marked as input.
func withInput(step *effect.Step) []string {
	if outer := step.Parent; outer == nil || len(outer.Args) == 0 || !word.In(trace.ProgramName(outer.Args[0]), "xargs gxargs parallel") {
		return step.Args
	}
	words := slices.Clone(step.Args)
	for i, w := range words {
		if w != "" && word.Fill(w, "") == "" {
			words[i] = word.Input
		}
	}
	return words
}

func (j *Judge) blockCommands(step *effect.Step, spellings ...string) {
	for _, g := range j.Policy.BlockCommands {
		if slices.ContainsFunc(spellings, g.Match) {
			j.stop(step, blockedCommand, rule.ManualOnly, "guardrails.json blocks this command (block_commands: "+g.Text+").")
			return
		}
	}
}

// stop reports a rule of the user's own. Those hold inside scripts too.
func (j *Judge) stop(step *effect.Step, id string, intent rule.Intent, reason string) {
	r := &rule.Rule{ID: id, Verdict: rule.Deny, Intent: intent, Traits: rule.Irreversible, Reason: reason}
	e := effect.Effect{Kind: effect.Operation, Step: step, Rule: id}
	if step.Guess == effect.Unparsed || step.Guess == effect.CodeLiteral {
		// Under its own id, so that switching off the built-in rules for such text leaves it on.
		if j.excuse(r, e) == "" {
			j.findings = append(j.findings, Finding{Rule: r, Verdict: r.Verdict, Effect: e})
		}
		return
	}
	j.report(r, e, "")
}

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
