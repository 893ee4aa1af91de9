package interpreter

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"safety-net/core/secret"
	"safety-net/core/word"
)

func isSecretName(name string) bool { return name != "" && secret.VariableName(name) }

func environment(c *call) value {
	if c.environ == "" {
		c.environ = c.derived(text(strings.Join(c.p.Environ(), "\n"))).text
	}
	return value{kind: environmentKind, text: c.environ}
}

// variables is the environment as a table, with its credentials first so that
// no limit drops them.
func (m *machine) variables() value {
	all := listOf()
	for _, secrets := range []bool{true, false} {
		for _, entry := range m.p.Environ() {
			if name, content, _ := strings.Cut(entry, "="); name != "" && strings.Contains(content, word.Credential) == secrets {
				all.list.add(name, text(content))
			}
		}
	}
	return all
}

// variable is an environment variable. The agent's shell may have one that the
// hook lacks, so only a script's branches are ruled out by its absence.
func (m *machine) variable(name string) value {
	if content, ok := m.p.LookupEnv(name); ok {
		return text(content)
	}
	absent := value{kind: noneKind, unsure: !m.p.InScript()}
	if m.family != python && m.family != javaScript {
		absent.text = word.Unset // these turn it into empty text
	}
	return absent
}

func getVariable(c *call) value {
	if len(c.given) == 0 {
		return environment(c)
	}
	c.given = append([]value{{kind: environmentKind}}, c.given...)
	return get(c)
}

// get is a lookup with a default.
func get(c *call) value {
	if c.arg(0).kind == connectionKind {
		return request(c)
	}
	v := c.index(c.arg(0), c.arg(1))
	if fallback := c.arg(2, "default"); v.kind == noneKind && fallback.kind != noneKind {
		fallback.unsure = v.unsure
		return fallback
	}
	c.callBack(c.name, c.args, value{})
	return v
}

func expandVariables(c *call) value { return text(os.Expand(c.word(0), c.p.Getenv)) }

func standardInput(c *call) value { return value{text: cmp.Or(c.p.Input(), word.Given)} }
func standardOutput(*call) value  { return value{kind: outputKind} }
func standardError(*call) value   { return value{kind: errorKind} }

func moduleName(c *call) value {
	if c.program.imported {
		return text("module")
	}
	return text("__main__")
}

// interpreterPath is the program that is running.
func interpreterPath(c *call) value {
	if c.family == python {
		return text("python3")
	}
	return text("node")
}

func arguments(c *call) value { return c.arguments }

// commandLine is the arguments, after the names that the language puts first.
func commandLine(c *call) value {
	all := listOf(scriptFile(c))
	if c.family == javaScript && c.program.File != "" {
		all = listOf(interpreterPath(c), scriptFile(c))
	}
	all.list.extend(c.arguments.list)
	all.list.exact = c.arguments.list.exact
	return all
}

// addOption is argparse's add_argument. It works out the option's value at once.
func addOption(c *call) value {
	var flags []string
	for _, v := range c.given[min(1, len(c.given)):] {
		flags = append(flags, v.word())
	}
	if len(flags) == 0 {
		return value{}
	}
	name := slices.MaxFunc(flags, func(a, b string) int { return len(a) - len(b) })
	v, known := c.optionValue(flags)
	if target, ok := c.args.get("dest"); ok {
		name = target.word()
	}
	if name = strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_"); known && c.arguments.list.exact && name != "" {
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
			if c.operandTaken = true; several && c.arg(len(c.given), "nargs").text != "?" {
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
			return boolean(truthOf(kind.text != "store_false")), true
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

func parseOptions(c *call) value { return value{kind: listKind, list: c.options} }
