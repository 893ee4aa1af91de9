package catalog

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/option"
	"safety-net/core/support/word"
)

// Line is a command's arguments, sorted into options and operands.
//
// A large tool has thousands of options, and the catalog declares few of them. The
// word after any other option may be its value or an operand, so it is kept as
// both, and a form matches if it fits either reading. A word that is certainly a
// value is nothing else: it is never taken for a subcommand, or for "--help".
type Line struct {
	tool     *Tool
	args     []string
	options  []givenOption
	operands []operand
}

type givenOption struct {
	name, value string
	// off is set for a switch that is given as in --force=false.
	off bool
	// last is set when no argument follows.
	last bool
}

type operand struct {
	text string
	// mayBeValue is set after an option that is not declared, and probablyValue
	// unless that option is spelled like a common switch.
	mayBeValue, probablyValue bool
	afterOption, afterDashes  bool
}

// Read sorts the arguments of any program, whether or not the catalog has it.
func Read(program string, args []string) Line {
	if tool := Find(program); tool != nil {
		return tool.Read(args)
	}
	return new(Tool).Read(args)
}

// Read sorts the arguments that the tool is given.
func (t *Tool) Read(args []string) Line {
	line := Line{tool: t, args: args}
	var next operand // what the options so far say of the next word
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case next.afterDashes || !strings.HasPrefix(arg, "-"):
			next.text = arg
			if t.Syntax != Guessed || !next.probablyValue {
				line.operands = append(line.operands, next)
			}
			next = operand{afterDashes: next.afterDashes}
		case arg == "--":
			next = operand{afterDashes: true}
		default:
			takes := line.addOption(arg, args[i+1:])
			if takes == nextWord {
				i++
			}
			next = operand{afterOption: true, mayBeValue: takes == perhapsNextWord}
			next.probablyValue = next.mayBeValue && !isCommonSwitch(arg)
		}
	}
	return line
}

// appetite is how much of what follows belongs to an option.
type appetite uint8

const (
	noMore appetite = iota
	nextWord
	perhapsNextWord
)

func isCommonSwitch(arg string) bool {
	const switches = "-f -y -q -v -B -U -X --force --yes --quiet --verbose --debug --info --trace --stacktrace " +
		"--offline --remote --json"
	return strings.HasPrefix(arg, "--no-") || word.In(arg, switches)
}

func (l *Line) addOption(arg string, rest []string) appetite {
	spec, isComplete := l.tool.Options, false
	if l.tool.Leading != "" && len(l.operands) == 0 {
		spec, isComplete = l.tool.Leading, true
	}
	name, value, attached := strings.Cut(arg, "=")
	arity := option.ArityOf(spec, name)
	if arity == option.Undeclared && isBundle(name) && l.tool.Syntax != Windows {
		if last := l.addBundle(arg, spec); last > 0 {
			name, value = "-"+arg[last:last+1], arg[last+1:]
			arity, attached = option.ArityOf(spec, name), value != ""
		}
	}
	given := givenOption{name: name, value: value, last: len(rest) == 0}
	takes := noMore
	switch {
	case attached || given.last:
	case arity == option.NeedsValue:
		given.value, takes = rest[0], nextWord
	case arity == option.Undeclared && !isComplete:
		takes = perhapsNextWord
		if !strings.HasPrefix(rest[0], "-") {
			given.value = rest[0]
		}
	}
	given.off = attached && arity <= option.Switch && (option.MeansOff(value) || value == "none")
	l.options = append(l.options, given)
	return takes
}

func isBundle(arg string) bool { return len(arg) > 2 && arg[1] != '-' }

// addBundle adds the switches in a word such as -rf. It returns the index of the
// letter that takes the rest of the word as its value, or 0 if there is none.
func (l *Line) addBundle(arg, spec string) int {
	// A longer word is more likely one option, as -force is in a Go program.
	const longestBundle = len("-abcd")
	end := 1
	for end < len(arg) && ascii.IsLetter(arg[end]) && option.ArityOf(spec, "-"+arg[end:end+1]) <= option.Switch {
		end++
	}
	endsInValue := end < len(arg) && ascii.IsLetter(arg[end])
	if endsInValue || len(arg) <= longestBundle {
		for _, letter := range arg[1:end] {
			l.options = append(l.options, givenOption{name: "-" + string(letter)})
		}
	}
	if endsInValue && !word.In(arg, usualHelp+" "+usualDryRun) {
		return end
	}
	return 0
}

// AsksForHelp reports whether the tool would only describe itself.
func (l Line) AsksForHelp() bool {
	help := cmp.Or(l.tool.Help, usualHelp)
	if help == none || l.tool.Syntax == Request {
		return false
	}
	if l.tool.Syntax == Windows && slices.Contains(l.args, "/?") {
		return true
	}
	if len(l.operands) > 0 {
		last := l.operands[len(l.operands)-1]
		starts := l.args[0] == helpCommand && (l.tool.Help == "" || word.In(helpCommand, help))
		ends := last.text == helpCommand && !last.mayBeValue && word.In(helpCommand, help)
		if starts || ends {
			return true
		}
	}
	return slices.ContainsFunc(l.options, func(given givenOption) bool {
		return word.In(given.name, help) && !given.off && (given.name != "-h" || given.last)
	})
}

// ChangesNothing reports whether the command is a dry run or asks for help.
func (l Line) ChangesNothing() bool { return l.isDryRun() || l.AsksForHelp() }

func (l Line) isDryRun() bool {
	isDryRun := func(name string) bool {
		return l.tool.DryRun != none && (word.In(name, usualDryRun) || word.In(name, l.tool.DryRun))
	}
	for _, given := range slices.Backward(l.options) {
		positive, negated := strings.CutPrefix(given.name, "--no-")
		if negated && isDryRun("--"+positive) {
			break
		}
		if isDryRun(given.name) {
			// Some parsers also take the next word, as in --dry-run false.
			return !given.off && given.value != "false" && (l.tool.Syntax != Request || given.value == "true")
		}
	}
	return false
}
