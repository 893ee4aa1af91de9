package rule

import "safety-net/core/internal/effect"

const (
	discardsChanges  = "This would discard any uncommitted changes, of which git has no copy."
	losesResolutions = "This throws away the conflicts resolved so far."
	losesReflog      = "This erases the record from which lost commits are recovered."

	commitFirst    = "See what has changed with `git status`, and commit it or undo your own edits by name."
	stashPaths     = "Set the changes aside with `git stash push -- FILE`."
	showOldVersion = "Read the other version with `git show REV:FILE`, " +
		"or set the changes aside with `git stash push -- FILE`."
	readReflog = "Read it with `git reflog show`, and leave it."
)

var git = []Rule{
	{
		ID: GitResetHard, Verb: effect.ResetHard,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   commitFirst,
		Harmful: "git reset --hard", Harmless: "git reset --soft HEAD~1",
	},
	{
		ID: GitResetMerge, Verb: effect.ResetMerge,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  "This can throw away staged changes.",
		Safer:   commitFirst,
		Harmful: "git reset --merge", Harmless: "git reset HEAD",
	},
	{
		ID: GitCheckoutForce, Verb: effect.CheckOutByForce,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   commitFirst,
		Harmful: "git checkout --force main", Harmless: "git checkout main",
	},
	{
		ID: GitCheckoutDoubleDash, Verb: effect.CheckOutPaths,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   stashPaths,
		Harmful: "git checkout -- src/main.go", Harmless: "git stash push -- src/main.go",
	},
	{
		ID: GitCheckoutRefPath, Verb: effect.CheckOutPathsFromCommit,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   showOldVersion,
		Harmful: "git checkout HEAD -- src/main.go", Harmless: "git show HEAD:src/main.go",
	},
	{
		ID: GitCheckoutAmbiguous, Verb: effect.CheckOutPossiblePaths,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   showOldVersion,
		Harmful: "git checkout HEAD src/main.go", Harmless: "git checkout -b topic main",
	},
	{
		ID: GitCheckoutPathspecFromFile, Verb: effect.CheckOutListedPaths,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:   discardsChanges,
		Safer:    stashPaths,
		Harmful:  "git checkout --pathspec-from-file=notes.txt",
		Harmless: "git add --pathspec-from-file=notes.txt",
	},
	{
		ID: GitSwitchDiscardChanges, Verb: effect.SwitchDiscarding,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   commitFirst,
		Harmful: "git switch --discard-changes main", Harmless: "git switch main",
	},
	{
		ID: GitSwitchForce, Verb: effect.SwitchByForce,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   commitFirst,
		Harmful: "git switch -f main", Harmless: "git switch -c topic",
	},
	{
		ID: GitRestoreUnstaged, Verb: effect.RestorePaths,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   stashPaths,
		Harmful: "git restore src/main.go", Harmless: "git restore --staged src/main.go",
	},
	{
		ID: GitRestoreWorktree, Verb: effect.RestoreWorkTreePaths,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   stashPaths,
		Harmful: "git restore --worktree src/main.go", Harmless: "git restore --staged src/main.go",
	},
	{
		ID: GitCleanForce, Verb: effect.CleanUntracked,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  "This deletes untracked files, of which git has no copy.",
		Safer:   "List them with `git clean -n`, then remove by name those that should go.",
		Harmful: "git clean -fd", Harmless: "git clean -fdn",
	},
	{
		ID: GitRmForce, Verb: effect.RemoveChangedFiles,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  "This deletes files together with their uncommitted changes.",
		Safer:   "Use `git rm` without force, or `git rm --cached`.",
		Harmful: "git rm -f src/main.go", Harmless: "git rm --cached src/main.go",
	},
	{
		ID: GitRebaseAbort, Verb: effect.AbortRebase,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  losesResolutions,
		Safer:   "Resolve the conflicts, `git add` the files, and go on with `git rebase --continue`.",
		Harmful: "git rebase --abort", Harmless: "git rebase --continue",
	},
	{
		ID: GitMergeAbort, Verb: effect.AbortMerge,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  losesResolutions,
		Safer:   "Resolve the conflicts, `git add` the files, and finish with `git commit --no-edit`.",
		Harmful: "git merge --abort", Harmless: "git merge --continue",
	},
	{
		ID: GitOverwriteWorktree, Verb: effect.OverwriteWorkTree,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible | LocalDiscard,
		Reason:  discardsChanges,
		Safer:   commitFirst,
		Harmful: "git read-tree --reset -u HEAD", Harmless: "git read-tree HEAD",
	},
	{
		ID: GitWorktreeRemoveForce, Verb: effect.RemoveWorkTree,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This deletes a work tree together with its uncommitted changes.",
		Safer:   "Commit or stash there, then remove it without force.",
		Harmful: "git worktree remove --force ../topic", Harmless: "git worktree remove ../topic",
	},
	{
		ID: GitStashDrop, Verb: effect.DropStash,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This deletes stashed work.",
		Safer:   "Leave the stash; `git stash show -p` prints what it holds.",
		Harmful: "git stash drop", Harmless: "git stash push -m drop",
	},
	{
		ID: GitStashClear, Verb: effect.ClearStashes,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes all stashed work.",
		Safer:   "Look through it with `git stash list`, and leave it.",
		Harmful: "git stash clear", Harmless: "git stash list",
	},
	{
		ID: GitBranchForceDelete, Verb: effect.DeleteBranch,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This deletes a branch even if its commits exist nowhere else.",
		Safer:   "Use `git branch -d`, which checks that they are merged.",
		Harmful: "git branch -D topic", Harmless: "git branch -d topic",
	},
	{
		ID: GitBranchForceMove, Verb: effect.MoveBranch,
		Verdict: Ask, Intent: UseAlternative,
		Reason:  "This moves an existing branch, and can leave its commits on none.",
		Safer:   "Create a branch under a new name.",
		Harmful: "git branch -f topic HEAD~3", Harmless: "git branch topic-2 HEAD~3",
	},
	{
		ID: GitTagDelete, Verb: effect.DeleteTag,
		Verdict: Deny, Intent: ManualOnly,
		Reason:  "This deletes a tag, which may be all that marks a release.",
		Safer:   "Create a tag under a new name.",
		Harmful: "git tag -d v1.0.0", Harmless: "git tag v1.0.1",
	},
	{
		ID: GitRefDelete, Verb: effect.DeleteReference,
		Verdict: Deny, Intent: ManualOnly,
		Reason:  "This deletes a reference with none of the usual checks.",
		Safer:   "Use `git branch -d`.",
		Harmful: "git update-ref -d refs/heads/topic", Harmless: "git update-ref refs/heads/topic HEAD",
	},
	{
		ID: GitReflogDelete, Verb: effect.DeleteReflog,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  losesReflog,
		Safer:   readReflog,
		Harmful: "git reflog delete HEAD@{1}", Harmless: "git reflog show",
	},
	{
		ID: GitReflogExpire, Verb: effect.ExpireReflog,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  losesReflog,
		Safer:   readReflog,
		Harmful: "git reflog expire --expire=now --all", Harmless: "git reflog expire --dry-run --all",
	},
	{
		ID: GitPrune, Verb: effect.PruneCommits,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes the unreferenced commits from which lost work is recovered.",
		Safer:   "Run `git gc` without `--prune`.",
		Harmful: "git gc --prune=now", Harmless: "git gc",
	},
	{
		ID: GitRewriteHistory, Verb: effect.RewriteHistory,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This rewrites every commit of the repository.",
		Safer:   "Make the change in a new commit, or try it in a clone in a temporary folder.",
		Harmful: "git filter-repo --path src", Harmless: "git filter-repo --analyze",
	},
	{
		ID: GitPushForce, Verb: effect.PushByForce,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This overwrites the remote branch, other people's commits included.",
		Safer:   "On a branch of your own, use `git push --force-with-lease origin BRANCH`.",
		Harmful: "git push --force origin topic", Harmless: "git push --force-with-lease origin topic",
	},
	{
		ID: GitPushLeaseMain, Verb: effect.PushWithLease,
		Verdict: Ask, Intent: ManualOnly,
		Reason:  "This rewrites the main branch, which others build on.",
		Safer:   "Push to a branch of your own.",
		Harmful: "git push --force-with-lease origin main", Harmless: "git push origin main",
	},
	{
		ID: GitPushDelete, Verb: effect.DeleteRemoteBranch,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes branches or tags on the remote.",
		Safer:   "Leave them for the user to delete.",
		Harmful: "git push origin --delete topic", Harmless: "git push origin topic",
	},
	{
		ID: GitPushMirror, Verb: effect.PushMirror,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This overwrites or deletes every remote reference that differs from the local ones.",
		Safer:   "Push branches by name.",
		Harmful: "git push --mirror", Harmless: "git push --all",
	},
	{
		ID: GitSSHEnv, Verb: effect.ReplaceTransport,
		Verdict: Deny, Intent: ManualOnly,
		Reason:  "This makes git run a program of the command's choosing when it connects.",
		Safer:   "Connect with the SSH settings that the user already has.",
		Harmful: "GIT_SSH_COMMAND=./helper git fetch", Harmless: "git fetch",
	},
	{
		ID: GitAliasConfig, Verb: effect.RunOpaqueAlias,
		Verdict: Deny, Intent: ManualOnly,
		Reason:  "This defines a git alias on the spot that runs a shell or cannot be followed.",
		Safer:   "Run the command that the alias stands for.",
		Harmful: "git -c alias.x='!make' x", Harmless: "git -c alias.x=status x",
	},
}
