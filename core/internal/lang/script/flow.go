package script

// flow is why statements are being passed over.
type flow uint8

const (
	running flow = iota
	leavingTurn
	returning
	exiting
)

// truth is whether a condition holds.
type truth uint8

const (
	maybe truth = iota
	no
	yes
	unlikely // it needs a particular value, which nothing suggests
	plain    // not known, but it does not pick among files as a test of their names does
)

func (t truth) not() truth { return [...]truth{maybe, yes, no, maybe, plain}[t] }

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func both(a, b truth) truth {
	for _, weakest := range [...]truth{no, unlikely, maybe, plain} {
		if a == weakest || b == weakest {
			return weakest
		}
	}
	return yes
}

// branch runs f as code that is reached only if a condition holds.
func (m *machine) branch(holds truth, f func()) {
	skipping, wasUnlikely, narrowed := m.skipping, m.unlikely, m.narrowed
	if holds == yes || holds == no {
		m.skipping = skipping || holds == no
		f()
		m.skipping = skipping
		return
	}
	if holds == maybe && m.inLibrary() { // it serves many callers, and most of its branches are for others
		holds = unlikely
	}
	before := m.flow
	m.doubts++
	m.unlikely, m.narrowed = wasUnlikely || holds == unlikely, narrowed || holds != plain
	f()
	m.doubts--
	m.unlikely, m.narrowed = wasUnlikely, narrowed || m.flow == leavingTurn && holds != plain
	m.flow = before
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
