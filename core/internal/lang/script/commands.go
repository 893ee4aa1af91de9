package script

import (
	"slices"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// noteComputed notes a command whose program cannot be told.
func (m *machine) noteComputed(command string) {
	m.computesCommand = m.computesCommand || word.StartsUnknown(strings.TrimSpace(command))
}

func (m *machine) shell(p trace.Process, command string) {
	m.noteComputed(command)
	p.Shell(command)
}

// start runs the command that a call's arguments spell: one string for a
// shell, or the words of a program.
func (c *call) start(words []value, viaShell bool) string {
	p := c.step()
	if folder, ok := c.setting("cwd chdir"); ok {
		p = p.In(folder)
	}
	if input, ok := c.option("input stdin_data"); ok {
		p = p.WithInput(input.word())
	} else if input, ok := c.option("stdin"); ok && input.kind == fileKind {
		p = p.WithInput(p.HoleFor(input.text))
	}
	if variables, ok := c.option("env"); ok && variables.kind == listKind {
		for i, name := range variables.list.keys {
			if name != "" {
				p = p.WithEnv(name, variables.list.items[i].word())
			}
		}
	}
	args := make([]string, len(words))
	for i, v := range words {
		args[i] = c.afterFilter(text(v.word())).text
	}
	if len(args) == 0 {
		return ""
	}
	return p.Capture(func(p trace.Process) {
		if viaShell || len(args) == 1 {
			c.shell(p, strings.Join(args, " "))
			return
		}
		c.noteComputed(args[0])
		p.Run(args...)
	})
}

// commandWords is the command that a call is given, as one string or as words.
func (c *call) commandWords() []value {
	if args, ok := c.option("args cmd"); ok {
		return append(c.flat(), args.itemsOrSelf()...)
	}
	if c.family == python || c.family == php {
		return c.arg(0).itemsOrSelf()
	}
	return c.flat()
}

// outputOf is what a command printed. Text that is partly known may be used as a path.
func outputOf(printed string) value {
	printed = strings.ReplaceAll(strings.TrimSuffix(printed, "\n"), word.Output, word.Given)
	if printed == "" {
		return value{}
	}
	return value{kind: textKind, text: printed, uncertain: true}
}

// command runs a program whose output is shown, unless an option says otherwise.
func command(c *call) value {
	printed := c.start(c.commandWords(), c.isOn("shell"))
	if from, _ := c.option("stdin"); from.kind == symbolKind && strings.HasSuffix(from.text, "PIPE") {
		return pipeTo(c.commandWords())
	}
	if to, _ := c.option("stdout"); to.kind == fileKind {
		c.send(to, printed)
	} else if !c.isOn("capture_output stdout") {
		c.print(printed)
		return value{}
	}
	return outputOf(printed)
}

// pipeTo is a handle on a command's input. The command is traced again with what is written.
func pipeTo(words []value) value {
	if len(words) == 1 {
		return value{kind: pipeKind, text: words[0].word()}
	}
	return value{kind: pipeKind, text: word.Quote(wordsOf(words)...)}
}

// communicate writes to a process, and returns what it prints.
func communicate(c *call) value {
	if c.arg(0).kind != pipeKind {
		return unknownMethod(c)
	}
	p := c.step().WithInput(c.arg(1, "input").word())
	return listOf(outputOf(p.Capture(func(p trace.Process) { c.shell(p, c.arg(0).text) })), value{})
}

// commandOutput runs a program whose output is returned.
func commandOutput(c *call) value {
	printed := c.start(c.commandWords(), c.isOn("shell"))
	if streams, _ := c.option("stdio"); strings.Contains(streams.word(), "inherit") {
		c.print(printed)
	}
	return c.yield(outputOf(printed))
}

// shellOutput is popen and its kind, whose mode says whether the command is read from or written
// to.
func shellOutput(c *call) value {
	if len(c.given) > 1 && c.arg(1).text == "w" {
		c.shell(c.step(), c.word(0))
		return c.yield(value{kind: pipeKind, text: c.word(0)})
	}
	c.given = slices.DeleteFunc(slices.Clone(c.given), func(v value) bool { return v.text == "r" })
	return commandOutput(c)
}

// replaceProcess is os.execv and its kind, which name the program twice.
func replaceProcess(c *call) value {
	words := c.flat()
	if strings.HasPrefix(c.name, "spawn") && len(words) > 0 {
		words = words[1:]
	}
	if len(words) > 1 {
		words = slices.Delete(words, 1, 2)
	}
	c.print(c.start(words, false))
	return value{}
}

func programWithArguments(c *call) value { return outputOf(c.start(c.flat(), false)) }

// tagged evaluates a tagged template. Those of zx, execa and Bun are commands.
func (m *machine) tagged(tag place, ts *tokens) value {
	t, parts := ts.next()
	content := m.interpolate(t, parts)
	name := tag.name
	if tag.kind == symbolKind {
		name = tag.text[strings.LastIndexByte(tag.text, '.')+1:]
	}
	switch {
	case tag.kind == symbolKind && word.In(name, "$ execa"):
		return m.perform(command, name, listOf(content).list, t.to(t))
	case word.In(name, "sql $executeRaw $queryRaw"):
		return m.perform(query, name, listOf(value{}, content).list, t.to(t))
	}
	return content
}
