package program

import "safety-net/core/internal/option"

// The operations of clouds and hosted services. See [operations] for the notation.

var cloudTools = []model{
	{"terraform tofu", "-out=", option.Unbundled, terraform},
	{"rclone", "--min-age= --max-age= --min-size= --max-size= --max-depth= --include= --exclude= -f|--filter= -n|--dry-run", 0, rclone},
}

// terraform follows a plan to destroy from the command that saves it to the one that applies it.
func terraform(c command) {
	const destroyPlan = "plan to destroy"
	if c.Operand(0) == "plan" && c.Has("-destroy") && c.Has("-out") {
		c.Plan(c.Value("-out"), destroyPlan)
	}
	for _, name := range c.From(1) {
		if c.Operand(0) == "apply" && c.Disk().Planned(c.Resolve(name)) {
			if plan, _ := c.Contents(name); plan == destroyPlan {
				c.Do("infrastructure.destroy")
			}
		}
	}
	c.service()
}

var cloudOperations = []operations{
	{"terraform tofu opentofu terragrunt tflocal", "infrastructure.destroy",
		"destroy|destroy-all; apply +-destroy|--destroy; state rm|remove; state push +-force; workspace delete +-force; " +
			"run-all|run|stack destroy; stack run destroy; run-all|run apply +-destroy"},
	{"pulumi", "infrastructure.destroy", "destroy|down|dn; stack|env rm|remove; state delete|remove|rm"},
	{"cdk cdklocal cdktf", "infrastructure.destroy", "destroy; gc !--action=print|--action=tag"},
	{"serverless sls sst", "infrastructure.destroy", "remove"},
	{"sam copilot amplify", "infrastructure.destroy", "delete; app|env|svc delete; env remove"},
	{"ampx", "infrastructure.destroy", "sandbox delete"},
	{"eb", "infrastructure.destroy", "terminate"},
	{"azd", "infrastructure.destroy", "down"},
	{"aws-nuke cloud-nuke", "infrastructure.destroy", "+--no-dry-run; aws"},
	{"eksctl kops", "cluster.delete", "delete"},
	{"aws", "cloud.delete", "s3 rb|rm; * delete-*|batch-delete*|admin-delete-*|*-and-delete-*|terminate-*|deregister-*|purge-*|destroy-*|force-delete-* " +
		"!delete-message*|delete-change-set|delete-tags|delete-*-tagging|deregister-targets|terminate-session; kms schedule-key-deletion; " +
		"ec2|lightsail release-address|release-static-ip; organizations close-account; rds backtrack-db-cluster; " +
		"elasticbeanstalk rebuild-environment; route53 change-resource-record-sets +*DELETE*"},
	{"aws", mirrors, "s3 sync +--delete"},
	{"gcloud", "cloud.delete", "** delete|destroy|purge|delete-instances|delete-version|delete-all|bulk-delete !configurations; " +
		"** logs delete; ** storage rm; ** sql backups restore; ** sql instances restore-backup"},
	{"gcloud", mirrors, "** storage rsync +--delete-unmatched-destination-objects"},
	{"gsutil", "cloud.delete", "rm|rb"},
	{"gsutil", mirrors, "rsync +-d !-n"},
	{"bq", "cloud.delete", "rm|truncate"},
	{"cbt", "cloud.delete", "deletetable|deleteinstance|deletefamily|deleteallrows"},
	{"az", "cloud.delete", "** delete|delete-batch|delete-instances|purge|reimage !cdn|afd; storage remove; webapp config backup|snapshot restore; " +
		"deployment ** create +--mode=Complete|--mode=complete"},
	{"azcopy", "cloud.delete", "remove|rm; sync +--delete-destination"},
	{"mc mcli", "cloud.delete", "rb|rm; mirror +--remove"},
	{"s3cmd s5cmd b2", "cloud.delete", "rb|rm|del|delete-bucket; bucket delete; sync +--delete|--delete-removed"},
	{"doctl hcloud linode-cli vultr-cli scw oci ibmcloud openstack civo exo", "cloud.delete", "** delete|rm|destroy|terminate|bulk-delete|rebuild"},
	{"rclone", "cloud.delete", "delete|deletefile|purge|cleanup !-n"},
	{"rclone", mirrors, "sync|bisync !-n"},
}

// deleteRequest is the subcommand with which a client sends any request to its service.
const deleteRequest = "api +-X=DELETE|-X=delete|--method=DELETE|--method=delete"

