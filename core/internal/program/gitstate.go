package program

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/support/word"
)

// The git subcommands that lose nothing, but change what a later one would lose.

// notes reports such an operation.
func (g *gitCommand) notes(verb effect.Verb, t effect.Target) { g.PerformOn(verb, g.target(t)) }

func gitStash(g *gitCommand) {
	action, stash := g.Operand(0), effect.Target{Name: cmp.Or(g.Operand(1), "stash@{0}")}
	pushed := effect.Target{Untracked: g.Has("-u -a")}
	switch {
	case g.Dashes == 0 || action == "" || action == "push":
		pushed.Paths = g.pathsAt(withoutFirst(g.Operands, "push")).Paths
		if g.Has("-p -k -S --pathspec-from-file") { // These leave some changes behind.
			pushed.Paths = append(pushed.Paths, word.Some)
		}
		g.notes(effect.PushStash, pushed)
	case action == "save":
		g.notes(effect.PushStash, pushed)
	case action == "apply":
		g.notes(effect.ApplyStash, stash)
	case action == "pop":
		g.notes(effect.PopStash, stash)
	case action == "branch":
		g.notes(effect.PopStash, effect.Target{Name: cmp.Or(g.Operand(2), "stash@{0}")})
	case action == "drop":
		g.discards(effect.DropStash, stash)
	case action == "clear":
		g.discards(effect.ClearStashes, effect.Target{})
	case action == "list" || action == "show":
		g.NoOtherEffects()
	case !word.Known(action):
		g.checkStructure()
	}
}

func gitPull(g *gitCommand) { g.notes(effect.StartMerge, effect.Target{}) }

// movesHead reports whether a reset that keeps the files takes commits back, whose
// changes are then uncommitted.
func (g *gitCommand) movesHead() bool {
	return len(g.Operands) == 1 && g.Dashes != 0 && g.Operand(0) != "HEAD" && !g.Has("--keep") &&
		!g.isPathspec(g.Operand(0))
}

// isPlainSSH reports whether a command for git's transport is ssh itself, with options
// that only tune the connection. Others make ssh run a program, or read other settings.
func isPlainSSH(command string) bool {
	const harmless = "batchmode connecttimeout connectionattempts serveraliveinterval serveralivecountmax " +
		"identitiesonly identityfile port user loglevel compression addressfamily preferredauthentications " +
		"passwordauthentication numberofpasswordprompts"
	words := strings.Fields(command)
	if len(words) == 0 || words[0] != "ssh" || strings.ContainsAny(command, ";&|<>$`'\"\\()\n") || !word.Known(command) {
		return false
	}
	args := option.Parse(words[1:], "-o= -i= -p= -l=", 0)
	return len(args.Operands) == 0 && !slices.ContainsFunc(args.Options, func(o option.Option) bool {
		name, _, _ := strings.Cut(strings.ToLower(o.Value), "=")
		return !o.Is("-i -p -l -v -q -T -C -4 -6") && (!o.Is("-o") || !word.In(name, harmless))
	})
}
