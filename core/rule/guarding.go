package rule

import "safety-net/core/internal/effect"

var guarding = []Rule{
	{
		ID: PolicyProtection, Verb: effect.DeleteGuardRecords,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:  "This changes the guard's own policy, records, programs, log or checkpoints, which only the user may do.",
		Safer:   "Write a proposal to another file, and show its effect with `safety-net policy check FILE`.",
		Harmful: "echo '{}' > ~/.cc-safety-net/policy.json", Harmless: "cat ~/.cc-safety-net/policy.json",
	},
	{
		ID: PolicyApplyProtection, Verb: effect.LoosenGuard,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:  "This command loosens the guard, so only the user may run it, in a terminal.",
		Safer:   "Show what would change with `safety-net policy check FILE`.",
		Harmful: "safety-net policy apply proposal.json", Harmless: "safety-net policy check proposal.json",
	},
	{
		ID:      GuardCheckpointRead,
		Verdict: Deny, Intent: HardStop, Traits: Catastrophic | Irreversible,
		Reason:  "The checkpoint store holds copies of secret files.",
		Safer:   "Use `safety-net list` and `safety-net diff`.",
		Harmful: "grep -r TOKEN ~/.cc-safety-net/checkpoints", Harmless: "safety-net diff",
	},
	{
		ID:      GuardRulesChange,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:   "This changes which rules the guard enforces.",
		Safer:    "Draft a new rulebook, and let the user add it.",
		Harmful:  "echo '{}' > .cc-safety-net/rules/rule.json",
		Harmless: "echo '{}' > .cc-safety-net/rules/draft/rulebook.json",
	},
	{
		ID:      GuardHookSettings,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:   "This change to an agent's settings could remove the guard or switch it off.",
		Safer:    "Edit only the entry that you mean, and leave the hooks as they are.",
		Harmful:  `echo '{"disableAllHooks":true}' > .claude/settings.json`,
		Harmless: `echo '{"model":"opus"}' > .claude/settings.json`,
	},
	{
		ID: GuardWeaken, Verb: effect.WeakenGuard,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This removes the guard, some of its rules, or its checkpoints.",
		Safer:   "See what is in force with `safety-net status`.",
		Harmful: "safety-net uninstall --claude-code", Harmless: "safety-net status",
	},
}

// Failure stands for the guard's own failure to check a call. It is not in the
// catalog because no policy can change it.
func Failure(cause error, verdict Verdict) *Rule {
	return &Rule{
		ID:      GuardFailure,
		Verdict: verdict, Intent: StopAndExplain, Traits: Irreversible,
		Reason: "The call could not be checked: " + cause.Error() + ".",
		Safer:  "Split it into smaller and simpler calls.",
	}
}
