package script

import (
	"strings"

	"safety-net/core/internal/trace"
)

// Loops over processes.
//
// A loop over psutil's processes that ends those with "node" in their name does what
// `pkill node` does. It is traced for one process that stands for all. That one's name
// and command line are holes, and whatever text the program compares them with is
// noted. Ending the process is then traced as a search for those texts, so the models
// of pgrep and kill say whether other people's processes would match.

// processSearch is how the latest loop over all processes picks among them.
type processSearch struct {
	name, commandLine string // holes

	names    []string // A process has one name, so any of these may match.
	patterns []string // Each narrows the search, as a grep of the command lines would.
	// picksFew is set once the loop looks at a detail such as a port, a parent or a folder.
	picksFew bool
}

// allProcesses is psutil.process_iter.
func allProcesses(c *call) value {
	c.search = &processSearch{name: c.p.Labelled(trace.ProcessList), commandLine: c.p.Labelled(trace.ProcessList)}
	return listOf(value{kind: processKind})
}

// detailOfProcess is a field of a process, or what its method of that name returns.
func (m *machine) detailOfProcess(process value, name string) value {
	switch name {
	case "info", "as_dict", "pid": // Each still leads to the process.
		return process
	case "name", "exe":
		return value{text: m.search.name}
	case "cmdline":
		return value{text: m.search.commandLine}
	case "username", "status", "is_running", "wait", "oneshot":
	default:
		m.search.picksFew = true
	}
	return value{}
}

// callProcess runs a method of a process.
func callProcess(c *call) value {
	switch c.name {
	case "kill", "terminate":
		return c.endProcesses(text("TERM"))
	case "send_signal":
		return c.endProcesses(c.arg(1))
	case "get":
		return c.detailOfProcess(c.arg(0), c.word(1))
	}
	return c.detailOfProcess(c.arg(0), c.name)
}

func (m *machine) isCommandLine(v value) bool {
	return m.search != nil && strings.Contains(v.text, m.search.commandLine)
}

// testsProcess reports whether subject is a process's name or command line, and if so
// notes that it is compared with wanted, which may be a list.
func (m *machine) testsProcess(subject, wanted value) bool {
	if m.search == nil {
		return false
	}
	pattern := strings.Join(wordsOf(wanted.itemsOrSelf()), "|")
	switch {
	case m.isCommandLine(subject):
		m.search.patterns = append(m.search.patterns, pattern)
	case strings.Contains(subject.text, m.search.name):
		m.search.names = append(m.search.names, pattern)
	default:
		return false
	}
	return true
}

// endProcesses signals the processes that the loop has picked, if every one of its tests is a broad one.
func (c *call) endProcesses(signal value) value {
	patterns := c.search.patterns
	if len(c.search.names) > 0 {
		patterns = append([]string{strings.Join(c.search.names, "|")}, patterns...)
	}
	if c.search.picksFew || len(patterns) == 0 {
		return value{}
	}
	p := c.step()
	var found string
	for _, pattern := range patterns {
		found = p.Capture(func(p trace.Process) { p.Run("pgrep", "-f", "--", pattern) })
		if !p.HasLabel(found, trace.ProcessesByName) {
			return value{}
		}
	}
	p.Run("kill", signalOption(signal), found)
	return value{}
}

// signal is os.kill and process.kill.
func signal(c *call) value {
	if c.arg(0).kind == processKind {
		return c.endProcesses(c.arg(1))
	}
	c.step().Run("kill", signalOption(c.arg(1)), c.word(0))
	return value{}
}

// signalEach is Perl's and Ruby's kill, which take the signal first.
func signalEach(c *call) value {
	c.step().Run(append([]string{"kill", signalOption(c.arg(0))}, wordsOf(c.operands())...)...)
	return value{}
}

// signalOption spells a signal, such as 9, "SIGTERM" or signal.SIGTERM, for kill.
func signalOption(signal value) string {
	if signal.known() || signal.kind == symbolKind {
		return "-" + signal.text[strings.LastIndexByte(signal.text, '.')+1:]
	}
	return "-TERM"
}

// toNumber is int and its kind. Numbers are not worked out, but ids still stand for their processes.
func toNumber(c *call) value {
	if id := c.arg(0); id.kind == processKind || c.p.HasLabel(id.text, trace.ProcessesByName) {
		return id
	}
	return value{}
}

func fkill(c *call) value { return c.runAs(c.given, "fkill") }
