package catalog

import "safety-net/core/internal/effect"

// resetTasks are Laravel's names for a reset, which many others have taken over.
const resetTasks = "migrate:fresh|migrate:reset|migrate:refresh|migration:fresh|migration:reset|migration:refresh|" +
	"db:wipe|db:drop|db:reset|db:truncate"

// frameworks are ORMs, migration tools and the web frameworks that include one.
var frameworks = []Tool{
	{
		Names:  "rails rake hanami",
		DryRun: "-n",
		Target: Sources{
			Connection: "DATABASE_URL= $DATABASE_URL",
			Context:    "RAILS_ENV= -e --environment $RAILS_ENV $RACK_ENV $HANAMI_ENV",
		},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{
				"** db:drop*|db:reset*|db:purge*|db:migrate:reset*|db:truncate_all|db:schema:load*|" +
					"db:structure:load*|db:seed:replant !-T|--tasks|-D|--describe",
				"** db:migrate +VERSION=0",
				"db drop",
			}},
			{Sends: SQL, When: Forms{"dbconsole|db"}},
			{Prints: Credential, When: Forms{"credentials:show|credentials:fetch|encrypted:show"}},
			{Verb: effect.PublishPackage, When: Forms{"release|release:rubygem_push"}},
			{Verb: effect.DropJobs, When: Forms{"jobs:clear|resque:clear|sidekiq:clear"}},
		},
	},
	{
		Names:   "manage.py django-admin",
		Options: "--settings= --database= --pythonpath=",
		Target:  Sources{Connection: "$DATABASE_URL", Context: "--settings $DJANGO_SETTINGS_MODULE"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"flush|reset_db|reset_schema", "migrate * zero !--plan|--fake"}},
			{Sends: SQL, When: Forms{"dbshell"}},
			{Verb: effect.SendMessage, When: Forms{"sendtestemail <name>..."}},
		},
	},
	{
		Names:      "alembic",
		Options:    "-c|--config= -n|--name= -x=",
		Target:     Sources{Connection: "$DATABASE_URL", Context: "-n --name"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"downgrade base !--sql"}}},
	},
	{
		Names:      "flask",
		Target:     Sources{Connection: "$DATABASE_URL"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"db downgrade base !--sql"}}},
	},
	{
		Names:  "artisan ace",
		DryRun: "--pretend",
		Target: Sources{Host: "$DB_HOST", Port: "$DB_PORT", Database: "$DB_DATABASE", Context: "--env $APP_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{resetTasks}},
			{Sends: SQL, When: Forms{"db"}},
			{Verb: effect.DropJobs, When: Forms{"queue:clear|queue:flush|horizon:clear"}},
		},
	},
	{
		Names:  "console symfony",
		Target: Sources{Connection: "$DATABASE_URL", Context: "-e --env $APP_ENV"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{
			"** doctrine:database:drop|doctrine:schema:drop|d:d:d +--force|-f",
			"** doctrine:fixtures:load !--append",
		}}},
	},
	{
		Names:  "wp",
		Target: Sources{Host: "--ssh"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"db reset|drop|clean", "site empty"}},
			{Sends: SQL, When: Forms{"db query|connect"}},
		},
	},
	{
		Names:      "drush",
		DryRun:     "--simulate",
		Target:     Sources{Connection: "--db-url"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"sql-drop|sql:drop"}}},
	},
	{
		Names:   "prisma",
		Options: "--schema=",
		Target:  Sources{Connection: "--url $DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"migrate reset", "db push +--force-reset|--accept-data-loss"}},
			{Sends: SQL, When: Forms{"db execute"}},
		},
	},
	{
		Names:      "drizzle-kit",
		Target:     Sources{Connection: "--url $DATABASE_URL"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"push|push:* +--force"}}},
	},
	{
		Names:      "sequelize sequelize-cli",
		Options:    "--url= --env= --config=",
		Target:     Sources{Connection: "--url", Context: "--env $NODE_ENV"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"db:drop|db:migrate:undo:all !--to"}}},
	},
	{
		Names:  "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm",
		Target: Sources{Connection: "$DATABASE_URL", Context: "$NODE_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"schema:drop|schema:fresh|migration:fresh !--dump"}},
			{Sends: SQL, When: Forms{"query"}},
		},
	},
	{
		Names:      "knex",
		Options:    "--knexfile= --connection= --env=",
		Target:     Sources{Connection: "--connection", Context: "--env $NODE_ENV"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"migrate:rollback +--all"}}},
	},
	{
		Names:  "dotnet dotnet-ef",
		Target: Sources{Connection: "--connection", Context: "$ASPNETCORE_ENVIRONMENT"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"ef database drop", "ef database update 0", "database drop"}},
			{Verb: effect.PublishPackage, Target: Sources{Host: "-s --source"}, When: Forms{
				"nuget push|delete !-s=.*|-s=/*|--source=.*|--source=/*",
			}},
		},
	},
	{
		Names:  "mix",
		Target: Sources{Connection: "$DATABASE_URL", Context: "$MIX_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"** ecto.drop|ecto.reset|ecto.drop,", "ecto.rollback +--all"}},
			{Verb: effect.PublishPackage, When: Forms{"hex.publish|hex.retire"}},
		},
	},
	{
		Names:      "flyway",
		Target:     Sources{Connection: "-url $FLYWAY_URL", Context: "-environment"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"clean"}}},
	},
	{
		Names:      "liquibase",
		Target:     Sources{Connection: "--url $LIQUIBASE_COMMAND_URL"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"drop-all|dropAll"}}},
	},
	{
		Names:  "mvn mvnw gradle gradlew",
		Target: Sources{Connection: "-Dflyway.url"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"** flyway:clean|flywayClean|liquibase:dropAll"}},
			{Verb: effect.PublishPackage, When: Forms{
				"+deploy|deploy:deploy*|release:perform|jib:build !-DaltDeploymentRepository=*file:*|-DdryRun*",
				"+publish|*:publish|publishPlugins|publish*ToSonatype*|publish*ToMavenCentral*|jib !-m",
			}},
		},
	},
	{
		Names:      "diesel sqlx",
		Target:     Sources{Connection: "--database-url $DATABASE_URL"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"database|db reset|drop"}}},
	},
	{
		Names:  "cargo",
		Target: Sources{Connection: "--database-url $DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"sqlx|loco database|db reset|drop|truncate"}},
			{Verb: effect.PublishPackage, Target: Sources{Host: "--index", Context: "--registry"}, When: Forms{
				"publish|yank !--undo", "release +-x|--execute !--no-publish", "workspaces|ws publish",
			}},
		},
	},
	{
		Names:      "sea-orm-cli",
		Target:     Sources{Connection: "-u --database-url $DATABASE_URL"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"migrate fresh|reset|refresh"}}},
	},
	{
		Names:      "migrate",
		Target:     Sources{Connection: "-database"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"drop", "down +-all|--all"}}},
	},
	{
		Names:      "dbmate",
		Options:    "-u|--url= -e|--env=",
		Target:     Sources{Connection: "-u --url $DATABASE_URL"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"drop"}}},
	},
	{
		Names:      "goose",
		DryRun:     none, // It reads no option after the command.
		Target:     Sources{Connection: "$GOOSE_DBSTRING"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"** reset", "** down-to 0"}}},
	},
	{
		Names:  "atlas", // Both Ariga's migration tool and MongoDB's client have this name.
		Target: Sources{Connection: "-u --url", Context: "--env --profile"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"schema clean"}},
			{Verb: effect.DeleteHosted, When: Forms{"clusters|projects|backups ** delete <name>"}},
		},
	},
}
