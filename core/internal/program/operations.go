package program

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// operations lists the subcommands of some programs that one rule covers.
//
// Forms are separated by ";". A form is the operands that the command starts
// with, then its conditions. In each word "|" separates alternatives and "*"
// matches any text.
//
//	**      any operands, but not past a verb such as list or create
//	+-v     an option, or a word, that must be among the arguments
//	!-l     one that must not be
//	+-o=x   an option with that value, attached or not
//
// Options are passed over, and so is a word after one, which may be its value.
// What follows ** is never such a value, or the name after a verb such as run.
// A dry run or a request for help never matches.
type operations struct {
	programs string
	verb     effect.Verb
	forms    string
}

// These stand in a row for a rule, where more than a report is needed.
const (
	leavesFiles      = "leaves files"      // no local file changes, so no checkpoint is needed
	printsCredential = "prints credential" // which does harm only if the output is shown
	printsSettings   = "prints settings"   // the same, each after its name and a colon
	printsVariable   = "prints variable"   // a credential, if an argument is a secret's name
	runsStatements   = "runs statements"   // SQL in an argument, a file or the input
	sendsGraphQL     = "sends GraphQL"     // which may be a mutation that deletes
	mirrors          = "mirrors"           // the destination loses what the source lacks
)

func operationTables() [][]operations {
	return [][]operations{
		databaseOperations, containerOperations, cloudOperations, hostedOperations, backupOperations,
		systemOperations, credentialOperations, inertOperations,
	}
}

func hasOperations(name string) bool {
	return slices.ContainsFunc(operationTables(), func(table []operations) bool {
		return slices.ContainsFunc(table, func(row operations) bool { return word.In(name, row.programs) })
	})
}

// matchOperations reports the operations that a command matches, and whether
// the tables know its program.
func matchOperations(inv *trace.Invocation, name string) (known bool) {
	for _, table := range operationTables() {
		for _, row := range table {
			if word.In(name, row.programs) {
				known = true
				row.apply(inv)
			}
		}
	}
	return known
}

func (o operations) apply(inv *trace.Invocation) {
	if !o.matches(inv.Args) || onlyPreviews(inv.Args) {
		return
	}
	switch o.verb {
	case leavesFiles:
		inv.NoOtherEffects()
	case printsCredential:
		inv.Print(word.Credential)
	case printsSettings:
		inv.Print(word.Setting + "\n")
	case printsVariable:
		if slices.ContainsFunc(inv.Args, namesCredential) {
			inv.Print(word.Credential)
		}
	case runsStatements:
		hostedStatements(inv)
	case sendsGraphQL:
		if slices.ContainsFunc(inv.Args, isDeleteMutation) {
			inv.Perform(effect.DeleteHosted)
		}
	case mirrors:
		mirrorInto(inv.Process, syncDestination(inv.Args))
	default:
		inv.Perform(o.verb)
	}
}

func onlyPreviews(args []string) bool {
	return asksForHelp(args) ||
		hasOption(args, "--dry-run|-dry-run|--dryrun|--dry_run|--dry|--what-if|--preview|--preview-only|--pretend|--generate-cli-skeleton")
}

func (o operations) matches(args []string) bool {
	for form := range strings.SplitSeq(o.forms, ";") {
		operands, conditions := strings.Fields(form), []string(nil)
		if at := slices.IndexFunc(operands, func(part string) bool { return part[0] == '+' || part[0] == '!' }); at >= 0 {
			operands, conditions = operands[:at], operands[at:]
		}
		fails := func(condition string) bool { return hasOption(args, condition[1:]) != (condition[0] == '+') }
		if startsWith(args, operands) && !slices.ContainsFunc(conditions, fails) {
			return true
		}
	}
	return false
}

func matchesAny(alternatives, arg string) bool {
	for alternative := range strings.SplitSeq(alternatives, "|") {
		if matchesWildcards(alternative, arg) {
			return true
		}
	}
	return false
}

func matchesWildcards(pattern, text string) bool {
	part, pattern, more := strings.Cut(pattern, "*")
	if !more {
		return part == text
	}
	text, ok := strings.CutPrefix(text, part)
	for ok {
		if part, pattern, more = strings.Cut(pattern, "*"); !more {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}

// hasOption reports whether an argument, in any of its readings, is one of the alternatives.
func hasOption(args []string, alternatives string) bool {
	is := func(reading string) bool { return matchesAny(alternatives, reading) }
	for i, arg := range args {
		name, value, attached := strings.Cut(arg, "=")
		isOption := len(arg) > 1 && arg[0] == '-'
		isShort := isOption && arg[1] != '-' && len(arg) > 2
		switch {
		case attached && (value == "false" || value == "none"):
		case is(arg), attached && is(name),
			isOption && !attached && i+1 < len(args) && is(arg+"="+args[i+1]),
			isShort && is(arg[:2]+"="+arg[2:]),
			isShort && len(arg) <= 5 && strings.ContainsFunc(arg[1:], func(letter rune) bool { return is("-" + string(letter)) }):
			return true
		}
	}
	return false
}

// startsWith reports whether the operands among args start as the form does.
func startsWith(args, form []string) bool {
	const (
		otherVerbs = "list ls describe show get view read logs search create add set put update deploy publish call invoke execute exec ssh"
		takeName   = "run start stop restart pause resume tail find help cp"
		maxArgs    = 64
	)
	// Bit i is set when the first i words of the form may have been seen.
	reached, whole := 1, 1<<len(form)
	mayBeValue, isName, begun := false, false, false
	for _, arg := range args[:min(len(args), maxArgs)] {
		if reached == 0 || reached&whole != 0 {
			break
		}
		if strings.HasPrefix(arg, "-") {
			mayBeValue, isName = !strings.Contains(arg, "="), begun && takesValue(arg)
			continue
		}
		next := 0
		for i, part := range form {
			if reached&(1<<i) == 0 {
				continue
			}
			if mayBeValue || part == "**" && !word.In(arg, otherVerbs) {
				next |= 1 << i
			}
			if part == "**" {
				i++
			}
			if (part != "**" || !isName) && matchesAny(form[i], arg) {
				next |= 1 << (i + 1)
			}
		}
		begun = begun || !mayBeValue
		reached, mayBeValue, isName = next, false, word.In(arg, takeName)
	}
	return reached&whole != 0
}

// takesValue guesses whether the word after an option is its value.
func takesValue(arg string) bool {
	const switches = "-- -f -y -q -v -B -U -X --force --yes --quiet --verbose --debug --info --trace --stacktrace --offline --remote --json"
	return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && !strings.HasPrefix(arg, "--no-") && !word.In(arg, switches)
}

func asksForHelp(args []string) bool {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if arg == "--help" || arg == "-help" {
			return true
		}
	}
	return len(args) > 0 && (args[0] == "help" || args[len(args)-1] == "-h" || len(args) == 3 && args[2] == "help")
}
