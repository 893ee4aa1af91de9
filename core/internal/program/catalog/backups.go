package catalog

import "safety-net/core/internal/effect"

var backupTools = []Tool{
	{
		Names:   "restic rustic",
		Options: "-r|--repo= -p|--password-file= --tag=",
		DryRun:  "-n",
		Operations: []Operation{
			{Verb: effect.DeleteBackup, When: Forms{"forget|prune", "rewrite +--forget", "key remove"}},
		},
	},
	{
		Names:      "borg borgmatic",
		DryRun:     "-n",
		Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{"delete|prune|repo-delete|rdelete|recreate"}}},
	},
	{
		Names: "velero",
		Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{
			"backup|schedule|backup-location delete <name>...", "delete backup <name>...",
		}}},
	},
	{
		Names:      "kopia",
		Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{"snapshot delete|expire +--delete"}}},
	},
	{Names: "duplicity", Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{"remove-* +--force"}}}},
	{
		Names: "tmutil",
		Operations: []Operation{{Verb: effect.DeleteBackup,
			When: Forms{"delete|deletelocalsnapshots|thinlocalsnapshots"}}},
	},
	{Names: "tarsnap", Help: "--help", Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{"+-d|--nuke"}}}},
	{Names: "timeshift", Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{"+--delete|--delete-all"}}}},
	{Names: "snapper wal-g barman", Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{"delete"}}}},
	{
		Names:      "pgbackrest",
		Target:     Sources{Name: "--stanza"},
		Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{"expire|stanza-delete"}}},
	},
}
