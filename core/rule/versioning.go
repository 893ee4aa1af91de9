package rule

import "safety-net/core/internal/effect"

var otherVersionControl = []Rule{
	{
		ID: VCSHistoryLoss, Verb: effect.LoseHistory,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This removes commits, branches or stored versions, past the tool's own way of undoing.",
		Safer:   "Add a change that reverses them, or let the tool keep its backup.",
		Harmful: "hg strip --no-backup -r 7", Harmless: "hg strip -r 7",
	},
	{
		ID: VCSDiscard, Verb: effect.DiscardChanges,
		Verdict: Ask, Intent: ScopeDown, Traits: Irreversible,
		Reason:  "This discards uncommitted work, which may be the user's, and the tool keeps no copy.",
		Safer:   "Shelve the changes, or revert only the files that you changed.",
		Harmful: "svn revert -R .", Harmless: "svn revert src/main.go",
	},
}
