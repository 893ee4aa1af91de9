package script

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/support/word"
)

// This file works out a program's options from its real arguments, for argparse, Click and
// Typer. Without it, every script with a --reset option would look as if it always reset.

// commandLine is a program's arguments, and the options that it has declared.
type commandLine struct {
	arguments    value
	options      list
	operandTaken bool
	subcommand   *function // that a library will call for these arguments

	// A decorator says that the next function is a subcommand, and may give it a name.
	nextIsCommand bool
	nextCommand   string
}

func newCommandLine(args []string) commandLine {
	all := texts(args)
	all.list.exact = len(args) < maxItems && word.Known(strings.Join(args, ""))
	return commandLine{arguments: all}
}

func arguments(c *call) value { return c.arguments }

// fullArguments is the arguments, after the names that the language puts first.
func fullArguments(c *call) value {
	all := listOf(mainFile(c))
	if c.family == javaScript && c.program.File != "" {
		all = listOf(interpreterPath(c), mainFile(c))
	}
	all.list.extend(c.arguments.list)
	all.list.exact = c.arguments.list.exact
	return all
}

// addOption is argparse's add_argument. It works out the option's value at once.
func addOption(c *call) value {
	flags := wordsOf(c.afterFirst())
	if len(flags) == 0 {
		return value{}
	}
	name := slices.MaxFunc(flags, func(a, b string) int { return len(a) - len(b) })
	v, known := c.optionValue(flags)
	if target, ok := c.args.get("dest"); ok {
		name = target.word()
	}
	name = strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_")
	if known && c.arguments.list.exact && name != "" {
		c.options.add(name, v)
	}
	return value{}
}

func (c *call) optionValue(flags []string) (v value, known bool) {
	args := c.program.Args
	kind, _ := c.args.get("action")
	fallback := c.arg(len(c.given), "default")
	if !strings.HasPrefix(flags[0], "-") {
		// Only a lone operand is sure not to be the value of some option.
		_, several := c.args.get("nargs")
		if len(args) == 1 && !strings.HasPrefix(args[0], "-") && !c.operandTaken {
			c.operandTaken = true
			if several && c.arg(len(c.given), "nargs").text != "?" {
				return texts(args), true
			}
			return text(args[0]), true
		}
		return fallback, len(args) == 0 && fallback.kind != noneKind
	}
	for i, arg := range args {
		flag, attached, isAttached := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(flags, flag):
		case kind.kind == textKind:
			return boolean(conditionOf(kind.text != "store_false")), true
		case isAttached:
			return text(attached), true
		case i+1 < len(args):
			return text(args[i+1]), true
		}
	}
	if kind.text == "store_false" {
		return boolean(yes), true
	}
	return fallback, true
}

func parseOptions(c *call) value { return value{kind: listKind, list: &c.options} }

// namesCommand reports whether the arguments ask for a subcommand, and not for a preview of it.
func (m *machine) namesCommand(name string) bool {
	args := m.program.Args
	at := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	return at >= 0 && args[at] == name && !slices.Contains(args, "--help") && !slices.Contains(args, "--dry-run")
}

// optionsOf is what Click or Typer would pass to a command. An option that the
// command line does not name is unlikely to be on.
func (m *machine) optionsOf(command *function) *list {
	options := &list{}
	for parameters := command.parameters; len(parameters) > 0; parameters.next() {
		name := parameters.before(",").peek().text
		names := func(arg string) bool {
			flag, _, _ := strings.Cut(arg, "=")
			return flag == "--"+dashed(name) || len(flag) == 2 && strings.HasPrefix("-"+name, flag)
		}
		if slices.ContainsFunc(m.program.Args, names) {
			options.add(name, value{})
		} else {
			options.add(name, boolean(unlikely))
		}
	}
	return options
}

// addParser is argparse's add_parser. The parser is whether its subcommand was asked for.
func addParser(c *call) value { return boolean(conditionOf(c.namesCommand(c.word(1)))) }

func setDefaults(c *call) value {
	for i, v := range c.args.items {
		if key := c.args.key(i); key != "" && c.arg(0).holds() == yes {
			c.options.add(key, v)
		}
	}
	return value{}
}

// decorate reads a decorator's line. Only Click's and Typer's @….command means anything here.
func (m *machine) decorate(line tokens) {
	rest := line.rest()
	name := dotted(rest.until(func(t token) bool { return t.kind == parens }))
	if strings.HasSuffix(name, ".command") {
		_, arguments := rest.next()
		m.nextIsCommand, m.nextCommand = true, ""
		if arguments.peek().kind == stringToken {
			m.nextCommand = arguments.peek().text
		}
	}
	m.sequence(line)
}

// noteCommand remembers a function that is declared as the subcommand which the arguments ask for.
func (m *machine) noteCommand(fn *function) {
	if m.nextIsCommand && m.namesCommand(cmp.Or(m.nextCommand, dashed(fn.name))) {
		m.subcommand = fn
	}
	m.nextIsCommand = false
}
