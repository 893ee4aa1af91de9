package script

// flow is why statements are being passed over.
type flow uint8

const (
	running flow = iota
	leavingTurn
	returning
	exiting
)

// under runs f as code that is reached only if a condition holds. Code that is not
// reached is still read, to find where it ends. What f assigns simply stays; a
// [fork] also keeps the values of the other paths.
func (m *machine) under(holds condition, f func()) {
	if holds == yes || holds == no {
		wasSkipping := m.skipping
		m.skipping = wasSkipping || holds == no
		f()
		m.skipping = wasSkipping
		return
	}
	// An imported module serves many callers, and most of its branches are for others.
	isUnlikely := holds.unlikely || holds.filters && m.inLibrary()
	flow, wasUnlikely, wasFiltered := m.flow, m.unlikely, m.filtered
	m.unlikely, m.filtered = wasUnlikely || isUnlikely, wasFiltered || holds.filters
	m.openBranches++
	f()
	m.openBranches--
	// After `if …: continue`, the rest of the turn sees only some of the files.
	m.filtered = wasFiltered || m.flow == leavingTurn && holds.filters
	m.flow, m.unlikely = flow, wasUnlikely
}

func (m *machine) leave(how flow) {
	if !m.skipping {
		m.flow = how
	}
}

// deeper runs f one level down. The first levels are too common to be charged for.
func (m *machine) deeper(f func()) {
	const free, stepsPerWork = 100, 16
	if m.steps++; m.steps%stepsPerWork == 0 {
		m.p.Spend(1)
	}
	if m.depth++; m.depth > free {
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
	if m.repeats -= len(code) + 1; m.repeats > 0 {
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
