package manage

import (
	"slices"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
	"safety-net/core/rule"
)

// Check reads a rulebook and runs its tests. A test is only judged, on a machine with no
// files, and never executed. Failures are noted in f.
func Check(f *configfile.File, name string) *rulebook.Book {
	b := rulebook.ReadBook(f, name)
	for _, t := range b.Tests() {
		if b.Format != 2 && t.Command != "" { // cc-safety-net never ran these, so published ones may be wrong.
			continue
		}
		if failure := failureOf(b, t); failure != "" {
			f.Reject(t.At, t.Field, failure)
		}
	}
	return b
}

// failureOf says why a test fails, or is "".
func failureOf(b *rulebook.Book, t rulebook.Test) string {
	blank := &host.Host{Home: "/home/user", FS: host.Empty{}}
	d := guard.CheckWith(blank, callOf(t), func(places *place.Map) *policy.Policy { return policy.OfRulebook(places, b) })
	matched := decidingRule(b, &d)
	// A published test may rest on cc-safety-net's narrower matching of commands.
	narrow := matched
	if matched != nil && matched.Command != "" && matched.Target == nil {
		narrow = surestMatch(b, d.Trace.Steps)
	}
	isNamed := func(r *rulebook.Rule) bool { return r != nil && r.Name == t.Rule }
	subject := "`" + t.Subject() + "`"
	switch {
	case !t.Blocked && narrow != nil:
		return "expected " + subject + " to be allowed, but " + narrow.Name + " matches"
	case !t.Blocked:
		return ""
	case matched == nil:
		return "expected " + t.Rule + " to block " + subject + ", but no rule matches"
	case !isNamed(matched) && !isNamed(narrow):
		return "expected " + t.Rule + " to block " + subject + ", but " + matched.Name + " matches first"
	case t.Asked && matched.Verdict != rule.Ask:
		return "expected " + t.Rule + " to ask about " + subject + ", but it is denied"
	}
	return ""
}

func callOf(t rulebook.Test) call.Call {
	const project = "/project"
	if t.Command != "" {
		return guard.Command(t.Command, project)
	}
	c := call.Call{Dir: project, Tool: t.Tool, Input: t.Input}
	if t.Path != "" {
		actions := map[string]call.Action{
			rulebook.Reads: call.Read, rulebook.Writes: call.Write, rulebook.Deletes: call.Delete,
		}
		c.Files = []call.File{{Action: actions[t.Effect], Path: t.Path}}
	}
	return c
}

// decidingRule is the first of the book's strictest rules that stop a call, or nil.
func decidingRule(b *rulebook.Book, d *guard.Decision) (deciding *rulebook.Rule) {
	for _, f := range d.Findings {
		name, isOurs := strings.CutPrefix(f.Rule.ID, rule.CustomPrefix+b.Name+"/")
		if isOurs && f.Verdict != rule.Allow && (deciding == nil || f.Verdict > deciding.Verdict) {
			deciding = &b.Rules[slices.IndexFunc(b.Rules, func(r rulebook.Rule) bool { return r.Name == name })]
		}
	}
	return deciding
}

func surestMatch(b *rulebook.Book, steps []*effect.Step) *rulebook.Rule {
	for _, step := range steps {
		if len(step.Args) == 0 || step.Parent != nil {
			continue
		}
		for i := range b.Rules {
			if r := &b.Rules[i]; r.Target == nil && r.MatchesSurely(step.Program(), step.Args) {
				return r
			}
		}
	}
	return nil
}
