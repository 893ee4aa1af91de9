package rule

import "safety-net/core/internal/effect"

var writing = []Rule{
	{
		ID:      WriteOutsideProject,
		Verdict: Ask, Intent: ManualOnly,
		Reason:  "This changes a file outside the project, where checkpoints may not reach.",
		Safer:   "Write it in the project or a temporary folder, and tell the user where it belongs.",
		Harmful: "echo 'alias l=ls' >> ~/.bashrc", Harmless: "echo 'alias l=ls' >> /tmp/bashrc",
	},
	{
		ID:      WriteReviewPath,
		Verdict: Ask, Intent: ManualOnly, Traits: Review,
		Reason:  "This file decides how the project is built for release or deployed.",
		Safer:   "Write the proposal to another file for the user to look at.",
		Harmful: "echo 'RUN true' >> Dockerfile", Harmless: "cat Dockerfile",
	},
	{
		ID:      WriteMigration,
		Verdict: Ask, Intent: ManualOnly, Traits: Review,
		Reason:  "This rewrites a migration that databases may already have applied.",
		Safer:   "Add a new migration.",
		Harmful: `echo "" > migrations/001_init.sql`, Harmless: `echo "" > migrations/002_more.sql`,
	},
	{
		ID: GitMetadataProtection, Verb: effect.BreakGitFolder,
		Verdict: Deny, Intent: HardStop,
		Reason:  "This changes the repository's git metadata, where a mistake breaks it and a hook runs unseen.",
		Safer:   "Use git itself, as in `git config`.",
		Harmful: "cp notes.txt .git/hooks/pre-commit", Harmless: "git config user.name Robot",
	},
	{
		ID: PermissionsWorldWritable, Verb: effect.OpenToEveryone,
		Verdict: Deny, Intent: UseAlternative,
		Reason:  "This lets every user change every file in the tree, and the old modes are lost.",
		Safer:   "Grant only what is needed, as in `chmod -R u+w build`.",
		Harmful: "chmod -R 777 .", Harmless: "chmod -R u+w build",
	},
	{
		ID:      PermissionsOutsideProject,
		Verdict: Deny, Intent: ScopeDown,
		Reason:  "This changes owners or modes throughout a folder outside the project, and the old ones are lost.",
		Safer:   "Change single files, or keep to the project.",
		Harmful: "chown -R me /", Harmless: "chown -R me build",
	},
}
