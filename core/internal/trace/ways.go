package trace

// maxWays bounds the combinations of values tried for one command. Past it,
// each value of each variable is still tried once.
const maxWays = 48

// expander expands the words of one command, for one choice of values.
type expander struct {
	shell
	st   *state // changes as words assign and as values are chosen
	ways *ways

	mayFail    bool // a substitution can fail
	aborted    bool // an expansion certainly ends the shell
	afterwards []func()
}

// ways enumerates the choices that expansion comes upon, like an odometer
// whose wheels appear as they are needed.
type ways struct {
	wheels   []wheel
	position int
	tried    int
	widest   int
}

type wheel struct{ at, size int }

// eachWay runs f once for each combination of the values that it reads.
func (sh shell) eachWay(st *state, f func(*expander) flow) flow {
	var end flow
	for all := (ways{}); ; {
		x := expander{shell: sh, st: st, ways: &all}
		result := f(&x)
		for _, finish := range x.afterwards {
			finish()
		}
		if all.tried == 0 {
			end = result
		} else {
			end = end.or(result)
		}
		if !all.advance() {
			return end
		}
	}
}

func (w *ways) advance() bool {
	w.tried++
	w.wheels, w.position = w.wheels[:min(w.position, len(w.wheels))], 0
	if w.tried >= maxWays {
		return w.tried-maxWays < w.widest
	}
	for len(w.wheels) > 0 {
		last := &w.wheels[len(w.wheels)-1]
		if last.at++; last.at < last.size {
			return true
		}
		w.wheels = w.wheels[:len(w.wheels)-1]
	}
	return false
}

// choose picks one of count alternatives; another run picks the next.
func (x *expander) choose(count int) int {
	w := x.ways
	if count <= 1 {
		return 0
	}
	w.widest = max(w.widest, min(count, maxWays))
	if w.tried >= maxWays {
		return (w.tried - maxWays) % count
	}
	if w.position == len(w.wheels) {
		w.wheels = append(w.wheels, wheel{size: count})
	}
	w.position++
	return w.wheels[w.position-1].at % count
}

// pick chooses one of a variable's values, and keeps to it for this run.
func (x *expander) pick(name string, choices []value) value {
	chosen := choices[x.choose(len(choices))]
	if len(choices) > 1 {
		x.set(name, chosen)
	}
	return chosen
}

// setting reads a slot that does not come from the environment.
func (x *expander) setting(name string) value {
	if b := x.t.get(x.st, name); b != nil {
		return x.pick(name, b.choices)
	}
	return value{}
}
