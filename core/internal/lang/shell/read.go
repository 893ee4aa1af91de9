package shell

import (
	"cmp"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/filter"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// getopts yields any of the options that the script was given.
func (x *expander) getopts(args []string) flow {
	before := x.st
	var given []option.Option
	if len(args) >= 2 {
		given = option.Parse(x.variable(argumentsSlot).Items, getoptsSpec(args[0]), option.Leading).Options
	}
	if len(given) == 0 {
		return flow{failed: before}
	}
	chosen := given[x.ways.Choose(len(given))]
	x.set(args[1], trace.Scalar(strings.TrimPrefix(chosen.Name, "-")))
	x.set("OPTARG", trace.Scalar(chosen.Value))
	return flow{ok: x.st, failed: before}
}

// getoptsSpec puts the letters of getopts in the notation of package option.
func getoptsSpec(letters string) string {
	var spec strings.Builder
	for _, letter := range strings.TrimPrefix(letters, ":") {
		if letter == ':' {
			spec.WriteString("=")
		} else {
			spec.WriteString(" -" + string(letter))
		}
	}
	return spec.String()
}

// readCommand takes a line, or all lines, from known input.
func (x *expander) readCommand(name string, args []string) flow {
	spec := "-a= -d= -n= -N= -p= -t= -u= -i="
	if name != "read" {
		spec = "-d= -n= -O= -s= -u= -C= -c="
	}
	parsed, in, before := option.Parse(args, spec, option.Leading), x.Stdin, x.st
	if !in.FilledIn {
		in.Text, in.FilledIn = x.FillIn(in.Text), true
	}
	if !in.Supplied || parsed.Has("-u") {
		in = &trace.Stdin{Text: word.Output}
	}
	delimiter := "\n"
	if parsed.Has("-d") {
		delimiter = (parsed.Value("-d") + "\x00")[:1]
	}
	if name != "read" {
		lines := strings.Split(strings.TrimSuffix(in.Text, delimiter), delimiter)
		x.set(cmp.Or(parsed.Operand(0), "MAPFILE"), trace.List(lines))
		return succeeded(x.st)
	}
	if in.Text == "" {
		return flow{failed: before}
	}
	line, rest, complete := strings.Cut(in.Text, delimiter)
	in.Text = rest
	x.Grant(trace.WorkPerItem)
	if !x.assignSetting(parsed.Operands, line) {
		x.assignLine(parsed, line)
	}
	if complete && word.Known(line) {
		return succeeded(x.st)
	}
	return either(x.st)
}

// assignSetting is `IFS== read name value` on the lines of a secret, which sets their
// names apart from their values as cut does. It reports whether that is the case.
func (x *expander) assignSetting(names []string, line string) bool {
	if len(names) != 2 || x.separators() != "=" || x.Stdin.IsLoaded {
		return false
	}
	for i, fields := range []string{"1", "2-"} {
		filtered := false
		text := x.process().Capture(func(p trace.Process) {
			filtered = p.Filter(filter.Cut{List: fields, Delimiter: "="}.Run, line)
		})
		if !filtered {
			return false
		}
		x.set(names[i], trace.Scalar(strings.TrimSuffix(text, "\n")))
	}
	return true
}

// assignLine shares a line among the variables that read names. The last takes the rest.
func (x *expander) assignLine(parsed option.Args, line string) {
	separators := x.separators()
	isSeparator := func(r rune) bool { return strings.ContainsRune(separators, r) }
	if parsed.Has("-a -A") {
		name := cmp.Or(parsed.Value("-a"), parsed.Operand(0), "reply")
		x.set(name, trace.List(strings.FieldsFunc(line, isSeparator)))
		x.markArray(name, true)
		return
	}
	names := parsed.Operands
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	blank := func(r rune) bool { return isSeparator(r) && r <= ' ' }
	for i, name := range names {
		line = strings.TrimFunc(line, blank)
		field := line
		if at := strings.IndexFunc(line, isSeparator); at >= 0 && i < len(names)-1 {
			field, line = line[:at], line[at+1:]
		} else if !word.Known(field) && !paths.IsAbs(field) {
			line = x.DerivedFrom(field) // Unknown text may hold more fields.
		} else {
			line = ""
		}
		x.set(name, trace.Scalar(field))
	}
}
