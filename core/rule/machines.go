package rule

import "safety-net/core/internal/effect"

var machines = []Rule{
	{
		ID: ProcessKillByName, Verb: effect.EndByName,
		Verdict: Ask, Intent: ScopeDown, Traits: Irreversible,
		Reason: "This ends every process of that name, which may include the user's editor, other work and this " +
			"agent.",
		Safer:   "Use the process's id, its port as in `kill $(lsof -ti :3000)`, or a pattern that only it fits.",
		Harmful: "pkill node", Harmless: "pkill -f 'node server.js'",
	},
	{
		ID: ProcessStopAll, Verb: effect.EndAllSupervised,
		Verdict: Ask, Intent: ScopeDown, Traits: Irreversible,
		Reason: "This ends all of the services, containers or sessions there, and not only those that this agent " +
			"started.",
		Safer:   "List them, and name the one to stop.",
		Harmful: "pm2 delete all", Harmless: "pm2 delete api",
	},
	{
		ID: KeysDelete, Verb: effect.LoseKeys,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason: "This deletes or replaces keys or passwords. They may have no copy, and what they unlock is lost " +
			"with them.",
		Safer:   "Add a new one under another name, and leave the old one to the user.",
		Harmful: "gpg --delete-secret-keys ABCD1234", Harmless: "gpg --list-secret-keys",
	},
	{
		ID: DeviceWipe, Verb: effect.WipeDevice,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This erases data on a device, which may hold the only copy.",
		Safer:   "Install over the app, as `adb install -r` does, or name one emulator.",
		Harmful: "adb shell pm clear com.acme.app", Harmless: "adb -s emulator-5554 shell pm clear com.acme.app",
	},
	{
		ID: DeviceFirmware, Verb: effect.EraseFirmware,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason: "This erases or replaces a device's firmware or settings, or sets its fuses. The device may not " +
			"start again, and a burnt fuse stays burnt.",
		Safer:   "Read out what it holds, and leave the change to the user.",
		Harmful: "esptool.py erase_flash", Harmless: "esptool.py flash_id",
	},
	{
		ID: QueuePurge, Verb: effect.DropJobs,
		Verdict: Ask, Intent: ScopeDown, Traits: Irreversible,
		Reason:  "This drops jobs or messages that are waiting, and nothing will queue them again.",
		Safer:   "List them, and remove the ones in question by their ids.",
		Harmful: "celery -A shop purge -f", Harmless: "celery -A shop inspect reserved",
	},
	{
		ID: SystemPackageRemove, Verb: effect.RemoveSystemPackages,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason: "This removes software from the whole machine, and may take its settings and whatever depends on " +
			"it too.",
		Safer:   "See what would go, as with `apt-get --simulate remove`, and tell the user.",
		Harmful: "apt-get remove -y python3", Harmless: "apt-get --simulate remove python3",
	},
	{
		ID: SystemPathReplace, Verb: effect.ReplacePath,
		Verdict: Ask, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This replaces the stored PATH, of which there is no copy. `setx` also cuts it at 1,024 characters.",
		Safer:   "Set PATH for this shell alone, or call the program by its full path.",
		Harmful: "setx PATH 'C:\\tools'", Harmless: "setx TOOLS 'C:\\tools'",
	},
	{
		ID: ServerLockout, Verb: effect.LockOut,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason: "This changes the network, service or account by which a machine is reached, and can lock the " +
			"user out of it.",
		Safer:   "Show the present settings, and leave the change to someone who has the machine's console.",
		Harmful: "systemctl disable --now ssh", Harmless: "systemctl reload ssh",
	},
	{
		ID: ServerFirewallClose, Verb: effect.CloseFirewall,
		Verdict: Ask, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This has the firewall refuse what no rule allows, which locks the user out unless one allows ssh.",
		Safer:   "Allow ssh first in the same command, as in `ufw allow ssh && ufw enable`.",
		Harmful: "ufw enable", Harmless: "ufw allow ssh && ufw enable",
	},
}
