package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
)

// expander expands the words of one command, for one choice of values.
type expander struct {
	shell
	st   *state // changes as words assign and as values are chosen
	ways trace.Ways
	// substituted is shared by the runs of one command. See [expander.substitutedOnce].
	substituted map[substitutionKey]flow
	spare       []piece // room for the next word's pieces

	run
}

// run is what an [expander] forgets between two choices of values.
type run struct {
	substitutions   int      // how many it has met
	mayFail         bool     // a substitution can fail
	aborted         bool     // an expansion certainly ends the shell
	testing         bool     // the words are those of a test
	matchesDotFiles bool     // the word has zsh's qualifier D
	afterwards      []func() // the readers of >(…), which run once the command has written
}

// eachWay runs f once for each combination of the values that it reads.
func (sh shell) eachWay(st *state, f func(*expander) flow) (end flow) {
	x := sh.session.takeExpander()
	for x.ways.Next() {
		x.shell, x.st, x.run = sh, st, run{}
		result := f(x)
		for _, finish := range x.afterwards {
			finish()
		}
		if x.ways.First() {
			end = result
		} else {
			end = end.or(result)
		}
	}
	sh.session.idle = append(sh.session.idle, x)
	return end
}

// takeExpander reuses one whose command is over, since a script runs many thousands.
func (s *session) takeExpander() *expander {
	if len(s.idle) == 0 {
		return new(expander)
	}
	x := s.idle[len(s.idle)-1]
	s.idle, x.substituted, x.ways = s.idle[:len(s.idle)-1], nil, trace.Ways{}
	return x
}

type substitutionKey struct {
	number  int
	choices string
}

// substitutedOnce traces the statements of a substitution, unless an earlier run has got
// here by the same choices. A command is run again for each text that a substitution may
// print, so nested ones would otherwise multiply their work at each level.
func (x *expander) substitutedOnce(list []*syntax.Stmt) flow {
	x.substitutions++
	key := substitutionKey{x.substitutions, x.ways.SoFar()}
	end, isTraced := x.substituted[key]
	if !isTraced {
		end = x.captured(x.st, list...)
		if x.substituted == nil {
			x.substituted = map[substitutionKey]flow{}
		}
		x.substituted[key] = end
	}
	return end
}

// pick chooses one of a variable's values, and keeps to it for this run.
func (x *expander) pick(name string, choices []value) value {
	chosen := choices[x.ways.Choose(len(choices))]
	if len(choices) > 1 {
		x.set(name, chosen)
	}
	return chosen
}

// settingOf reads what a state holds about a name under one of its prefixes.
func (x *expander) settingOf(prefix, name string) value {
	if !x.st.variables.HasAny(prefix) {
		return value{}
	}
	return x.setting(prefix + name)
}

// setting reads a slot that does not come from the environment.
func (x *expander) setting(name string) value {
	if b := x.st.get(name); b != nil {
		return x.pick(name, b.Choices)
	}
	return value{}
}
