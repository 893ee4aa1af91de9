package powershell

import (
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// argument is a value, a parameter's name, or both as in -Name:value.
type argument struct {
	name     string // as written, without its dash
	value    value
	hasValue bool
}

func positional(v value) argument { return argument{value: v, hasValue: true} }

// commandLine reads the arguments that a program was given as PowerShell's own.
func commandLine(words []string) (args []argument) {
	for _, w := range words {
		if len(w) < 2 || w[0] != '-' || !ascii.IsLetter(w[1]) {
			args = append(args, positional(text(w)))
			continue
		}
		name, attached, hasValue := strings.Cut(w[1:], ":")
		args = append(args, argument{name, text(attached), hasValue})
		if strings.EqualFold(attached, "$false") {
			args[len(args)-1].value = boolean(false)
		}
	}
	return args
}

// words is the arguments as a program receives them.
func words(args []argument) (all []string) {
	for _, arg := range args {
		switch {
		case arg.name == "":
			all = append(all, arg.value.strings()...)
		case arg.hasValue:
			all = append(all, "-"+arg.name+":"+strings.Join(arg.value.strings(), ","))
		default:
			all = append(all, "-"+arg.name)
		}
	}
	return all
}

// bindParameters sets the variables that a param block declares, and $args.
func (s *session) bindParameters(declared *node, args []argument) {
	var ordered, switches []string
	for _, n := range declared.kids {
		if name := strings.ToLower(n.text); n.kids[0].text == "switch" {
			switches = append(switches, name)
		} else {
			ordered = append(ordered, name)
		}
	}
	s.base.Spend(len(args) * len(declared.kids) / 16)
	bound := bind(strings.Join(ordered, " "), strings.Join(switches, " "), args)
	if bound.on("whatif") {
		s.set("whatifpreference", boolean(true))
	}
	for _, n := range declared.kids {
		v, ok := bound.named[strings.ToLower(n.text)]
		switch {
		case ok:
		case len(n.kids) > 1:
			v = s.statement(n.kids[1])
		case n.kids[0].text == "switch":
			v = boolean(false)
		default:
			v = text(word.Unset)
		}
		s.set(n.text, v)
	}
	if len(declared.kids) == 0 {
		bound.rest = texts(words(args))
	}
	s.set("args", bound.rest)
}

// binding is a command's arguments by parameter.
type binding struct {
	named   map[string]value
	rest    value    // positional arguments that no parameter took
	unknown []string // names of no parameter
}

// bind matches arguments to parameters, whose names may be shortened. Those in
// ordered take positional arguments; of the others, those that end in "=" take a
// value.
func bind(ordered, others string, args []argument) binding {
	b := binding{named: map[string]value{}}
	var loose []value
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.name == "" {
			if arg.value.String() != "--" {
				loose = append(loose, arg.value)
			}
			continue
		}
		name, takesValue := resolve(strings.ToLower(arg.name), ordered, others)
		switch {
		case name == "":
			b.unknown = append(b.unknown, strings.ToLower(arg.name))
			if arg.hasValue {
				b.rest = append(b.rest, arg.value...)
			}
		case arg.hasValue:
			b.named[name] = arg.value
		case takesValue && i+1 < len(args) && args[i+1].name == "":
			i++
			b.named[name] = args[i].value
		default:
			b.named[name] = boolean(true)
		}
	}
	for name := range strings.FieldsSeq(ordered) {
		if len(loose) > 0 && !b.has(name) && (name != "path" || !b.has("literalpath")) {
			b.named[name], loose = loose[0], loose[1:]
		}
	}
	b.rest = append(b.rest, slices.Concat(loose...)...)
	return b
}

// resolve finds the parameter that a name is, or else the first that it is the start of.
func resolve(name, ordered, others string) (parameter string, takesValue bool) {
	const common = "whatif confirm verbose debug erroraction= ea= errorvariable= ev= warningaction= wa= " +
		"informationaction= outvariable= ov= encoding= credential="
	switch name {
	case "wi":
		name = "whatif"
	case "lp", "pspath":
		name = "literalpath"
	}
	for i, list := range [...]string{ordered, others, common} {
		for entry := range strings.FieldsSeq(list) {
			candidate, valued := strings.CutSuffix(entry, "=")
			if candidate == name {
				return name, valued || i == 0
			}
			if parameter == "" && strings.HasPrefix(candidate, name) {
				parameter, takesValue = candidate, valued || i == 0
			}
		}
	}
	return parameter, takesValue
}

func (b binding) has(name string) bool {
	_, ok := b.named[name]
	return ok
}

func (b binding) value(name string) value { return b.named[name] }
func (b binding) text(name string) string { return b.named[name].String() }

// on reports whether a switch may be set.
func (b binding) on(name string) bool { return b.named[name].mayBeTrue() }
