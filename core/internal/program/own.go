package program

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// ownTools are the guard's own programs, and agents that could uninstall it.
var ownTools = []model{
	{"safety-net cc-safety-net ccsn", "--cwd= --path= --id= --rule= --root= --session= --prompt= --since=", 0, safetyNet},
	{"claude codex gemini copilot qwen droid openclaw hermes pi", "", 0, agentCommand},
}

func safetyNet(c command) {
	defer printUnknown(c.Invocation)
	action := strings.ToLower(c.Operand(0))
	setsDryRun := func(arg string) bool { return strings.HasPrefix(arg, "--dry-run=") || strings.HasPrefix(arg, "-n=") }
	onlyPretends := c.Has("--dry-run") && !slices.ContainsFunc(c.Args, setsDryRun)
	switch subcommand := action + " " + strings.ToLower(c.Operand(1)); {
	case word.In(action, "explain test status statusline doctor list show diff report help"), c.Has("-h --help"):
		c.NoOtherEffects()
	case subcommand == "env list", action == "permits" && subcommand != "permits revoke":
		c.NoOtherEffects()
	case subcommand == "policy apply" || subcommand == "policy trust" || word.In(action, "allow gui permits"):
		c.Perform(effect.LoosenGuard)
	case onlyPretends:
	case c.Has("--managed"): // Each command that takes this changes an administrator's files.
		c.Perform(effect.DeleteGuardRecords)
	case action == "install" && c.Has("--project") && !c.Has("--require"): // It may take a requirement away.
		c.Perform(effect.WeakenGuard)
	case word.In(action, "undo revert") && c.Dashes >= 0:
		// A named file may be a policy, or settings from before the hook.
		if c.Has("--cwd") {
			c.Process = c.In(c.Value("--cwd"))
		}
		c.revise(c.From(c.Dashes)...)
	case action == "logs" && c.Has("--prune-legacy"):
		c.Perform(effect.DeleteGuardRecords)
	case action == "uninstall", action == "keep", subcommand == "rule remove",
		subcommand == "rule wrapper" && c.Operand(2) == "remove":
		c.Perform(effect.WeakenGuard)
	}
}

func agentCommand(c command) {
	isRemoval := func(arg string) bool { return word.In(arg, "uninstall remove disable rm") }
	mentions := func(words []string, text string) bool { return strings.Contains(strings.Join(words, " "), text) }
	removes := slices.ContainsFunc(c.Operands[:min(len(c.Operands), 3)], isRemoval)
	configures := c.Has("--settings") || c.Operand(0) == "config" && c.Operand(1) == "set"
	switchesOff := configures && mentions(c.Args, "disableAllHooks")
	if switchesOff || removes && !c.Has("--dry-run") && (c.Has("--all") || mentions(c.Operands, "safety-net")) {
		c.Perform(effect.WeakenGuard)
	}
	c.service() // AWS has a copilot too
}
