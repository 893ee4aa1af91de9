package rule

import "safety-net/core/internal/effect"

var services = []Rule{
	{
		ID: DatabaseWipe, Verb: effect.WipeDatabase,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This wipes a whole database or schema, and no checkpoint covers a database server.",
		Safer:   "Create a fresh one under another name.",
		Harmful: "psql -c 'DROP DATABASE app'", Harmless: "psql -c 'CREATE DATABASE app_2'",
	},
	{
		ID: DatabaseORMReset, Verb: effect.ResetDatabase,
		Verdict: Deny, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This drops all tables and their data, in whichever database the project points at.",
		Safer:   "Apply a new migration.",
		Harmful: "npx prisma migrate reset", Harmless: "npx prisma migrate status",
	},
	{
		ID: DatabaseTableWipe, Verb: effect.WipeTable,
		Verdict: Ask, Intent: ManualOnly,
		Reason:  "This removes or overwrites all rows of a table, and no checkpoint covers a database server.",
		Safer:   "Limit it with a WHERE clause, or rename the table.",
		Harmful: "psql -c 'DELETE FROM users'", Harmless: "psql -c 'DELETE FROM users WHERE id = 7'",
	},
	{
		ID: ContainerVolumeRemove, Verb: effect.RemoveVolume,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes container volumes, which is where databases keep their data.",
		Safer:   "Stop the containers and keep the volumes, as `docker compose down` does.",
		Harmful: "docker compose down -v", Harmless: "docker compose down",
	},
	{
		ID: ClusterDelete, Verb: effect.DeleteFromCluster,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes cluster resources, and with them possibly their data.",
		Safer:   "Preview it with `--dry-run=client`.",
		Harmful: "kubectl delete namespace shop", Harmless: "kubectl delete namespace shop --dry-run=client",
	},
	{
		ID: InfrastructureDestroy, Verb: effect.DestroyInfrastructure,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This destroys managed infrastructure, or the state that tracks it.",
		Safer:   "Preview it, as with `terraform plan -destroy`.",
		Harmful: "terraform destroy", Harmless: "terraform plan -destroy",
	},
	{
		ID: CloudDelete, Verb: effect.DeleteCloudResource,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes cloud resources or stored objects.",
		Safer:   "List what would go, or use the dry run if there is one.",
		Harmful: "aws s3 rm s3://assets --recursive", Harmless: "aws s3 rm s3://assets --recursive --dryrun",
	},
	{
		ID: HostedDelete, Verb: effect.DeleteHosted,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes something on a hosted service, where it may not be recoverable.",
		Safer:   "Look at it, and leave the deletion to the user.",
		Harmful: "gh repo delete acme/app --yes", Harmless: "gh repo view acme/app",
	},
	{
		ID: BackupDelete, Verb: effect.DeleteBackup,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:  "This deletes backups, which are what other mistakes are recovered from.",
		Safer:   "Preview it with `--dry-run`.",
		Harmful: "restic forget --keep-last 1 --prune", Harmless: "restic forget --keep-last 1 --dry-run",
	},
}
