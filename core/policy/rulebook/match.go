package rulebook

import (
	"slices"
	"strings"

	"safety-net/core/internal/program/catalog"
	"safety-net/core/support/word"
)

// Matches reports whether the rule stops a command. Program is its name as
// effect.ProgramName gives it, and words are the command with its arguments.
func (r *Rule) Matches(program string, words []string) bool { return r.matches(program, words, true) }

// MatchesSurely is like Matches, but takes no unknown option to have a value.
func (r *Rule) MatchesSurely(program string, words []string) bool {
	return r.matches(program, words, false)
}

// matches finds the subcommand as the built-in rules do. A rule's words are plain
// text and not patterns, and it makes no exception for help or a dry run.
func (r *Rule) matches(program string, words []string, guesses bool) bool {
	if r.Command == "" || len(program) != len(r.Command) || !strings.EqualFold(program, r.Command) {
		return false
	}
	args := words[1:]
	line := catalog.Read(program, args)
	if r.Path != nil {
		isGiven := func(text string) bool { return slices.Contains(args, text) }
		return line.StartsWith(r.Path, guesses) && !slices.ContainsFunc(r.ExcludeArgs, isGiven) &&
			(r.AnyArgs == nil || slices.ContainsFunc(r.AnyArgs, isGiven))
	}
	// This is a rule of version 1, for which what xargs reads may supply any missing word.
	hasSubcommand := r.Subcommand == "" || line.StartsWith([]string{r.Subcommand}, guesses) ||
		line.StartsWith([]string{word.Input}, guesses)
	isBlocked := func(text string) bool { return slices.Contains(words, text) || line.HasLetter(text) }
	return hasSubcommand && (slices.Contains(args, word.Input) || slices.ContainsFunc(r.BlockArgs, isBlocked))
}
