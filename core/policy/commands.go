package policy

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/glob"
	"safety-net/core/policy/rulebook"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// The user's own rules about command lines. They are the one part of a policy that
// goes by how a command is written, so the matching is done here, and the judge
// only hears which rule a step has met.

// CommandMatch is a step that a custom rule or block_commands stops.
type CommandMatch struct {
	Step *effect.Step
	Rule *rule.Rule
}

// Targets lists what a step acts on.
type Targets func(*effect.Step) []effect.Target

// MatchCommands finds the steps that the user's rules stop. Source is the call's
// own text, which block_commands may also match as a whole.
func (p *Policy) MatchCommands(steps []*effect.Step, source string, targetsOf Targets) []CommandMatch {
	if len(p.BlockCommands) == 0 && !p.hasCustomRules() {
		return nil
	}
	var matches []CommandMatch
	add := func(step *effect.Step, r *rule.Rule) {
		if r != nil {
			matches = append(matches, CommandMatch{step, r})
		}
	}
	byProgram := map[string][]*rulebook.Rule{}
	runsAProgram := false
	for _, step := range steps {
		if len(step.Args) == 0 {
			continue
		}
		runsAProgram = true
		add(step, p.customRuleFor(step, byProgram, targetsOf))
		if len(p.BlockCommands) > 0 {
			plain := append([]string{step.Program()}, step.Args[1:]...)
			add(step, p.blockedCommand(strings.Join(step.Args, " "), strings.Join(plain, " "), step.Text))
		}
	}
	if runsAProgram && len(p.BlockCommands) > 0 {
		whole := strings.TrimSpace(source)
		add(&effect.Step{Text: whole}, p.blockedCommand(whole))
	}
	return matches
}

func (p *Policy) hasCustomRules() bool {
	for range p.CustomRules {
		return true
	}
	return false
}

// customRuleFor is the strictest rule that matches a step. After a declared wrapper,
// any later word may start the command.
func (p *Policy) customRuleFor(step *effect.Step, byProgram map[string][]*rulebook.Rule, targetsOf Targets) *rule.Rule {
	wrapper := p.IsWrapper(step.Program())
	words := withInput(step)
	for i, arg := range words {
		program := effect.ProgramName(arg)
		rules, known := byProgram[program]
		if !known {
			for r := range p.CustomRules {
				if len(r.Command) == len(program) && strings.EqualFold(r.Command, program) {
					rules = append(rules, r)
				}
			}
			byProgram[program] = rules
		}
		matched := strictest(rules, func(r *rulebook.Rule) bool {
			isMinded := func(t effect.Target) bool { return r.MatchesTarget(t, p.FailClosed) }
			return r.Matches(program, words[i:]) && (r.Target == nil || slices.ContainsFunc(targetsOf(step), isMinded))
		})
		if matched != nil {
			return Custom(matched)
		}
		if !wrapper || len(rules) > 0 && i > 0 || word.In(program, "echo printf grep rg cat") {
			break
		}
	}
	return nil
}

// withInput is a step's words, with each unknown one that xargs supplies marked as input.
func withInput(step *effect.Step) []string {
	if step.Parent == nil || !word.In(step.Parent.Program(), "xargs gxargs parallel") {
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

func (p *Policy) blockedCommand(spellings ...string) *rule.Rule {
	for _, g := range p.BlockCommands {
		if slices.ContainsFunc(spellings, g.Match) {
			reason := "guardrails.json blocks this command (block_commands: " + g.Text + ")."
			return usersRule(rule.GuardrailsBlockCommand, rule.ManualOnly, reason)
		}
	}
	return nil
}

// usersRule is marked as irreversible so that it holds inside scripts too.
func usersRule(id string, intent rule.Intent, reason string) *rule.Rule {
	return &rule.Rule{
		ID: id, Verdict: rule.Deny, Intent: intent, Traits: rule.Irreversible | rule.Explicit, Reason: reason,
	}
}

// AllowedCommand is the entry of allow_commands that covers a step, or "". What an
// allowed command starts is part of it.
func (p *Policy) AllowedCommand(step *effect.Step, source string) string {
	for _, g := range p.AllowCommands {
		for at := step; at != nil; at = at.Parent {
			if len(at.Args) > 0 && (matchesWords(g, at.Args) || matchesSource(g, at.Text) || matchesSource(g, source)) {
				return g.Text
			}
		}
	}
	return ""
}

// climbsOut reports whether a wildcard would stand for a way out of the folder that it names.
func climbsOut(g *glob.Glob, text string) bool {
	return g.Text != "*" && strings.Count(text, "/..") > strings.Count(g.Text, "/..")
}

func matchesWords(g *glob.Glob, args []string) bool {
	text := word.Quote(args...)
	if plain := strings.Join(args, " "); !strings.ContainsAny(plain, operators) && g.Match(plain) {
		text = plain
	}
	return g.Match(text) && !climbsOut(g, text)
}

const operators = ";&|<>()`\n"

// matchesSource matches shell source, in which no wildcard may stand for an operator.
func matchesSource(g *glob.Glob, text string) bool {
	keepOperator := func(r rune) rune {
		if strings.ContainsRune(operators, r) {
			return r
		}
		return -1
	}
	text = strings.TrimSpace(text)
	hasSameOperators := strings.Map(keepOperator, text) == strings.Map(keepOperator, g.Text)
	return g.Match(text) && hasSameOperators && !climbsOut(g, text)
}
