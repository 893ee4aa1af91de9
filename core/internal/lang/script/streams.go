package script

import (
	"cmp"
	"strings"

	"safety-net/core/support/word"
)

func readFile(c *call) value {
	source, name := c.arg(0), c.path(0)
	switch {
	case source.kind == numberKind || name == "php://stdin":
		return c.yield(standardInput(c))
	case isAddress(name):
		return request(c)
	}
	return c.yield(c.verbatim(c.step().Read(name)))
}

// read is what a handle, a path object or a response holds.
func read(c *call) value {
	switch from := c.arg(0); {
	case from.kind == fileKind:
		return c.verbatim(c.p.HoleFor(from.text))
	case from.isPath:
		return readFile(c)
	case from.kind == textKind && c.family != python:
		return from
	case from.kind == unknownKind && from.text == "":
		return unknownCall(c)
	}
	return value{text: c.word(0)}
}

func readLines(c *call) value {
	if c.arg(0).kind == textKind {
		return c.yield(c.derived(value{text: c.step().Read(c.path(0))}))
	}
	return c.yield(c.linesOf(read(c)))
}

// parse reads structured data from a handle or from text.
func parse(c *call) value {
	if c.arg(0).kind == fileKind {
		return c.derived(read(c))
	}
	return c.derived(c.arg(0))
}

func writeFile(c *call) value {
	mode, _ := c.option("flag mode")
	content := c.arg(1, "data")
	c.notCommands[content.text] = true
	switch {
	case c.arg(0).kind == numberKind || c.arg(0).kind == outputKind:
		c.print(content.word())
	case strings.HasPrefix(c.name, "append") || strings.HasPrefix(mode.text, "a") || c.arg(2).text == "FILE_APPEND":
		c.step().Append(c.path(0), content.word())
	default:
		c.step().Write(c.path(0), content.word())
	}
	return c.yield(value{})
}

// saveAs is a method that writes its receiver to the file that it is given, if any.
func saveAs(c *call) value {
	if c.arg(1).kind != textKind {
		return unknownMethod(c)
	}
	name := c.path(1)
	if rest, isInHome := strings.CutPrefix(name, "~/"); isInHome && c.name != "savefig" { // pandas expands it.
		name = c.p.Home() + "/" + rest
	}
	c.step().Write(name, c.derived(c.arg(0)).text)
	return value{}
}

func (c *call) open(name, mode string) value {
	p := c.step()
	switch {
	case isAddress(name):
		return request(c)
	case strings.ContainsAny(mode, "wx"):
		p.Write(name, "")
	case strings.Contains(mode, "a"):
		p.Append(name, "")
	case strings.Contains(mode, "+"):
		p.Edit(name)
	default:
		p.Read(name)
	}
	return value{kind: fileKind, text: name}
}

func open(c *call) value {
	if c.arg(0).kind == numberKind {
		return standardInput(c)
	}
	mode := c.arg(1, "mode")
	if c.name == "open" && mode.kind == symbolKind && strings.Contains(mode.text, "WR") {
		mode = text("+")
	} else if mode.kind != textKind {
		mode = text("r")
	}
	return c.yield(c.open(c.path(0), mode.text))
}

// openInput is fileinput.input, which can put what the program prints in place of the file.
func openInput(c *call) value {
	if c.isOn("inplace") {
		c.step().Edit(c.path(0))
	}
	return open(c)
}

func openForWriting(c *call) value { return c.open(c.path(0), "w") }

// perlOpen takes a handle, and a mode and a name that may be one string.
func perlOpen(c *call) value {
	spec := strings.TrimSpace(c.word(1))
	name := strings.TrimLeft(spec, "+<>|- ")
	mode := spec[:len(spec)-len(name)]
	if len(c.given) > 2 {
		name = c.path(2)
	}
	var handle value
	switch {
	case strings.Contains(mode, "&") || strings.HasPrefix(name, "&"):
	case len(c.given) > 3 && strings.Contains(mode, "|"):
		c.given = c.given[2:]
		handle = commandOutput(c)
	case strings.HasPrefix(mode, "|"):
		c.shell(c.step(), name)
		handle = value{kind: pipeKind, text: name}
	case strings.Contains(mode, "|") || strings.HasSuffix(name, "|"):
		c.given = []value{text(strings.TrimSuffix(name, "|"))}
		handle = shellOutput(c)
	default:
		handle = c.open(name, strings.NewReplacer(">>", "a", ">", "w").Replace(mode))
	}
	if variable := c.args.items; len(variable) > 0 && variable[0].kind == symbolKind {
		c.define(variable[0].text, handle)
	} else {
		c.define(c.declared, handle)
	}
	return boolean(unfiltered)
}

// send writes text to a handle.
func (c *call) send(to value, output string) {
	c.notCommands[strings.TrimSuffix(output, "\n")] = true
	switch to.kind {
	case outputKind:
		c.print(output)
	case errorKind:
		if !word.Known(output) {
			c.step().ShowAgent(output)
		}
	case fileKind:
		c.step().Append(to.text, output)
	case pipeKind:
		c.shell(c.step().WithInput(output), to.text)
	case connectionKind:
		c.step().SendAway(output)
	}
}

func write(c *call) value {
	if c.arg(0).kind == archiveKind {
		return archive(c)
	}
	if c.arg(0).isPath {
		return writeFile(c)
	}
	if len(c.given) > 1 {
		c.send(c.arg(0), c.word(1))
	}
	return value{}
}

// dump is json.dump(data, handle), and also a stream's pipe(handle).
func dump(c *call) value {
	data := parse(c)
	c.send(c.arg(1, "fp", "stream"), data.word())
	return data
}

// printLine is print and its kind, which may be given a handle, a separator and an ending.
func printLine(c *call) value {
	to, items := value{kind: outputKind}, c.given
	if handle, ok := c.args.get("file"); ok {
		to = handle
	} else if len(items) > 1 && items[0].kind >= fileKind && c.family != python && c.family != javaScript {
		to, items = items[0], items[1:]
	} else if word.In(c.name, "error warn warning exception critical") {
		to.kind = errorKind
	}
	if len(items) == 0 && c.family == perl {
		topic, _ := c.scope.find("$_")
		items = []value{topic}
	}
	between, end := " ", "\n"
	switch {
	case c.name == "printf" && len(items) > 0:
		items, end = []value{c.percent(items[0].word(), items[1:])}, ""
	case c.name == "puts":
		between = "\n"
	case c.family != python && word.In(c.name, "print echo"):
		between, end = "", ""
	}
	if v, ok := c.args.get("sep"); ok {
		between = v.word()
	}
	if v, ok := c.args.get("end"); ok {
		end = v.word()
	}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = item.word()
		if item.kind == listKind {
			words[i] = c.derived(item).text // A shell would not see its items as bare words.
		}
	}
	c.send(to, strings.Join(words, between)+end)
	return value{}
}

func printFile(c *call) value {
	c.print(readFile(c).word())
	return value{}
}

func standardInput(c *call) value { return value{text: cmp.Or(c.p.Input(), word.Given)} }
func standardOutput(*call) value  { return value{kind: outputKind} }
func standardError(*call) value   { return value{kind: errorKind} }

// print writes to standard output.
func (m *machine) print(output string) {
	m.printed = true
	if m.unlikely && !word.Known(output) && !m.p.TracesInFull() {
		// What a stored file is not expected to print is not followed down a pipe, where
		// the next command would answer for it. It is reported here, on an unlikely step.
		m.step(m.p.Text).ShowAgent(output)
		output = word.Fill(output, word.Given)
	}
	m.p.Print(output)
}
