package catalog

import "safety-net/core/internal/effect"

var developmentTools = []Tool{
	// Git has a model of its own. Custom rules need these options to find its subcommand.
	{Names: "git",
		Leading: "-c= -C= --git-dir= --work-tree= --namespace= --super-prefix= --config-env= --attr-source="},
	{
		Names:   "npm pnpm yarn bun",
		Options: "--registry= --otp= --access= --tag=",
		Target:  Sources{Host: "--registry $npm_config_registry $NPM_CONFIG_REGISTRY"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"unpublish <name>"}},
			{Prints: Variable, When: Forms{"config get"}},
			{Prints: Credential, When: Forms{"token create"}},
			{Verb: effect.PublishPackage, When: Forms{
				"publish !run|run-script", "npm|recursive publish", "workspace|workspaces ** publish !run|run-script",
				"deprecate <name>", "dist-tag add * latest",
			}},
			{Verb: effect.MakePublic, When: Forms{"access public", "access set status=public"}},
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
