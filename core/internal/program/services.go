package program

import (
	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
)

// The operations of clouds and hosted services. See [operations] for the notation.

var cloudTools = []model{
	{"terraform tofu", "-out=", option.Unbundled, terraform},
	{"rclone", "--min-age= --max-age= --min-size= --max-size= --max-depth= --include= --exclude= -f|--filter= -n|--dry-run", 0, rclone},
}

// terraform follows a plan to destroy from the command that saves it to the one that applies it.
func terraform(c command) {
	if c.Operand(0) == "plan" && c.Has("-destroy") && c.Has("-out") {
		c.AssumeContents(c.Value("-out"), c.Labelled(trace.DestroyPlan))
	}
	for _, name := range c.From(1) {
		if c.Operand(0) == "apply" && c.Disk().Planned(c.Resolve(name)) {
			if c.HasLabel(c.HoleFor(name), trace.DestroyPlan) {
				c.Perform(effect.DestroyInfrastructure)
			}
		}
	}
	c.service()
}

var cloudOperations = []operations{
	{"terraform tofu opentofu terragrunt tflocal", effect.DestroyInfrastructure,
		"destroy|destroy-all; apply +-destroy|--destroy; state rm|remove; state push +-force; workspace delete +-force; " +
			"run-all|run|stack destroy; stack run destroy; run-all|run apply +-destroy"},
	{"pulumi", effect.DestroyInfrastructure, "destroy|down|dn; stack|env rm|remove; state delete|remove|rm"},
	{"cdk cdklocal cdktf", effect.DestroyInfrastructure, "destroy; gc !--action=print|--action=tag"},
	{"serverless sls sst", effect.DestroyInfrastructure, "remove"},
	{"sam copilot amplify", effect.DestroyInfrastructure, "delete; app|env|svc delete; env remove"},
	{"ampx", effect.DestroyInfrastructure, "sandbox delete"},
	{"eb", effect.DestroyInfrastructure, "terminate"},
	{"azd", effect.DestroyInfrastructure, "down"},
	{"aws-nuke cloud-nuke", effect.DestroyInfrastructure, "+--no-dry-run; aws"},
	{"eksctl kops", effect.DeleteFromCluster, "delete"},
	{"aws", effect.DeleteCloudResource, "s3 rb|rm; * delete-*|batch-delete*|admin-delete-*|*-and-delete-*|terminate-*|deregister-*|purge-*|destroy-*|force-delete-* " +
		"!delete-message*|delete-change-set|delete-tags|delete-*-tagging|deregister-targets|terminate-session; kms schedule-key-deletion; " +
		"ec2|lightsail release-address|release-static-ip; organizations close-account; rds backtrack-db-cluster; " +
		"elasticbeanstalk rebuild-environment; route53 change-resource-record-sets +*DELETE*"},
	{"aws", mirrors, "s3 sync +--delete"},
	{"gcloud", effect.DeleteCloudResource, "** delete|destroy|purge|delete-instances|delete-version|delete-all|bulk-delete !configurations; " +
		"** logs delete; ** storage rm; ** sql backups restore; ** sql instances restore-backup"},
	{"gcloud", mirrors, "** storage rsync +--delete-unmatched-destination-objects"},
	{"gsutil", effect.DeleteCloudResource, "rm|rb"},
	{"gsutil", mirrors, "rsync +-d !-n"},
	{"bq", effect.DeleteCloudResource, "rm|truncate"},
	{"cbt", effect.DeleteCloudResource, "deletetable|deleteinstance|deletefamily|deleteallrows"},
	{"az", effect.DeleteCloudResource, "** delete|delete-batch|delete-instances|purge|reimage !cdn|afd; storage remove; webapp config backup|snapshot restore; " +
		"deployment ** create +--mode=Complete|--mode=complete"},
	{"azcopy", effect.DeleteCloudResource, "remove|rm; sync +--delete-destination"},
	{"mc mcli", effect.DeleteCloudResource, "rb|rm; mirror +--remove"},
	{"s3cmd s5cmd b2", effect.DeleteCloudResource, "rb|rm|del|delete-bucket; bucket delete; sync +--delete|--delete-removed"},
	{"doctl hcloud linode-cli vultr-cli scw oci ibmcloud openstack civo exo", effect.DeleteCloudResource, "** delete|rm|destroy|terminate|bulk-delete|rebuild"},
	{"rclone", effect.DeleteCloudResource, "delete|deletefile|purge|cleanup !-n"},
	{"rclone", mirrors, "sync|bisync !-n"},
}

// deleteRequest is the subcommand with which a client sends any request to its service.
const deleteRequest = "api +-X=DELETE|-X=delete|--method=DELETE|--method=delete"

