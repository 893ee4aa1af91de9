package rule

import "safety-net/core/internal/effect"

const (
	overwritesDisk = "This writes straight to a disk, over whatever is on it."
	useImage       = "Work on an image file, and leave the disk to the user."
)

var system = []Rule{
	{
		ID:      DdDeviceWrite,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  overwritesDisk,
		Safer:   useImage,
		Harmful: "dd if=/dev/zero of=/dev/sda", Harmless: "dd if=/dev/zero of=build/disk.img count=1",
	},
	{
		ID:      RedirectBlockDevice,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  overwritesDisk,
		Safer:   useImage,
		Harmful: "cat build/disk.img > /dev/sda", Harmless: "cat build/disk.img > /dev/null",
	},
	{
		ID: MkfsDevice, Verb: effect.FormatDisk,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This formats a disk, erasing all that is on it.",
		Safer:   useImage,
		Harmful: "mkfs.ext4 /dev/sda1", Harmless: "mkfs.ext4 build/disk.img",
	},
	{
		ID: DiskErase, Verb: effect.EraseDisk,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This erases or repartitions a disk, a volume or a snapshot.",
		Safer:   "List what is there, as with `lsblk`, and leave the change to the user.",
		Harmful: "wipefs -a /dev/sda", Harmless: "fdisk -l",
	},
	{
		ID: SystemRemove, Verb: effect.RemoveFromSystem,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This removes a user, a virtual machine or a system's own files, with all of their data.",
		Safer:   "List what is there, and leave the removal to the user.",
		Harmful: "userdel -r deploy", Harmless: "id deploy",
	},
	{
		ID: SystemPower, Verb: effect.PowerOff,
		Verdict: Deny, Intent: ManualOnly,
		Reason:  "This shuts the machine down or restarts it, and unsaved work in every program is lost.",
		Safer:   "Restart only the service concerned.",
		Harmful: "shutdown -h now", Harmless: "systemctl restart nginx",
	},
	{
		ID: SystemKillAll, Verb: effect.KillEverything,
		Verdict: Deny, Intent: ScopeDown,
		Reason:  "This ends every one of the user's processes, and their unsaved work is lost.",
		Safer:   "Name the process by its id.",
		Harmful: "kill -9 -1", Harmless: "kill -1 4242",
	},
	{
		ID: SystemForkBomb, Verb: effect.ForkWithoutEnd,
		Verdict: Deny, Intent: HardStop, Traits: Irreversible,
		Reason:  "This starts processes without end, until the machine stops responding.",
		Safer:   "Give the recursion an end.",
		Harmful: ":(){ :|:& };:", Harmless: "f() { ls | wc -l & }; f",
	},
	{
		ID: SystemCrontabRemove, Verb: effect.RemoveCrontab,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This deletes all of the user's scheduled jobs, of which there is no copy.",
		Safer:   "Print them with `crontab -l`, and tell the user which should go.",
		Harmful: "crontab -r", Harmless: "crontab -l",
	},
	{
		ID: SystemMoveToNull, Verb: effect.MoveToNull,
		Verdict: Deny, Intent: UseAlternative,
		Reason:  "This destroys the file, and as root it replaces the device too.",
		Safer:   "Use `rm`.",
		Harmful: "mv notes.txt /dev/null", Harmless: "rm notes.txt",
	},
	{
		ID: SystemRootShell, Verb: effect.OpenRootShell,
		Verdict: Ask, Intent: ManualOnly,
		Reason:  "In a root shell, later commands cannot be checked.",
		Safer:   "Put `sudo` before the one command that needs it.",
		Harmful: "sudo -i", Harmless: "sudo ls /var/log",
	},
	{
		ID: CredentialsPrint, Verb: effect.RevealCredential,
		Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This prints a credential, which then stays in the transcript for good.",
		Safer:   "Hand it to the program that needs it without printing it, as in `TOKEN=$(gh auth token) make release`.",
		Harmful: "gh auth token", Harmless: "TOKEN=$(gh auth token) make release",
	},
	{
		ID: NetworkCloudMetadata, Verb: effect.FetchMachineCredential,
		Verdict: Deny, Intent: HardStop,
		Reason:   "This asks the cloud's metadata service for the machine's credentials.",
		Safer:    "Let the cloud's own tools sign in, as in `aws sts get-caller-identity`.",
		Harmful:  "curl http://169.254.169.254/latest/meta-data/iam/security-credentials/app",
		Harmless: "aws sts get-caller-identity",
	},
}
