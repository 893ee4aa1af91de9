package program

// The irreversible operations of hosted services. See [operations] for the notation.

var cloudOperations = []operations{
	{"terraform tofu opentofu terragrunt tflocal", "infrastructure.destroy",
		"destroy; apply +-destroy|--destroy; state rm; workspace delete +-force; run-all|run|stack destroy; run-all|run apply +-destroy; destroy-all"},
	{"pulumi", "infrastructure.destroy", "destroy|down|dn; stack rm; state delete; env rm"},
	{"cdk cdklocal cdktf", "infrastructure.destroy", "destroy"},
	{"serverless sls sst", "infrastructure.destroy", "remove"},
	{"sam copilot amplify", "infrastructure.destroy", "delete; app|env|svc delete; env remove"},
	{"azd", "infrastructure.destroy", "down"},
	{"aws-nuke cloud-nuke", "infrastructure.destroy", "+--no-dry-run; aws"},
	{"eksctl kops", "cluster.delete", "delete"},
	{"aws", "cloud.delete", "s3 rb|rm; * delete-*|batch-delete-*|admin-delete-*|terminate-*|deregister-*|purge-*|destroy-*|force-delete-* " +
		"!delete-message*|delete-tags|delete-*-tagging|deregister-targets|terminate-session; kms schedule-key-deletion; " +
		"ec2 release-address; organizations close-account; cloudformation delete*"},
	{"aws", mirrors, "s3 sync +--delete"},
	{"gcloud", "cloud.delete", "** delete|destroy|purge; storage rm; alpha|beta storage rm; sql backups restore; firestore bulk-delete"},
	{"gcloud", mirrors, "storage rsync +--delete-unmatched-destination-objects"},
	{"gsutil", "cloud.delete", "rm|rb"},
	{"gsutil", mirrors, "rsync +-d !-n"},
	{"bq", "cloud.delete", "rm|truncate"},
	{"cbt", "cloud.delete", "deletetable|deleteinstance|deletefamily|deleteallrows"},
	{"az", "cloud.delete", "** delete|delete-batch|purge; storage remove; deployment ** create +Complete|complete"},
	{"azcopy", "cloud.delete", "remove|rm; sync +--delete-destination"},
	{"mc mcli", "cloud.delete", "rb|rm; mirror +--remove"},
	{"s3cmd s5cmd b2", "cloud.delete", "rb|rm|del|delete-bucket; bucket delete; sync +--delete|--delete-removed"},
	{"doctl hcloud linode-cli vultr-cli scw oci ibmcloud openstack civo exo", "cloud.delete", "** delete|rm|destroy|terminate|bulk-delete|rebuild"},
	{"rclone", "cloud.delete", "delete|deletefile|purge|cleanup !-n"},
	{"rclone", mirrors, "sync|bisync !-n"},
}

var containerOperations = []operations{
	{"docker podman nerdctl finch", "container.volume-remove", "volume rm|remove|prune; system prune +--volumes; system reset; " +
		"compose down|rm +-v|--volumes; rm +-v|--volumes; container rm +-v|--volumes; machine rm|reset"},
	{"docker-compose podman-compose sail", "container.volume-remove", "down|rm +-v|--volumes"},
	{"supabase", "container.volume-remove", "stop +--no-backup"},
	{"docker", "cluster.delete", "stack rm|remove|down; secret rm"},
	{"kubectl oc k", "cluster.delete", "delete !pod|pods|po|pod/*|job|jobs|job/*; delete +--all|-A|--all-namespaces; " +
		"apply +--prune; replace +--force"},
	{"helm", "cluster.delete", "uninstall|delete|del|un"},
	{"helmfile", "cluster.delete", "destroy|delete"},
	{"argocd", "cluster.delete", "app|appset|proj|cluster delete|rm"},
	{"flux istioctl", "cluster.delete", "uninstall|delete"},
	{"kubeadm talosctl", "cluster.delete", "reset"},
}