var hostedOperations = []operations{
	{"gh", effect.DeleteHosted, "repo|release|issue|gist|project|codespace|cs|secret|variable|ssh-key|gpg-key|run delete|remove|delete-asset; " +
		"project field-delete; repo deploy-key delete; repo sync +--force; " + deleteRequest},
	{"glab", effect.DeleteHosted, "repo|project|release|issue|mr|variable|var|ci|schedule|deploy-key|ssh-key|gpg-key delete|del|remove|rm; " +
		"securefile remove|delete|rm; opentofu state delete; " + deleteRequest},
	{"gh glab railway", sendsGraphQL, "api"},
	{"circleci", effect.DeleteHosted, "** delete|remove-secret|delete-namespace"},
	{"jenkins-cli", effect.DeleteHosted, "delete-*"},
	{"heroku", effect.DeleteHosted, "destroy|*:destroy|apps:delete|addons:remove|config:unset|config:remove|domains:clear|" +
		"pg:backups:delete|pg:backups:restore|pg:copy"},
	{"heroku", effect.WipeDatabase, "pg:reset"},
	{"fly flyctl", effect.DeleteHosted, "destroy; secrets unset; " +
		"apps|app|volumes|volume|vol|v|postgres|pg|mpg|redis|storage|machine|machines|m|orgs destroy|delete|rm|remove"},
	{"vercel vc", effect.DeleteHosted, "remove|rm; project|projects|domains|domain|dns|env|integration-resource|ir remove|rm; " +
		"blob del|delete-store|empty-store; blob store remove|rm; " + deleteRequest},
	{"netlify ntl", effect.DeleteHosted, "sites:delete|blobs:delete|blob:delete|env:unset|env:delete|env:remove; env:import +-r|--replace-existing; api delete*"},
	{"railway", effect.DeleteHosted, "delete|down; volume|volumes|bucket|environment|env|service|project|functions|variable|variables|vars|var delete|remove|rm"},
	{"wrangler", effect.DeleteHosted, "** delete|delete-vectors !--local; queues purge; d1 time-travel restore"},
	{"firebase", effect.DeleteHosted, "*:delete|*:destroy|firestore:bulkdelete|functions:secrets:prune|database:remove|hosting:disable|ext:uninstall; database:set /"},
	{"supabase", effect.DeleteHosted, "projects|branches|functions delete; storage rm; secrets unset; backups restore"},
	{"neon neonctl", effect.DeleteHosted, "projects|project|branches|branch|databases|database|db|snapshots|snapshot|buckets|bucket delete|reset; " + deleteRequest},
	{"pscale", effect.DeleteHosted, "database|db|branch|backup delete"},
	{"turso", effect.DeleteHosted, "db|group destroy"},
	{"atlas", effect.DeleteHosted, "clusters|projects|backups ** delete"},
	{"render modal hf huggingface-cli databricks confluent", effect.DeleteHosted, "** delete|rm !cache"},
	{"stripe", effect.DeleteHosted, "delete; * delete"},
	{"eas", effect.DeleteHosted, "*:delete"},
	{"npm", effect.DeleteHosted, "unpublish"},
	{"vault bao", effect.DeleteHosted, "kv destroy; kv metadata delete; secrets disable; delete"},
	{"kafka-topics kafka-topics.sh", effect.DeleteHosted, "+--delete"},
	{"nomad", effect.DeleteFromCluster, "** stop +-purge|--purge"},
	{"consul", effect.DeleteHosted, "kv delete +-recurse|--recurse"},
	{"rabbitmqctl", effect.DeleteHosted, "reset|force_reset|delete_vhost|delete_queue|purge_queue"},
}

var backupOperations = []operations{
	{"restic rustic", effect.DeleteBackup, "forget|prune !-n; rewrite +--forget !-n; key remove"},
	{"borg borgmatic", effect.DeleteBackup, "delete|prune|repo-delete|rdelete|recreate !-n"},
	{"velero", effect.DeleteBackup, "backup|schedule|backup-location delete; delete backup"},
	{"kopia", effect.DeleteBackup, "snapshot delete|expire +--delete"},
	{"duplicity", effect.DeleteBackup, "remove-* +--force"},
	{"tmutil", effect.DeleteBackup, "delete|deletelocalsnapshots|thinlocalsnapshots"},
	{"tarsnap", effect.DeleteBackup, "+-d|--nuke"},
	{"timeshift", effect.DeleteBackup, "+--delete|--delete-all"},
	{"snapper wal-g barman", effect.DeleteBackup, "delete"},
	{"pgbackrest", effect.DeleteBackup, "expire|stanza-delete"},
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
