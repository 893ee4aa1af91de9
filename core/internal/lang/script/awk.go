package script

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

var awkLibrary = []row{
	{"system", awkSystem},
	{"sprintf", sprintf},
	{"substr tolower toupper gensub", fromArguments},
	{"=ENVIRON", environment},
}

// rules runs an awk program: each of its patterns and actions, once.
func (m *machine) rules(ts tokens) {
	m.hoist(ts)
	input := m.p.Input()
	for len(ts) > 0 {
		pattern := ts.until(func(t token) bool { return t.kind == braces || t.kind == separatorToken })
		t, body := ts.next()
		if pattern.peek().is("function func") || len(pattern) == 0 && t.kind != braces {
			continue
		}
		m.p = m.p.WithInput(matching(input, pattern))
		m.under(unfiltered, func() {
			m.sequence(pattern)
			if t.kind == braces {
				m.block(body)
			} else {
				m.awkPrint(&body)
			}
		})
	}
}

// matching is the lines that a pattern may select.
func matching(input string, pattern tokens) string {
	if len(pattern) == 0 {
		return input
	}
	return someOf(text(input)).text
}

// field is $0, $1 and so on.
func (m *machine) field(name string, ts *tokens) value {
	if name == "$" && ts.peek().kind == parens {
		ts.next()
	}
	input := m.p.Input()
	m.p.Spend(len(input) / 1024)
	line := strings.TrimSuffix(input, "\n")
	if listsPaths(line) && !strings.Contains(line, "\n") && word.In(name, "$0 $1 $NF") {
		return text(line)
	}
	holes := strings.TrimSuffix(m.p.DerivedFrom(input), word.Output)
	return value{text: word.Input + holes}
}

// awkShell runs a command that may be made from the input.
func (m *machine) awkShell(p trace.Process, command string) {
	if strings.HasPrefix(strings.TrimSpace(command), word.Input) && !strings.Contains(command, word.Download) {
		p.Perform(effect.RunRecordAsCode)
		return
	}
	p.Via(effect.ViaXargs).Shell(strings.ReplaceAll(command, word.Input+word.Download, word.Download))
}

func awkSystem(c *call) value {
	c.awkShell(c.step(), c.word(0))
	return value{}
}

func (m *machine) awkPrint(ts *tokens) {
	keyword, _ := ts.next()
	items, _ := m.items(ts.before("> >> | |&").withoutParens(), parens)
	redirection := ts.peek()
	target := text("")
	if ts.accept("> >> | |&") {
		target = m.expression(ts, compareLevel)
	}
	if m.skipping {
		return
	}
	if len(items.list.items) == 0 {
		items = listOf(m.field("$0", ts))
	}
	m.eachWay(append(items.list.items, target), func(all []value) value {
		items, target := all[:len(all)-1], all[len(all)-1]
		output := listOf(items...).word() + "\n"
		if keyword.text == "printf" {
			output = m.percent(items[0].word(), items[1:]).word()
		}
		m.awkSend(output, redirection, target.word())
		return value{}
	})
}

// awkSend prints to standard output, or else to the file or command after a redirection.
func (m *machine) awkSend(output string, redirection token, target string) {
	printed := strings.ReplaceAll(output, word.Input, word.Output)
	switch {
	case target == "":
		m.print(printed)
	case redirection.text == ">":
		m.step(m.source).Write(target, printed)
	case redirection.text == ">>":
		m.step(m.source).Append(target, printed)
	case word.In(effect.ProgramName(target), "sh bash zsh dash"):
		m.awkShell(m.step(m.source), output)
	default:
		m.awkShell(m.step(m.source).WithInput(printed), target)
	}
}

// getline reads a line from a command, a file or the input.
func (m *machine) getline(ts *tokens, command *value) value {
	variable := ts.peek()
	if variable.kind == nameToken {
		ts.next()
	}
	line := m.p.Input()
	if command == nil && ts.accept("<") {
		if name := m.expression(ts, sumLevel).word(); !m.skipping {
			line = m.step(m.source).Read(name)
		}
	} else if command != nil && !m.skipping {
		line = m.step(m.source).Capture(func(p trace.Process) { m.awkShell(p, command.word()) })
	}
	if variable.kind == nameToken {
		m.assign(variable.text, value{text: word.Input + m.derived(text(line)).text})
	} else if !m.skipping {
		m.p = m.p.WithInput(line)
	}
	return value{}
}
