package catalog

import "safety-net/core/internal/effect"

const (
	npmOptions  = "--registry= --access= --tag="
	npmRegistry = "--registry $npm_config_registry $NPM_CONFIG_REGISTRY"
)

var developmentTools = []Tool{
	// Git has a model of its own. Custom rules need these options to find its subcommand.
	{Names: "git",
		Leading: "-c= -C= --git-dir= --work-tree= --namespace= --super-prefix= --config-env= --attr-source="},
	{
		Names:   "npm pnpm bun",
		Options: npmOptions,
		Target:  Sources{Host: npmRegistry},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"unpublish <name>"}},
			{Prints: Variable, When: Forms{"config get"}},
			{Prints: Credential, When: Forms{"token create"}},
			{Verb: effect.PublishPackage, When: Forms{"publish !run|run-script", "recursive publish"}},
			// npm takes --dry-run with any command. deprecate has honoured it only since version 11.
			{Verb: effect.PublishPackage, IgnoresDryRun: true, When: Forms{
				"deprecate <name>", "dist-tag|dist-tags add|set * latest",
			}},
			{Verb: effect.MakePublic, IgnoresDryRun: true, When: Forms{"access public", "access set status=public"}},
			{Verb: effect.ReplaceKeys, IgnoresDryRun: true, When: Forms{"token revoke|delete|remove|rm"}},
		},
	},
	{
		Names:   "yarn",
		Options: npmOptions,
		Target:  Sources{Host: npmRegistry},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"unpublish <name>"}},
			{Prints: Variable, When: Forms{"config get"}},
			// Version 1 passes over an option that it lacks. Later ones have these commands below "npm".
			{Verb: effect.PublishPackage, IgnoresDryRun: true, When: Forms{
				"publish !run", "workspace * publish", "tag add * latest",
			}},
			{Verb: effect.PublishPackage, When: Forms{
				"npm publish", "workspace * npm publish", "workspaces ** publish !run", "npm tag add * latest",
			}},
		},
	},
	{Names: "gofmt gofumpt goimports", Operations: []Operation{{LeavesFiles: true, When: Forms{"!-w"}}}},
	{
		Names: "pip",
		Operations: []Operation{
			{Verb: effect.RemoveSystemPackages, When: Forms{"uninstall +--break-system-packages"}},
			{LeavesFiles: true, When: Forms{"list|show|freeze|check"}},
		},
	},
}

const storedThings = "database|databases|db|volume|volumes|bucket|buckets|table|topic|stream|queue|snapshot|backup|" +
	"instance|repository"

// Conventions stands for a program that is not in the catalog. It has the ways in
// which most clients and task runners spell a delete, a reset and a dry run.
var Conventions = Tool{
	Syntax: Guessed,
	DryRun: "--dryrun --dry_run --dry --what-if --preview --preview-only --pretend " +
		"--generate-cli-skeleton",
	Target: Sources{Host: "--host --endpoint --endpoint-url", Context: "--context --profile --env"},
	Operations: []Operation{
		{Verb: effect.DeleteHosted, When: Forms{
			storedThings + " delete|destroy|purge|drop <name>...",
			"delete|destroy|purge|drop " + storedThings + " <name>...",
			"delete-database|delete-db|delete-volume|delete-bucket|delete-table|delete-snapshot|delete-backup|" +
				"delete-repository <name>...",
		}},
		{Verb: effect.ResetDatabase, When: Forms{resetTasks, "run " + resetTasks}},
	},
}