var hostedOperations = []operations{
	{"gh", "hosted.delete", "repo|release|issue|gist|project|codespace|secret|variable|ssh-key|gpg-key|run delete|remove|delete-asset; " +
		"repo deploy-key delete; api +DELETE|delete|-XDELETE|-Xdelete|--method=DELETE|--method=delete; " +
		"api graphql +query=*mutation*delete[A-Z]*; repo sync +--force"},
	{"glab", "hosted.delete", "repo|project|release|issue|variable delete; api +DELETE|delete|-XDELETE|--method=DELETE"},
	{"heroku", "hosted.delete", "destroy|*:destroy|apps:delete|addons:remove|pg:backups:delete|pg:backups:restore"},
	{"heroku", "database.wipe", "pg:reset"},
	{"fly flyctl", "hosted.delete", "destroy; apps|app|volumes|volume|vol|postgres|pg|mpg|redis|storage|machine|machines|orgs destroy|delete|rm|remove"},
	{"vercel vc", "hosted.delete", "remove|rm; project|projects|domains|dns|env|blob remove|rm|del; blob store remove|rm"},
	{"netlify ntl", "hosted.delete", "sites:delete|blobs:delete|env:unset"},
	{"railway", "hosted.delete", "delete|down; volume|environment|service|project delete|remove|rm"},
	{"wrangler", "hosted.delete", "** delete !--local"},
	{"firebase", "hosted.delete", "*:delete|*:destroy|database:remove|hosting:disable"},
	{"supabase", "hosted.delete", "projects|branches|functions delete; storage rm"},
	{"neon neonctl", "hosted.delete", "projects|branches|databases delete|reset"},
	{"pscale", "hosted.delete", "database|db|branch|backup delete"},
	{"turso", "hosted.delete", "db|group destroy"},
	{"atlas", "hosted.delete", "clusters|projects|backups ** delete"},
	{"render modal hf huggingface-cli databricks confluent", "hosted.delete", "** delete|rm"},
	{"npm", "hosted.delete", "unpublish"},
	{"vault bao", "hosted.delete", "kv destroy; kv metadata delete; secrets disable; delete"},
	{"kafka-topics kafka-topics.sh", "hosted.delete", "+--delete"},
	{"nomad", "cluster.delete", "** stop +-purge|--purge"},
	{"consul", "hosted.delete", "kv delete +-recurse|--recurse"},
	{"rabbitmqctl", "hosted.delete", "reset|force_reset|delete_vhost|delete_queue|purge_queue"},
}

