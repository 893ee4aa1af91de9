package powershell

import (
	"slices"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func (s *session) statements(list []*node, emit func(value)) {
	for _, n := range list {
		if s.ended {
			return
		}
		emit(s.statement(n))
	}
}

// group returns all that the statements of a block put out.
func (s *session) group(n *node) (out value) {
	s.statements(n.kids, func(v value) { out = append(out, v...) })
	return out
}

// statement returns the output of n, in which choices are still open.
func (s *session) statement(n *node) (out value) {
	s.base.Spend(1)
	switch n.kind {
	case group:
		return s.group(n)
	case pipeline:
		s.source = n.text
		return s.eachWay(func() value { return s.pipeline(n) })
	case chain:
		return s.chain(n)
	case assignment:
		s.assign(n)
	case ifStatement:
		return s.ifStatement(n.kids)
	case forEach:
		return s.each(n.text, flatten(s.statement(n.kids[0])), func() value { return s.group(n.kids[1]) })
	case loop:
		return s.loop(n)
	case switchOn:
		return s.switchStatement(n)
	case tryStatement:
		return s.tryStatement(n.kids[0], n.kids[1].kids, n.kids[2])
	case function:
		s.set(functionPrefix+n.text, value{{block: n.kids[0]}})
	case jump:
		out = s.group(n)
		s.ended = true
		if n.text == "return" && s.returned != nil {
			*s.returned = append(*s.returned, out)
			return nil
		}
	default:
		return s.eachWay(func() value { return s.expression(n) })
	}
	return out
}

// tryStatement takes the body to run to its end, and any handler to run or not.
func (s *session) tryStatement(body *node, handlers []*node, finally *node) value {
	out := s.group(body)
	s.ended = false
	for _, handler := range handlers {
		handle := func() value { return s.with("_", unknown(), func() value { return s.group(handler) }) }
		out = append(out, s.branches(handle, nothing)...)
	}
	return append(out, s.group(finally)...)
}

// chain traces pipelines that are joined by && and ||, which are every other kid.
func (s *session) chain(n *node) (out value) {
	s.stayedIn = nil
	for i := 0; i < len(n.kids); i += 2 {
		s.chained = i+1 < len(n.kids) && n.kids[i+1].text == "&&"
		if i > 0 && n.kids[i].kind == assignment {
			s.branches(func() value { return s.statement(n.kids[i]) }, nothing)
		} else {
			out = append(out, s.statement(n.kids[i])...)
		}
	}
	if s.stayedIn != nil {
		s.set(folderSlot, oneOf(s.stored(folderSlot), s.stayedIn))
	}
	return out
}

func (s *session) assign(n *node) {
	target, v := n.kids[0], s.statement(n.kids[1])
	for target.kind == cast {
		target = target.kids[0]
	}
	if n.text != "=" {
		right := v
		v = s.eachWay(func() value {
			return s.operate(strings.TrimSuffix(n.text, "="), s.expression(target), s.pick(n, right))
		})
	}
	switch target.kind {
	case variable:
		// These are read-only: the assignment fails, and the script goes on.
		if key, _ := slot(target.text); !word.In(key, "home null true false pid host pshome pwd") {
			s.set(target.text, v)
		}
	case array:
		all := flatten(v)
		for i, name := range target.kids {
			if name.kind == variable {
				s.set(name.text, all[min(i, len(all)):min(i+1, len(all))])
			}
		}
	case postfix:
		s.eachWay(func() value {
			s.assignField(target, v)
			return nil
		})
	}
}

func (s *session) assignField(target *node, v value) {
	owner, last := target.kids[0], target.kids[len(target.kids)-1]
	old, name := s.postfix(target.kids[:len(target.kids)-1]), s.expression(last.kids[0]).String()
	switch {
	case strings.EqualFold(name, "commandtext"): // A database command is given its text in order to be run.
		s.runSQL(v.String())
	case owner.kind != variable || len(target.kids) != 2:
	case len(old) == 1 && old[0].fields != nil:
		s.base.Spend(len(old[0].fields))
		s.set(owner.text, value{old[0].withField(name, v)})
	case last.kind == index:
		s.set(owner.text, slices.Concat(old, v))
	}
}

// ifStatement takes conditions and bodies in turn, and then perhaps the body of else.
func (s *session) ifStatement(clauses []*node) value {
	var arms []func() value
	for ; len(clauses) >= 2; clauses = clauses[2:] {
		condition, body := clauses[0], clauses[1]
		holds := s.statement(condition).truth()
		s.assumeSet(condition)
		if holds != trace.No {
			run := func() value { return s.statement(body) }
			arms = append(arms, func() value { return s.narrowed(condition, run) })
		}
		if holds == trace.Yes {
			return s.branches(arms...)
		}
	}
	if len(clauses) == 1 {
		return s.branches(append(arms, func() value { return s.statement(clauses[0]) })...)
	}
	return s.branches(append(arms, nothing)...)
}

func (s *session) switchStatement(n *node) value {
	return s.each("_", flatten(s.statement(n.kids[0])), func() value {
		arms, subject := []func() value{nothing}, s.stored("_")
		for i := 1; i < len(n.kids); i += 2 {
			pattern, body := n.kids[i], n.kids[i+1]
			isName := pattern.kind == bareword && !strings.EqualFold(pattern.text, "default")
			plain := n.text == "" && (pattern.kind == literal || isName)
			if !plain || !subject.known() || strings.EqualFold(subject.String(), pattern.text) {
				arms = append(arms, func() value { return s.group(body) })
			}
		}
		return s.branches(arms...)
	})
}

// each runs body with a variable set to every item in turn.
func (s *session) each(name string, items value, body func() value) (out value) {
	for _, it := range items {
		it.listed = false
		out = append(out, s.with(name, value{it}, func() value {
			if word.Known(it.text) {
				return body()
			}
			// An unknown item may stand for none, but one that comes is not empty.
			s.set(name, value{it}.mapText(given))
			return s.branches(body, nothing)
		})...)
		s.ended = false
	}
	return out
}

// with runs f while a variable has another value.
func (s *session) with(name string, v value, f func() value) value {
	old := s.stored(name)
	s.set(name, v)
	defer s.set(name, old)
	return f()
}

func (s *session) loop(n *node) (out value) {
	// A second round sees what the first has assigned. Deep inside other loops there is
	// only one, since each level doubles the work.
	rounds := 2
	s.loops++
	if s.loops > 2 {
		rounds = 1
	}
	for range rounds {
		s.group(n.kids[0])
		out = append(out, s.branches(func() value { return s.group(n.kids[1]) }, nothing)...)
	}
	s.loops--
	return out
}
