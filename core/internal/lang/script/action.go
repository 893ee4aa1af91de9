package script

import (
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// call is one use of a library function. A method's receiver is its first argument.
type call struct {
	*machine
	name    string // without its module
	args    *list
	given   []value // the arguments that have only a position
	written string
	client  *client // that the call is made on, if any
}

// step begins a step for the effects of this call.
func (c *call) step() trace.Process { return c.machine.step(c.written) }

// arg is the argument at a position, or else the one with one of the names.
func (c *call) arg(i int, names ...string) value {
	if i < len(c.given) {
		return c.given[i]
	}
	for _, name := range names {
		if v, ok := c.args.get(name); ok {
			return v
		}
	}
	return value{kind: noneKind}
}

func (c *call) word(i int) string { return c.arg(i).word() }

// path is an argument that names a file.
func (c *call) path(i int) string {
	names := []string{"path", "file", "filename", "name", "src", "top"}
	if i > 0 {
		names = []string{"dst", "target"}
	}
	return c.pathWord(c.arg(i, names...))
}

func (c *call) pathWord(v value) string {
	if v.kind == listKind || v.kind == numberKind {
		return word.Given
	}
	return withoutScheme(c.afterFilter(v).word())
}

// option finds a named argument, or a field of a table that is an argument.
func (c *call) option(names string) (value, bool) {
	for name := range strings.SplitSeq(names, " ") {
		if v, ok := c.args.get(name); ok {
			return v, true
		}
		for _, arg := range c.given {
			if arg.kind == listKind {
				if v, ok := arg.list.get(name); ok {
					return v, true
				}
			}
		}
	}
	return value{}, false
}

// setting is the text of an option, unless it is left out or is none.
func (c *call) setting(names string) (string, bool) {
	v, ok := c.option(names)
	if !ok || v.kind == noneKind {
		return "", false
	}
	return v.word(), true
}

// isOn reports whether one of the named options is given, and may be true.
func (c *call) isOn(names string) bool {
	v, ok := c.option(names)
	return ok && v.holds() != no
}

// afterFirst is the positional arguments without the first, which may be a method's receiver.
func (c *call) afterFirst() []value { return c.given[min(1, len(c.given)):] }

// flat is the positional arguments with lists opened, and without options and callbacks.
func (c *call) flat() []value { return flatten(c.given) }

// operands is [call.flat] without the receiver of a method.
func (c *call) operands() []value { return flatten(c.afterFirst()) }

func flatten(args []value) []value {
	var all []value
	for _, arg := range args {
		switch {
		case arg.kind == functionKind || arg.isTable():
		case arg.kind == listKind:
			all = append(all, arg.list.items...)
		default:
			all = append(all, arg)
		}
	}
	return all
}

func noEffect(*call) value        { return value{} }
func firstArgument(c *call) value { return c.arg(0) }
func fromArguments(c *call) value { return c.derived(c.args.items...) }

func exit(c *call) value {
	if c.arg(0).kind == textKind {
		c.step().ShowAgent(c.word(0))
	}
	c.leave(exiting)
	return value{}
}
