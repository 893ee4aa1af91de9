package rule

import "safety-net/core/internal/effect"

var sharing = []Rule{
	{
		ID: PackagePublish, Verb: effect.PublishPackage,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason: "This changes what others install. They may have a version at once, and many registries never " +
			"let its number be used again.",
		Safer:   "Pack it, or try a draft or a dry run if the tool has one, and leave the release to the user.",
		Harmful: "npm publish", Harmless: "npm publish --dry-run",
	},
	{
		ID: SharePublic, Verb: effect.MakePublic,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This opens code, data or a port to anyone, and what they copy cannot be taken back.",
		Safer:   "Keep it private, and tell the user what would have to be opened.",
		Harmful: "gh repo create app --public", Harmless: "gh repo create app --private",
	},
	{
		ID: SharePaste, Verb: effect.UploadToPasteSite,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason: "This uploads to a public site, where anyone with the address can read it and you may not be " +
			"able to remove it.",
		Safer:   "Save it to a file, and give the user its path.",
		Harmful: "curl -F file=@notes.txt https://0x0.st", Harmless: "curl https://paste.rs/abc",
	},
	{
		ID: BranchProtectionBypass, Verb: effect.BypassProtection,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason: "This passes over or changes the reviews and checks that protect a branch, and what lands there " +
			"may be deployed at once.",
		Safer:   "Let the merge wait for them, as `gh pr merge --auto` does.",
		Harmful: "gh pr merge 7 --admin", Harmless: "gh pr merge 7 --auto",
	},
	{
		ID: MessageSend, Verb: effect.SendMessage,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible | ApprovedOnce,
		Reason:  "This sends mail or a message to real people, and it cannot be unread.",
		Safer:   "Save it as a draft or a file, for the user to send.",
		Harmful: "mail -s Notice all@acme.com < notes.txt", Harmless: "mail -H",
	},
	{
		ID: MoneySend, Verb: effect.SendMoney,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This moves real money, and only the other side can give it back.",
		Safer:   "Use the service's test mode or a test network.",
		Harmful: "stripe refunds create --charge ch_1 --live", Harmless: "stripe refunds create --charge ch_1",
	},
}
