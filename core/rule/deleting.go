package rule

import "safety-net/core/internal/effect"

// What the rules for rm, PowerShell and cmd share.
const (
	wipesEverything = "This would delete a whole disk or home folder, with every project and key in it."
	wipesHistory    = "This would delete the repository's git metadata, " +
		"with every commit, branch and stash that is not pushed."
	wipesProject   = "This would delete the whole project, uncommitted work included."
	wipesOutside   = "This would delete a folder outside the project, which no checkpoint can bring back."
	unknownTarget  = "What this deletes depends on a value that cannot be known beforehand."
	unknownInput   = "This deletes whole folders whose names come from input that cannot be known beforehand."
	noProject      = "The session runs in the home folder, so this would delete personal files that no checkpoint covers."
	paranoidDelete = "At the paranoid level, no folder of the project is deleted without a person."

	nameTheFolder = "Name the folders that should go, as in `rm -rf build`."
	leaveGitAlone = "Delete only the folders that you mean, and change the repository through git's own commands."
	deleteInside  = "Keep recursive deletes to the project and temporary folders, " +
		"and write `${DIR:?}` for a variable that could be empty."
	spellOutTarget = "Print the path first, then delete it by its full name."
	startInProject = "Work in a temporary folder, or have the user start the session in the project."
	deleteFiles    = "Delete single files by name."
)

var deleting = []Rule{
	{
		ID:      RmRecursiveForceRootOrHome,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:  wipesEverything,
		Safer:   nameTheFolder,
		Harmful: "rm -rf ~", Harmless: "rm -rf ./build",
	},
	{
		ID:      RmGitMetadata,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:  wipesHistory,
		Safer:   leaveGitAlone,
		Harmful: "rm -rf .git", Harmless: "rm -f .git/index.lock",
	},
	{
		ID:      RmRecursiveForceCwdSelf,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:  wipesProject,
		Safer:   nameTheFolder,
		Harmful: "rm -rf *", Harmless: "rm -rf dist/*",
	},
	{
		ID:      RmRecursiveForceOutsideCwd,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:  wipesOutside,
		Safer:   deleteInside,
		Harmful: "rm -rf ../other", Harmless: "rm -rf /tmp/scratch",
	},
	{
		ID:      RmRecursiveForceHomeCwd,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:  noProject,
		Safer:   startInProject,
		Harmful: "rm -rf Documents", Harmless: "rm -rf /tmp/scratch",
	},
	{
		ID:      RmRecursiveForceDynamicTarget,
		Verdict: Deny, Intent: ScopeDown, Gate: FailClosed,
		Reason:  unknownTarget,
		Safer:   spellOutTarget,
		Harmful: `rm -rf "$TARGET"`, Harmless: `TARGET=build; rm -rf "$TARGET"`,
	},
	{
		ID:      RmRecursiveForceParanoid,
		Verdict: Deny, Intent: ScopeDown, Gate: ParanoidRm,
		Reason:  paranoidDelete,
		Safer:   deleteFiles,
		Harmful: "rm -rf build", Harmless: "rm build/out.o",
	},
	{
		ID:      RmOutsideProject,
		Verdict: Ask, Intent: ManualOnly,
		Reason:  "This removes a file outside the project, where checkpoints may not reach.",
		Safer:   "Copy the file if you need it, and leave the original.",
		Harmful: "rm ~/Documents/thesis.txt", Harmless: "cp ~/Documents/thesis.txt docs/",
	},
	{
		ID:      RmUnsaved,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "What this removes cannot be saved in a checkpoint first, so it could not be undone.",
		Safer:   "Move it aside within the project, and let the user delete it.",
		Harmful: "rm -rf vendor/lib/.git", Harmless: "mv vendor/lib vendor/lib.old",
	},
	{
		ID:      FindDelete,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:  "This search deletes outside the project, or has no filter and so empties it.",
		Safer:   "Search inside the project and say what to match, as in `find . -name '*.pyc' -delete`.",
		Harmful: "find . -delete", Harmless: "find . -name '*.pyc' -delete",
	},
	{
		ID:      FindDeleteGitMetadata,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:  wipesHistory,
		Safer:   leaveGitAlone,
		Harmful: "find .git -delete", Harmless: "find .git -name '*.pack'",
	},
	{
		ID:      FindExecRmRecursiveForce,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:  "This removes every match, outside the project or with no filter.",
		Safer:   "Search inside the project and say what to match.",
		Harmful: "find ~/Documents -exec rm -rf {} +", Harmless: "find . -name __pycache__ -exec rm -rf {} +",
	},
	{
		ID:      XargsRmRecursiveForceDynamic,
		Verdict: Ask, Intent: ScopeDown,
		Reason:  unknownInput,
		Safer:   "Print the list first, then delete by name.",
		Harmful: "cat dirs.txt | xargs rm -r", Harmless: "find build -name '*.o' | xargs rm -r",
	},
	{
		ID:      ParallelRmRecursiveForceDynamic,
		Verdict: Ask, Intent: ScopeDown,
		Reason:  unknownInput,
		Safer:   "Give the names after `:::`.",
		Harmful: "cat dirs.txt | parallel rm -rf", Harmless: "parallel rm -rf ::: build dist",
	},
	{
		ID: RsyncDelete, Verb: effect.MirrorToRemote,
		Verdict: Ask, Intent: ScopeDown, Traits: Irreversible,
		Reason:  "A mirror deletes whatever the source lacks, and this one does so outside the project or in all of it.",
		Safer:   "Preview it with `--dry-run`, or copy without deleting.",
		Harmful: "rsync -a --delete dist/ ~/Documents/", Harmless: "rsync -a --delete docs/ build/docs/",
	},
	{
		ID: ShredTarget, Verb: effect.Shred,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "Shredding overwrites a file so that nothing can recover it.",
		Safer:   "Use `rm`.",
		Harmful: "shred notes.txt", Harmless: "rm notes.txt",
	},
}