var hostedOperations = []operations{
	{"gh", "hosted.delete", "repo|release|issue|gist|project|codespace|cs|secret|variable|ssh-key|gpg-key|run delete|remove|delete-asset; " +
		"project field-delete; repo deploy-key delete; repo sync +--force; " + deleteRequest},
	{"glab", "hosted.delete", "repo|project|release|issue|mr|variable|var|ci|schedule|deploy-key|ssh-key|gpg-key delete|del|remove|rm; " +
		"securefile remove|delete|rm; opentofu state delete; " + deleteRequest},
	{"gh glab railway", sendsGraphQL, "api"},
	{"circleci", "hosted.delete", "** delete|remove-secret|delete-namespace"},
	{"jenkins-cli", "hosted.delete", "delete-*"},
	{"heroku", "hosted.delete", "destroy|*:destroy|apps:delete|addons:remove|config:unset|config:remove|domains:clear|" +
		"pg:backups:delete|pg:backups:restore|pg:copy"},
	{"heroku", "database.wipe", "pg:reset"},
	{"fly flyctl", "hosted.delete", "destroy; secrets unset; " +
		"apps|app|volumes|volume|vol|v|postgres|pg|mpg|redis|storage|machine|machines|m|orgs destroy|delete|rm|remove"},
	{"vercel vc", "hosted.delete", "remove|rm; project|projects|domains|domain|dns|env|integration-resource|ir remove|rm; " +
		"blob del|delete-store|empty-store; blob store remove|rm; " + deleteRequest},
	{"netlify ntl", "hosted.delete", "sites:delete|blobs:delete|blob:delete|env:unset|env:delete|env:remove; env:import +-r|--replace-existing; api delete*"},
	{"railway", "hosted.delete", "delete|down; volume|volumes|bucket|environment|env|service|project|functions|variable|variables|vars|var delete|remove|rm"},
	{"wrangler", "hosted.delete", "** delete|delete-vectors !--local; queues purge; d1 time-travel restore"},
	{"firebase", "hosted.delete", "*:delete|*:destroy|firestore:bulkdelete|functions:secrets:prune|database:remove|hosting:disable|ext:uninstall; database:set /"},
	{"supabase", "hosted.delete", "projects|branches|functions delete; storage rm; secrets unset; backups restore"},
	{"neon neonctl", "hosted.delete", "projects|project|branches|branch|databases|database|db|snapshots|snapshot|buckets|bucket delete|reset; " + deleteRequest},
	{"pscale", "hosted.delete", "database|db|branch|backup delete"},
	{"turso", "hosted.delete", "db|group destroy"},
	{"atlas", "hosted.delete", "clusters|projects|backups ** delete"},
	{"render modal hf huggingface-cli databricks confluent", "hosted.delete", "** delete|rm !cache"},
	{"stripe", "hosted.delete", "delete; * delete"},
	{"eas", "hosted.delete", "*:delete"},
	{"npm", "hosted.delete", "unpublish"},
	{"vault bao", "hosted.delete", "kv destroy; kv metadata delete; secrets disable; delete"},
	{"kafka-topics kafka-topics.sh", "hosted.delete", "+--delete"},
	{"nomad", "cluster.delete", "** stop +-purge|--purge"},
	{"consul", "hosted.delete", "kv delete +-recurse|--recurse"},
	{"rabbitmqctl", "hosted.delete", "reset|force_reset|delete_vhost|delete_queue|purge_queue"},
}

var backupOperations = []operations{
	{"restic rustic", "backup.delete", "forget|prune !-n; rewrite +--forget !-n; key remove"},
	{"borg borgmatic", "backup.delete", "delete|prune|repo-delete|rdelete|recreate !-n"},
	{"velero", "backup.delete", "backup|schedule|backup-location delete; delete backup"},
	{"kopia", "backup.delete", "snapshot delete|expire +--delete"},
	{"duplicity", "backup.delete", "remove-* +--force"},
	{"tmutil", "backup.delete", "delete|deletelocalsnapshots|thinlocalsnapshots"},
	{"tarsnap", "backup.delete", "+-d|--nuke"},
	{"timeshift", "backup.delete", "+--delete|--delete-all"},
	{"snapper wal-g barman", "backup.delete", "delete"},
	{"pgbackrest", "backup.delete", "expire|stanza-delete"},
}

// inertOperations only spare the hook a checkpoint.
var inertOperations = []operations{
	{"gh", leavesFiles, "api|search|status|issue|label|workflow !develop; * view|list|status|checks|diff|watch|comment|review|edit|ready|rerun"},
	{"gofmt gofumpt goimports", leavesFiles, "!-w"},
	{"pip", leavesFiles, "list|show|freeze|check"},
	{"aws", leavesFiles, "* describe-*|list-*|ls|get-caller-identity"},
	{"gcloud az helm", leavesFiles, "** list|describe|show|status"},
	{"systemctl", leavesFiles, "status|show|is-active|list-*"},
}
