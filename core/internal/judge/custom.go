package judge

import (
	"slices"

	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/policy"
)

// custom judges a call by the rulebooks and block_commands. The policy matches what goes
// by spelling, which is command lines and tools' inputs. Paths and targets are facts.
func (j *Judge) custom(steps []*effect.Step) {
	for _, match := range j.Policy.MatchCommands(steps, j.Source, j.targetsOf) {
		j.report(match.Rule, effect.Effect{Kind: effect.Operate, Step: match.Step})
	}
	for _, r := range j.Policy.MatchTool(j.Tool, j.Input) {
		j.report(r, effect.Effect{Kind: effect.Operate, Step: &effect.Step{Text: j.Tool + " " + j.Input}})
	}
	for _, r := range j.Policy.PathRules {
		for _, e := range j.effects {
			if r.Minds(e.Kind) && j.listed(r.List, e, j.takesFolder(e)) != "" {
				j.report(policy.Custom(r.Rule), e)
			}
		}
	}
}

// takesFolder reports whether e counts for all that lies in its folder. A search of the
// whole project stays allowed, as it does with a .env there.
func (j *Judge) takesFolder(e effect.Effect) bool {
	folder, _ := contentsOf(e.Path)
	return e.Kind.Changes() || e.Kind != effect.Use && j.Places.Of(folder) != place.Project
}

// targetsOf lists what a step acts on, whether or not a built-in rule minds the act.
func (j *Judge) targetsOf(step *effect.Step) []effect.Target {
	if j.targets == nil {
		j.targets = map[*effect.Step][]effect.Target{}
		for _, e := range j.operations {
			j.targets[e.Step] = append(j.targets[e.Step], e.Operation.Target)
		}
	}
	targets := slices.Concat(step.Targets, j.targets[step])
	for i := range targets {
		if t := &targets[i]; t.Branch == effect.CurrentBranch {
			t.Branch = j.Facts.Branch(t.Repository)
		}
	}
	return targets
}
