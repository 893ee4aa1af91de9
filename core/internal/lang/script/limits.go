package script

// Limits on work.
//
// Loops and calls can multiply a short program into a long trace. Passing a limit in
// the call's own code refuses the call. A stored script gets allowances instead, after
// which it is traced less thoroughly, so that its last line is always reached.

// deeper runs f one level down. The first levels are too common to be charged for.
func (m *machine) deeper(f func()) {
	const free, stepsPerWork = 100, 16
	m.steps++
	if m.steps%stepsPerWork == 0 {
		m.p.Spend(1)
	}
	m.depth++
	if m.depth > free {
		m.p.Nested(f)
	} else {
		f()
	}
	m.depth--
}

// mayRepeat reports whether code can be traced once more. A script that has
// used up its allowance is still traced to its end, each part once. The call's
// own code is traced in full or refused.
func (m *machine) mayRepeat(code tokens) bool {
	if m.inLibrary() {
		return m.imports.mayRepeat(code)
	}
	m.repeats -= len(code) + 1
	if m.repeats > 0 {
		return true
	}
	if !m.p.TracesInFull() {
		return false
	}
	m.p.Spend(len(code) + 1)
	return true
}

// mayTryWay is [machine.mayRepeat] for one more combination of alternatives. These
// have their own allowance, so that they never crowd out a script's main path.
func (m *machine) mayTryWay() bool {
	const waysPerScript = 2_000
	if m.p.TracesInFull() {
		m.p.Spend(1)
		return true
	}
	m.waysTried++
	return m.waysTried <= waysPerScript
}
