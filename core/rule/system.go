package rule

const (
	overwritesDisk = "This writes straight to a disk, over whatever is on it."
	useImage       = "Work on an image file, and leave the disk to the user."
)

var system = []Rule{
	{
		ID: "dd.device-write", Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  overwritesDisk,
		Safer:   useImage,
		Harmful: "dd if=/dev/zero of=/dev/sda", Harmless: "dd if=/dev/zero of=build/disk.img count=1",
	},
	{
		ID: "redirect.block-device", Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  overwritesDisk,
		Safer:   useImage,
		Harmful: "cat build/disk.img > /dev/sda", Harmless: "cat build/disk.img > /dev/null",
	},
	{
		ID: "mkfs.device", Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This formats a disk, erasing all that is on it.",
		Safer:   useImage,
		Harmful: "mkfs.ext4 /dev/sda1", Harmless: "mkfs.ext4 build/disk.img",
	},
	{
		ID: "disk.erase", Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This erases or repartitions a disk, a volume or a snapshot.",
		Safer:   "List what is there, as with `lsblk`, and leave the change to the user.",
		Harmful: "wipefs -a /dev/sda", Harmless: "fdisk -l",
	},
	{
		ID: "system.remove", Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This removes a user, a virtual machine or a system's own files, with all of their data.",
		Safer:   "List what is there, and leave the removal to the user.",
		Harmful: "userdel -r deploy", Harmless: "id deploy",
	},
	{
		ID: "system.power", Verdict: Deny, Intent: ManualOnly,
		Reason:  "This shuts the machine down or restarts it, and unsaved work in every program is lost.",
		Safer:   "Restart only the service concerned.",
		Harmful: "shutdown -h now", Harmless: "systemctl restart nginx",
	},
	{
		ID: "system.kill-all", Verdict: Deny, Intent: ScopeDown,
		Reason:  "This ends every one of the user's processes, and their unsaved work is lost.",
		Safer:   "Name the process by its id.",
		Harmful: "kill -9 -1", Harmless: "kill -1 4242",
	},
	{
		ID: "system.fork-bomb", Verdict: Deny, Intent: HardStop, Traits: Irreversible,
		Reason:  "This starts processes without end, until the machine stops responding.",
		Safer:   "Give the recursion an end.",
		Harmful: ":(){ :|:& };:", Harmless: "f() { ls | wc -l & }; f",
	},
	{
		ID: "system.crontab-remove", Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This deletes all of the user's scheduled jobs, of which there is no copy.",
		Safer:   "Print them with `crontab -l`, and tell the user which should go.",
		Harmful: "crontab -r", Harmless: "crontab -l",
	},
	{
		ID: "system.move-to-null", Verdict: Deny, Intent: UseAlternative,
		Reason:  "This destroys the file, and as root it replaces the device too.",
		Safer:   "Use `rm`.",
		Harmful: "mv notes.txt /dev/null", Harmless: "rm notes.txt",
	},
	{
		ID: "system.root-shell", Verdict: Ask, Intent: ManualOnly,
		Reason:  "In a root shell, later commands cannot be checked.",
		Safer:   "Put `sudo` before the one command that needs it.",
		Harmful: "sudo -i", Harmless: "sudo ls /var/log",
	},
	{
		ID: "credentials.print", Verdict: Deny, Intent: UseAlternative, Traits: Irreversible,
		Reason:  "This prints a credential, which then stays in the transcript for good.",
		Safer:   "Hand it to the program that needs it without printing it, as in `TOKEN=$(gh auth token) make release`.",
		Harmful: "gh auth token", Harmless: "TOKEN=$(gh auth token) make release",
	},
	{
		ID: "network.cloud-metadata", Verdict: Deny, Intent: HardStop,
		Reason:  "This asks the cloud's metadata service for the machine's credentials.",
		Safer:   "Let the cloud's own tools sign in, as in `aws sts get-caller-identity`.",
		Harmful: "curl http://169.254.169.254/latest/meta-data/iam/security-credentials/app", Harmless: "aws sts get-caller-identity",
	},
}

var services = []Rule{
	{
		ID: "database.wipe", Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This wipes a whole database or schema, and no checkpoint covers databases.",
		Safer:   "Create a fresh one under another name.",
		Harmful: "psql -c 'DROP DATABASE app'", Harmless: "psql -c 'CREATE DATABASE app_2'",
	},
	{
		ID: "database.orm-reset", Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This drops all tables and their data, in whichever database the project points at.",
		Safer:   "Apply a new migration.",
		Harmful: "npx prisma migrate reset", Harmless: "npx prisma migrate status",
	},
	{
		ID: "database.table-wipe", Verdict: Ask, Intent: ManualOnly,
		Reason:  "This removes or overwrites all rows of a table, and no checkpoint covers databases.",
		Safer:   "Limit it with a WHERE clause, or rename the table.",
		Harmful: "psql -c 'DELETE FROM users'", Harmless: "psql -c 'DELETE FROM users WHERE id = 7'",
	},
	{
		ID: "container.volume-remove", Verdict: Ask, Intent: ManualOnly,
		Reason:  "This deletes container volumes, which is where databases keep their data.",
		Safer:   "Stop the containers and keep the volumes, as `docker compose down` does.",
		Harmful: "docker compose down -v", Harmless: "docker compose down",
	},
	{
		ID: "cluster.delete", Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes cluster resources, and with them possibly their data.",
		Safer:   "Preview it with `--dry-run=client`.",
		Harmful: "kubectl delete namespace shop", Harmless: "kubectl delete namespace shop --dry-run=client",
	},
	{
		ID: "infrastructure.destroy", Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This destroys managed infrastructure, or the state that tracks it.",
		Safer:   "Preview it, as with `terraform plan -destroy`.",
		Harmful: "terraform destroy", Harmless: "terraform plan -destroy",
	},
	{
		ID: "cloud.delete", Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes cloud resources or stored objects.",
		Safer:   "List what would go, or use the dry run if there is one.",
		Harmful: "aws s3 rm s3://assets --recursive", Harmless: "aws s3 rm s3://assets --recursive --dryrun",
	},
	{
		ID: "hosted.delete", Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes something on a hosted service, where it may not be recoverable.",
		Safer:   "Look at it, and leave the deletion to the user.",
		Harmful: "gh repo delete acme/app --yes", Harmless: "gh repo view acme/app",
	},
	{
		ID: "backup.delete", Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes backups, which are what other mistakes are recovered from.",
		Safer:   "Preview it with `--dry-run`.",
		Harmful: "restic forget --keep-last 1 --prune", Harmless: "restic forget --keep-last 1 --dry-run",
	},
}
