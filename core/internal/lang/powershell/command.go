package powershell

import (
	"maps"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func (s *session) pipeline(n *node) (v value) {
	outer := s.loading
	defer func() { s.loading = outer }()
	s.loading = s.loadsEnvironment(n)
	for i, stage := range n.kids {
		s.source = n.text
		switch stage.kind {
		case command:
			v = s.command(stage, flatten(v), i > 0)
		case redirection:
			v = s.redirect(stage, v)
		default:
			v = s.expression(stage)
		}
	}
	s.source = n.text
	return v
}

func (s *session) redirect(n *node, v value) value {
	if len(n.kids) == 0 {
		return v
	}
	target, written := s.expression(n.kids[0]).String(), word.Output
	if strings.IndexByte(">1*", n.text[0]) >= 0 {
		written, v = v.lines(), nil
	}
	switch p := s.step(); {
	case target == "" || n.text == "<":
	case strings.HasSuffix(n.text, ">>"):
		p.Append(s.path(p, target), written)
	default:
		p.Write(s.path(p, target), written)
	}
	return v
}

func (s *session) command(n *node, input value, piped bool) (out value) {
	target, args := s.expression(n.kids[0]), s.arguments(n.kids[1:])
	run := func() {
		if len(target) == 1 && target[0].block != nil {
			out = s.invoke(target[0].block, args, input)
		} else {
			out = s.dispatch(target.String(), args, input, piped)
		}
	}
	if n.text == "." || n.text == "" && !strings.HasSuffix(strings.ToLower(target.String()), ".ps1") {
		run()
	} else {
		s.scoped(run)
	}
	return out
}

func (s *session) arguments(nodes []*node) (args []argument) {
	for _, n := range nodes {
		switch n.kind {
		case parameter:
			args = append(args, argument{name: n.text})
			if len(n.kids) > 0 {
				args[len(args)-1] = argument{n.text, s.expression(n.kids[0]), true}
			}
		case splat:
			v := s.get(n.text)
			if len(v) != 1 || v[0].fields == nil {
				args = append(args, commandLine(v.strings())...)
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(v[0].fields)) {
				args = append(args, argument{name, v[0].fields[name], true})
			}
		case verbatim:
			args = append(args, positional(texts(windows.Split(n.text))))
		default:
			args = append(args, positional(s.expression(n)))
		}
	}
	return args
}

// dispatch runs an alias, a function, a cmdlet, a script or a program.
func (s *session) dispatch(name string, args []argument, input value, piped bool) (out value) {
	if alias := flatten(s.variables[aliasPrefix+strings.ToLower(name)]); len(alias) > 0 {
		name = alias[0].text
	}
	lower := strings.TrimPrefix(strings.ToLower(name), `microsoft.powershell.management\`)
	for _, defined := range flatten(s.variables[functionPrefix+lower]) {
		if defined.block != nil {
			s.scoped(func() { out = s.invoke(defined.block, args, input) })
			return out
		}
	}
	if row := s.findCmdlet(lower); row != nil && !meansProgram(lower, args) {
		return s.cmdlet(row, lower, args, input, piped)
	}
	switch {
	case name == "":
		return nil
	case strings.HasSuffix(lower, ".ps1"):
		return s.script(name, args)
	case isCmdletName(lower):
		return s.cmdlet(&cmdlet{run: otherCmdlet}, lower, args, input, piped)
	case word.In(lower, "rd rmdir del erase"):
		return s.program(append([]string{"cmd", "/c", name}, words(args)...), nil, false)
	}
	return s.program(append([]string{name}, words(args)...), input, piped)
}

// meansProgram reports whether an alias is written with the options of the program
// of that name, which is what runs wherever the alias is not defined.
func meansProgram(name string, args []argument) bool {
	has := func(list string) bool {
		return slices.ContainsFunc(words(args), func(w string) bool { return word.In(strings.ToLower(w), list) })
	}
	switch name {
	case "curl", "wget":
		return !has("-uri -outfile -usebasicparsing -useb -infile -method")
	case "sc":
		return has("query queryex start stop delete create config qc")
	case "rm":
		return has("-rf -fr -rfv -rvf --recursive --force")
	case "rd", "rmdir", "del", "erase":
		return has("/s /q /f")
	}
	return false
}

func (s *session) program(args []string, input value, piped bool) value {
	p := s.process().Via(effect.ViaRm)
	s.base.Spend(len(s.exported))
	for _, name := range s.exported {
		if v, ok := s.variables[envPrefix+strings.ToLower(name)]; ok {
			p = p.WithEnv(name, s.pick(name, v).String())
		}
	}
	if piped {
		p = p.WithInput(input.lines())
	}
	for i, arg := range args {
		if startsAtHome(arg) {
			args[i] = s.path(p, arg)
		}
	}
	if strings.HasSuffix(strings.ToLower(args[0]), ".bat") && p.Kind(windows.Path(p, args[0])) == disk.File {
		args = append([]string{"cmd", "/c"}, args...)
	}
	return lines(p.Capture(func(p trace.Process) { windows.Run(p, args) }))
}
