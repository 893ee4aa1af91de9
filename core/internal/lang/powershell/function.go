package powershell

// invoke runs a function or script block, but not from within its own second
// level: further levels would only repeat the effects.
func (s *session) invoke(block *node, args []argument, input value) (out value) {
	if s.running[block] == 2 {
		return unknown()
	}
	s.running[block]++
	defer func() {
		s.running[block]--
		s.ended = false
	}()
	s.bindParameters(block.kids[0], args)
	s.set("input", input)
	var returned []value
	defer s.returnTo(&returned)()
	s.base.Nested(func() {
		for _, n := range block.kids[1].kids {
			if n.kind == group && n.text == "process" && len(input) > 0 {
				out = append(out, s.each("_", input, func() value { return s.processItem(block.kids[0], n) })...)
			} else if !s.ended {
				out = append(out, s.statement(n)...)
			}
		}
	})
	// Statements that may print nothing must not make a list of what is returned.
	if len(flatten(out)) == 0 {
		return oneOf(returned...)
	}
	return append(out, oneOf(returned...)...)
}

// processItem runs a process block, whose first parameter takes the piped item.
func (s *session) processItem(declared, body *node) value {
	if len(declared.kids) > 0 {
		s.set(declared.kids[0].text, s.stored("_"))
	}
	defer s.returnTo(nil)()
	return s.group(body)
}

// returnTo says where returned values go, until its result is called.
func (s *session) returnTo(values *[]value) (restore func()) {
	outer := s.returned
	s.returned = values
	return func() { s.returned = outer }
}

// inline runs a script block in the current scope.
func (s *session) inline(block *node) value {
	defer s.returnTo(nil)()
	return s.group(block.kids[1])
}
