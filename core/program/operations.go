package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/effect"
	"safety-net/core/trace"
	"safety-net/core/word"
)

// operations lists the subcommands of some programs that one rule covers.
//
// Forms are separated by ";". A form is the operands that the command starts
// with, then its conditions. In each word "|" separates alternatives and "*"
// matches any text.
//
//	**      any operands, but not past a verb that only reads
//	+-v     an option, or a word, that must be among the arguments
//	!-l     one that must not be
//
// Options are passed over, and so is a word after one, which may be its value.
// A dry run or a request for help never matches.
type operations struct {
	programs string
	rule     string
	forms    string
}

// Some rows need more than a report.
const (
	leavesFiles      = "" // no rule: the command changes no local file, so it needs no checkpoint
	printsCredential = "credentials.print"
	mirrors          = "rsync.delete"
)

func operationTables() [][]operations {
	return [][]operations{
		ormOperations, containerOperations, cloudOperations, hostedOperations, backupOperations,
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
	matchHostedSQL(inv, name)
	for _, table := range operationTables() {
		for _, row := range table {
			if !word.In(name, row.programs) {
				continue
			}
			if known = true; !row.matches(inv.Args) {
				continue
			}
			switch row.rule {
			case leavesFiles:
				inv.Inert()
			case printsCredential:
				inv.Print(word.Credential)
			case mirrors:
				mirrorInto(inv.Process, lastOperand(inv.Args))
			default:
				inv.Do(row.rule)
			}
		}
	}
	return known
}

// conventional is how most service clients spell a delete, for those with no row.
var conventional = operations{rule: "hosted.delete", forms: storedThings + " delete|destroy|purge|drop; delete|destroy|purge|drop " + storedThings}

const storedThings = "database|databases|db|volume|volumes|bucket|buckets|table|topic|stream|queue|snapshot|backup|instance|repository"

func (o operations) matches(args []string) bool {
	if asksForHelp(args) || hasOption(args, "--dry-run|--dryrun|--dry|--what-if|--preview|--preview-only|--pretend|--generate-cli-skeleton") {
		return false
	}
	for form := range strings.SplitSeq(o.forms, ";") {
		var operands []string
		holds := true
		for part := range strings.FieldsSeq(form) {
			if part[0] == '+' || part[0] == '!' {
				holds = holds && hasOption(args, part[1:]) == (part[0] == '+')
			} else {
				operands = append(operands, part)
			}
		}
		if holds && startsWith(args[:min(len(args), 64)], operands) {
			return true
		}
	}
	return false
}

func matchesAny(alternatives, arg string) bool {
	for alternative := range strings.SplitSeq(alternatives, "|") {
		// A slash in an argument must not stop "*".
		if matched, _ := path.Match(strings.ReplaceAll(alternative, "/", "\x00"), strings.ReplaceAll(arg, "/", "\x00")); matched {
			return true
		}
	}
	return false
}

func hasOption(args []string, alternatives string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, value, _ := strings.Cut(arg, "=")
		if matchesAny(alternatives, arg) || matchesAny(alternatives, name) && value != "false" && value != "none" {
			return true
		}
		isBundle := len(arg) > 2 && len(arg) <= 5 && arg[0] == '-' && arg[1] != '-'
		return isBundle && strings.ContainsFunc(arg[1:], func(letter rune) bool { return matchesAny(alternatives, "-"+string(letter)) })
	})
}

// startsWith reports whether the operands among args start as the form does.
func startsWith(args, form []string) bool {
	const readVerbs = "list ls describe show get view read logs search create add set update run exec ssh"
	// reached[i] is set when the first i words of the form may have been seen.
	reached := make([]bool, len(form)+1)
	reached[0] = true
	mayBeValue := false
	for _, arg := range args {
		if reached[len(form)] || arg == "--" && len(form) == 0 {
			break
		}
		if strings.HasPrefix(arg, "-") {
			mayBeValue = !strings.Contains(arg, "=")
			continue
		}
		next := make([]bool, len(reached))
		for i, part := range form {
			switch {
			case !reached[i]:
			case part == "**":
				next[i] = next[i] || mayBeValue || !word.In(arg, readVerbs) || i == 0 && arg == "run"
				next[i+2] = matchesAny(form[i+1], arg)
			default:
				next[i] = next[i] || mayBeValue
				next[i+1] = next[i+1] || matchesAny(part, arg)
			}
		}
		reached, mayBeValue = next, false
	}
	return reached[len(form)]
}

// lastOperand is the destination of a sync command: its last word that is
// plainly a path or an address, or else its last word that is no option.
func lastOperand(args []string) string {
	last := ""
	for i, arg := range args {
		isValue := i > 0 && strings.HasPrefix(args[i-1], "--") && word.In(args[i-1][2:],
			"exclude include profile region acl cache-control transfers checkers config filter exclude-from log-file backup-dir bwlimit endpoint-url")
		if !strings.HasPrefix(arg, "-") && !isValue {
			last = arg
		}
	}
	return last
}

// mirrorInto reports that a sync deletes from its destination what the source lacks.
func mirrorInto(p trace.Process, destination string) {
	if _, remote, ok := splitRemote(destination); ok {
		if !strings.HasPrefix(remote, "/tmp/") {
			p.Do(mirrors)
		}
		return
	}
	p.Via(effect.ViaMirror).Delete(strings.TrimSuffix(destination, "/")+"/"+word.Every, true)
}
