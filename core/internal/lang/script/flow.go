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

// leave passes over the statements up to the end of the turn, the function or the program.
func (m *machine) leave(how flow) {
	if !m.skipping {
		m.flow = how
	}
}

// jump runs return, raise, break and their kind.
func (m *machine) jump(ts *tokens) {
	keyword, _ := ts.next()
	if !keyword.is("return raise throw") {
		m.leave(leavingTurn)
		return
	}
	var v value
	if m.family == python {
		v = m.sequence(ts.before(""))
	} else {
		v = m.expression(ts, wordLevel)
	}
	if !m.skipping && keyword.text == "return" && (v.kind != noneKind || m.openBranches == 0) {
		m.addResult(v)
	}
	if keyword.text != "return" || m.scope.parent != nil { // A return at the top is in a function that was misread.
		m.leave(returning)
	}
}
