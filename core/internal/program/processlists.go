package program

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Lists of processes, containers, sessions and jobs, and what a search leaves of them.

func (c command) printProcesses(label trace.Label) {
	c.NoOtherEffects()
	if label != trace.NoLabel {
		c.Print(c.Labelled(label))
	}
	c.Print(word.Output + "\n")
}

// labelFor says what is left of a list of processes after a search for the patterns.
func labelFor(patterns []string) trace.Label {
	if slices.ContainsFunc(patterns, isSharedName) {
		return trace.ProcessesByName
	}
	return trace.NoLabel
}

func findProcesses(c command) {
	if c.picksFew() && c.Name == "pgrep" {
		c.Operands = nil
	}
	c.printProcesses(labelFor(c.Operands))
}

func listProcesses(c command) {
	switch {
	case c.Has("-p --ppid -t -g"):
		c.printProcesses(trace.NoLabel)
	case c.Has("-C"):
		c.printProcesses(labelFor(strings.Split(c.Value("-C"), ",")))
	case c.Has("-e -A -a -x -u") && word.In(strings.Join(c.Values("-o"), ","), "pid pid="):
		c.printProcesses(trace.ProcessesByName) // Nothing is left by which to pick a few.
	default:
		c.printProcesses(trace.ProcessList)
	}
}

func tasklist(c command) {
	names, picksFew := readTaskFilters(slashArgs(c).after["fi"])
	switch {
	case picksFew:
		c.printProcesses(trace.NoLabel)
	case len(names) > 0:
		c.printProcesses(labelFor(names))
	default:
		c.printProcesses(trace.ProcessList)
	}
}

// readTaskFilters finds the programs that the /FI options of tasklist or taskkill name,
// and whether another filter, such as a window's title, leaves only a few processes.
func readTaskFilters(filters []string) (names []string, picksFew bool) {
	for _, filter := range filters {
		filter = strings.ToLower(filter)
		if name, isName := strings.CutPrefix(filter, "imagename eq "); isName {
			names = append(names, name)
		} else if strings.Contains(filter, " eq ") && !strings.HasPrefix(filter, "username") {
			picksFew = true
		}
	}
	return names, picksFew
}

func listOpenFiles(c command) {
	c.Use(c.Operands...)
	switch {
	case len(c.Operands) > 0 || c.Has("-p") || strings.Contains(c.Value("-i"), ":"):
		c.printProcesses(trace.NoLabel)
	case c.Has("-c"):
		c.printProcesses(labelFor(c.Values("-c")))
	default:
		c.printProcesses(trace.ProcessList)
	}
}

// narrowList is what a search for the patterns leaves of text, if that lists processes
// or containers. Any other text is returned as it is.
func (c command) narrowList(text string, patterns []string) string {
	rest := c.WithoutListLabels(text)
	listsProcesses := rest != text && (c.HasLabel(text, trace.ProcessList) || c.HasLabel(text, trace.ProcessesByName))
	if listsProcesses && labelFor(patterns) != trace.NoLabel {
		return c.Labelled(trace.ProcessesByName) + rest
	}
	return rest
}

// findInProcessList covers Windows' program called find, which searches its input for a text.
func (c command) findInProcessList() {
	if c.HasInput() && c.HasLabel(c.Input(), trace.ProcessList) {
		if s := slashArgs(c); !s.has("v") {
			c.printProcesses(labelFor(s.operands))
		}
	}
}

// narrowListWithAwk is [command.narrowList] for the condition before a program's first action.
func (c command) narrowListWithAwk(text, code string) string {
	condition, _, _ := strings.Cut(code, "{")
	var patterns []string
	for test := range strings.SplitSeq(condition, "&&") {
		test = strings.TrimSpace(test)
		if test == "" || strings.Contains(test, "!") || strings.HasPrefix(test, "NR") {
			continue // It only leaves out a heading, or the search itself.
		}
		pieces := strings.Split(strings.ReplaceAll(test, `"`, "/"), "/")
		patterns = append(patterns, pieces[min(1, len(pieces)-1)])
	}
	for _, pattern := range patterns {
		text = c.narrowList(text, []string{pattern})
	}
	if printedField(code) == "2" && c.HasLabel(text, trace.ProcessList) {
		return c.Labelled(trace.ProcessesByName) + text // Nothing is left by which to pick a few.
	}
	return text
}

// stopContainers follows `docker stop $(docker ps -q)`.
func (c command) stopContainers(action string) {
	rest := option.Parse(c.From(1), "-f|--filter|--force?", 0)
	switch ends := word.In(action, "stop kill") || action == "rm" && rest.Has("-f"); {
	case word.In(action, "ps ls") && !rest.Has("-f -l --latest -n --last"):
		c.Print(c.Labelled(trace.EveryContainer))
	case ends && c.HasLabel(strings.Join(c.Args, " "), trace.EveryContainer):
		c.PerformOn(effect.EndAllSupervised, c.target())
	}
}

// endSessions follows `tmux ls | … | xargs tmux kill-session -t`, and the same with screen.
func (c command) endSessions() {
	has := func(list string) bool {
		return slices.ContainsFunc(c.Args, func(arg string) bool { return word.In(arg, list) })
	}
	switch {
	case c.Name == "tmux" && (c.Has("-L -S") || c.SetByCall("TMUX_TMPDIR")):
	case has("-ls -list") && c.Name == "screen", word.In(c.Operand(0), "ls list-sessions") && c.Name == "tmux":
		c.Print(c.Labelled(trace.EverySession))
	case has("kill-session quit") && c.HasLabel(strings.Join(c.Args, " "), trace.EverySession):
		c.Perform(effect.EndAllSupervised)
	default:
		matchOperations(c.Invocation, c.Name)
	}
}

func listJobs(c command) {
	if c.Has("-j -n") {
		c.printProcesses(trace.NoLabel)
	} else {
		c.printProcesses(trace.EveryJob)
	}
}

func cancelJobs(c command) {
	if c.HasLabel(strings.Join(c.Args, " "), trace.EveryJob) {
		c.Perform(effect.DropJobs)
	}
	c.service()
}