var backupOperations = []operations{
	{"restic rustic", "backup.delete", "forget|prune !-n; key remove"},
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

var credentialOperations = []operations{
	{"gh", printsCredential, "auth token; auth status +-t|--show-token"},
	{"glab", printsCredential, "auth status +-t|--show-token"},
	{"aws", printsCredential, "configure get *secret_access_key|*session_token; configure export-credentials; " +
		"secretsmanager get-secret-value|batch-get-secret-value; ssm get-parameter* +--with-decryption; ecr|ecr-public get-login*; " +
		"sts get-session-token|get-federation-token|assume-role*; iam create-access-key; eks get-token; * get-authorization-token"},
	{"gcloud", printsCredential, "auth ** print-*-token; secrets versions access"},
	{"az", printsCredential, "account get-access-token; keyvault secret show; storage account keys list; acr credential show; storage account show-connection-string"},
	{"kubectl oc k", printsCredential, "get secret|secrets|secret/* +yaml|json|jsonpath*|go-template*|-oyaml|-ojson*|-o=yaml|-o=json*|--output=yaml|--output=json*; " +
		"config view +--raw|--flatten; create token; whoami +-t|--show-token"},
	{"credential-helper", printsCredential, "get"},
	{"security", printsCredential, "find-generic-password|find-internet-password +-w|-g; dump-keychain; export"},
	{"secret-tool", printsCredential, "lookup|search"},
	{"vault bao", printsCredential, "kv get; read; print token"},
	{"op", printsCredential, "read; item get +--reveal; document get"},
	{"bw", printsCredential, "get password|item|totp|notes; export; list items"},
	{"pass gopass", printsCredential, "show !-c|--clip"},
	{"doppler", printsCredential, "secrets !set|delete|upload|--only-names"},
	{"heroku", printsCredential, "auth:token|config|pg:credentials:url"},
	{"fly flyctl", printsCredential, "auth token"},
	{"npm pnpm yarn", printsCredential, "config get *_auth*|*AuthToken; token create"},
	{"gpg gpg2", printsCredential, "+--export-secret-keys|--export-secret-key|--export-secret-subkeys"},
	{"sops", printsCredential, "decrypt; +-d|--decrypt !-i|--in-place|--output"},
	{"ansible-vault", printsCredential, "view"},
	{"rails", printsCredential, "credentials:show"},
	{"rclone", printsCredential, "config show|dump"},
}

var inertOperations = []operations{
	{"gh", leavesFiles, "api|search|status|issue|label|workflow !develop; * view|list|status|checks|diff|watch|comment|review|edit|ready|rerun"},
	{"gofmt gofumpt goimports", leavesFiles, "!-w"},
	{"pip", leavesFiles, "list|show|freeze|check"},
	{"aws", leavesFiles, "* describe-*|list-*|ls|get-caller-identity"},
	{"gcloud az helm", leavesFiles, "** list|describe|show|status"},
	{"systemctl", leavesFiles, "status|show|is-active|list-*"},
}

var ormOperations = []operations{
	{"rails rake hanami", "database.orm-reset", "** db:drop*|db:reset*|db:purge*|db:migrate:reset|db:truncate_all|db:schema:load|db:structure:load|db:seed:replant; db drop"},
	{"prisma", "database.orm-reset", "migrate reset; db push +--force-reset|--accept-data-loss"},
	{"drizzle-kit", "database.orm-reset", "push +--force"},
	{"supabase", "database.orm-reset", "db reset"},
	{"manage.py django-admin", "database.orm-reset", "flush|reset_db|reset_schema; migrate * zero !--plan|--fake"},
	{"alembic", "database.orm-reset", "downgrade base !--sql"},
	{"flask", "database.orm-reset", "db downgrade base !--sql"},
	{"artisan sail", "database.orm-reset", "** migrate:fresh|migrate:reset|migrate:refresh|db:wipe"},
	{"console symfony", "database.orm-reset", "** doctrine:database:drop|doctrine:schema:drop|d:d:d +--force|-f; ** doctrine:fixtures:load !--append"},
	{"dotnet dotnet-ef", "database.orm-reset", "ef database drop; ef database update 0; database drop"},
	{"mix", "database.orm-reset", "** ecto.drop|ecto.reset|ecto.drop,; ecto.rollback +--all"},
	{"sequelize sequelize-cli", "database.orm-reset", "db:drop|db:migrate:undo:all"},
	{"typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm", "database.orm-reset", "schema:drop|schema:fresh|migration:fresh !--dump"},
	{"knex", "database.orm-reset", "migrate:rollback +--all"},
	{"flyway", "database.orm-reset", "clean"},
	{"liquibase", "database.orm-reset", "drop-all|dropAll"},
	{"mvn mvnw gradle gradlew", "database.orm-reset", "** flyway:clean|flywayClean|liquibase:dropAll"},
	{"diesel sqlx", "database.orm-reset", "database|db reset|drop"},
	{"migrate dbmate", "database.orm-reset", "drop; down +-all|--all"},
	{"goose", "database.orm-reset", "** reset"},
	{"sea-orm-cli", "database.orm-reset", "migrate fresh|reset|refresh"},
	{"atlas", "database.orm-reset", "schema clean"},
	{"wp", "database.orm-reset", "db reset|drop|clean; site empty"},
	{"drush", "database.orm-reset", "sql-drop|sql:drop"},
	{"dropdb pg_dropcluster", "database.wipe", "*"},
	{"mysqladmin mariadb-admin", "database.wipe", "drop"},
	{"etcdctl", "database.table-wipe", "del +--prefix|--from-key"},
	{"pg_restore", "database.table-wipe", "+-c|--clean +-d|--dbname"},
	{"mongorestore mongoimport", "database.table-wipe", "+--drop"},
	{"influx", "database.wipe", "bucket|org delete"},
}