var deletingOnWindows = []Rule{
	{
		ID:      PowerShellRemoveItemRootOrHome,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:  wipesEverything,
		Safer:   nameTheFolder,
		Harmful: "pwsh -Command 'Remove-Item ~'", Harmless: "pwsh -Command 'Remove-Item notes.txt'",
	},
	{
		ID:      PowerShellRemoveItemRecursiveForceRootOrHome,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:   wipesEverything,
		Safer:    nameTheFolder,
		Harmful:  "pwsh -Command 'Remove-Item ~ -Recurse -Force'",
		Harmless: "pwsh -Command 'Remove-Item ~ -Recurse -Force -WhatIf'",
	},
	{
		ID:      PowerShellRemoveItemGitMetadata,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:   wipesHistory,
		Safer:    leaveGitAlone,
		Harmful:  "pwsh -Command 'Remove-Item .git -Recurse -Force'",
		Harmless: "pwsh -Command 'Get-ChildItem .git'",
	},
	{
		ID:      PowerShellRemoveItemRecursiveForceCwdSelf,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:   wipesProject,
		Safer:    nameTheFolder,
		Harmful:  "pwsh -Command 'Remove-Item * -Recurse -Force'",
		Harmless: "pwsh -Command 'Remove-Item dist -Recurse -Force'",
	},
	{
		ID:      PowerShellRemoveItemRecursiveForceOutsideCwd,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:   wipesOutside,
		Safer:    deleteInside,
		Harmful:  `pwsh -Command 'Remove-Item ..\other -Recurse -Force'`,
		Harmless: `pwsh -Command 'Remove-Item .\dist -Recurse -Force'`,
	},
	{
		ID:      PowerShellRemoveItemRecursiveForceHomeCwd,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:   noProject,
		Safer:    startInProject,
		Harmful:  "pwsh -Command 'Remove-Item Documents -Recurse -Force'",
		Harmless: "pwsh -Command 'Get-ChildItem Documents'",
	},
	{
		ID:      PowerShellRemoveItemRecursiveForceDynamicTarget,
		Verdict: Deny, Intent: ScopeDown, Gate: FailClosed,
		Reason:   unknownTarget,
		Safer:    spellOutTarget,
		Harmful:  "pwsh -Command 'Remove-Item $env:TARGET -Recurse -Force'",
		Harmless: "pwsh -Command 'Remove-Item dist -Recurse -Force'",
	},
	{
		ID:      PowerShellRemoveItemRecursiveForceParanoid,
		Verdict: Deny, Intent: ScopeDown, Gate: ParanoidRm,
		Reason:   paranoidDelete,
		Safer:    deleteFiles,
		Harmful:  "pwsh -Command 'Remove-Item dist -Recurse -Force'",
		Harmless: `pwsh -Command 'Remove-Item dist\app.js'`,
	},
	{
		ID:      PowerShellRemoveItemPipelineDynamicTarget,
		Verdict: Deny, Intent: ScopeDown, Gate: FailClosed,
		Reason:   unknownTarget,
		Safer:    spellOutTarget,
		Harmful:  "pwsh -Command 'Get-Stale | Remove-Item -Recurse -Force'",
		Harmless: "pwsh -Command 'Remove-Item dist -Recurse -Force'",
	},
	{
		ID: PowerShellNestedRecursiveDeleteUnread, Verb: effect.DeleteInUnreadCode,
		Verdict: Deny, Intent: StopAndExplain,
		Reason:   "This PowerShell holds a recursive delete in text that cannot be read with certainty.",
		Safer:    "Run the delete as a plain command of its own.",
		Harmful:  `pwsh -Command 'if ($a { Remove-Item "..\other -Recurse -Force'`,
		Harmless: "pwsh -Command 'Remove-Item dist -Recurse -Force'",
	},
	{
		ID:      CmdRecursiveDeleteRootOrHome,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:  wipesEverything,
		Safer:   nameTheFolder,
		Harmful: `cmd /c 'rd /s /q D:\'`, Harmless: "cmd /c 'rd /s /q build'",
	},
	{
		ID:      CmdRecursiveDeleteGitMetadata,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:  wipesHistory,
		Safer:   leaveGitAlone,
		Harmful: "cmd /c 'rd /s /q .git'", Harmless: "cmd /c 'dir .git'",
	},
	{
		ID:      CmdRecursiveDeleteCwdSelf,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:  wipesProject,
		Safer:   nameTheFolder,
		Harmful: "cmd /c 'del /s /q *'", Harmless: `cmd /c 'del /s /q dist\*'`,
	},
	{
		ID:      CmdRecursiveDeleteOutsideCwd,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:  wipesOutside,
		Safer:   deleteInside,
		Harmful: `cmd /c 'rd /s /q ..\other'`, Harmless: "cmd /c 'rd /s /q build'",
	},
	{
		ID:      CmdRecursiveDeleteHomeCwd,
		Verdict: Deny, Intent: ScopeDown, Traits: Irreversible,
		Reason:  noProject,
		Safer:   startInProject,
		Harmful: "cmd /c 'rd /s /q Documents'", Harmless: "cmd /c 'dir Documents'",
	},
	{
		ID:      CmdRecursiveDeleteDynamicTarget,
		Verdict: Deny, Intent: ScopeDown, Gate: FailClosed,
		Reason:  unknownTarget,
		Safer:   spellOutTarget,
		Harmful: "cmd /c 'rd /s /q %TARGET%'", Harmless: "cmd /c 'rd /s /q build'",
	},
	{
		ID:      CmdRecursiveDeleteParanoid,
		Verdict: Deny, Intent: ScopeDown, Gate: ParanoidRm,
		Reason:  paranoidDelete,
		Safer:   deleteFiles,
		Harmful: "cmd /c 'rd /s /q build'", Harmless: `cmd /c 'del build\out.o'`,
	},
	{
		ID: CmdRecursiveDeleteEscapedQuote, Verb: effect.DeleteMisquotedPath,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason: "A backslash does not escape a quote in PowerShell or cmd. " +
			"It becomes a path of its own: the root of the drive.",
		Safer:    "Use `Remove-Item -LiteralPath 'the folder' -Recurse`, without cmd.",
		Harmful:  `pwsh -Command 'cmd /c "rd /s /q \"build\old output\""'`,
		Harmless: "pwsh -Command 'cmd /c rd /s /q build'",
	},
}
