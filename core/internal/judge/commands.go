package judge

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/policy/rulebook"
	"safety-net/core/rule"
	"safety-net/core/support/word"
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
