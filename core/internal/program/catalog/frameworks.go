package catalog

import "safety-net/core/internal/effect"

// resetTasks are Laravel's names for a reset, which many others have taken over.
const resetTasks = "migrate:fresh|migrate:reset|migrate:refresh|migration:fresh|migration:reset|migration:refresh|" +
	"db:wipe|db:drop|db:reset|db:truncate"

// frameworks are ORMs, migration tools and the web frameworks that include one.
var frameworks = []Tool{
	{
		Names:  "rails rake hanami",
		DryRun: "-n -W --where -P --prereqs",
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
			{Verb: effect.ChangeData, When: Forms{
				"** db:migrate|db:rollback*|db:seed|db:setup|db:prepare|db:fixtures:load|data:migrate !-T|--tasks",
				"** db:migrate:* !db:migrate:status*|-T|--tasks",
				"db migrate|seed",
			}},
			{Verb: effect.RunTests, When: Forms{"test|test:*|spec"}},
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
			{Verb: effect.ChangeData, When: Forms{"migrate|loaddata|createsuperuser|changepassword !--plan|--check"}},
			{Verb: effect.RunTests, When: Forms{"test"}},
		},
	},
	{
		Names:   "alembic",
		Options: "-c|--config= -n|--name= -x=",
		Target:  Sources{Connection: "$DATABASE_URL", Context: "-n --name"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"downgrade base !--sql"}},
			{Verb: effect.ChangeData, When: Forms{"upgrade|downgrade|stamp !--sql"}},
		},
	},
	{
		Names:  "flask",
		Target: Sources{Connection: "$DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"db downgrade base !--sql"}},
			{Verb: effect.ChangeData, When: Forms{"db upgrade|downgrade|stamp !--sql"}},
		},
	},
	{
		Names:  "artisan ace",
		DryRun: "--pretend",
		Target: Sources{Host: "$DB_HOST", Port: "$DB_PORT", Database: "$DB_DATABASE", Context: "--env $APP_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{resetTasks}},
			{Sends: SQL, When: Forms{"db"}},
			{Verb: effect.DropJobs, When: Forms{"queue:clear|queue:flush|horizon:clear"}},
			{Verb: effect.ChangeData, When: Forms{
				"migrate|migrate:rollback|migration:run|migration:rollback|db:seed|model:prune",
			}},
			{Verb: effect.RunTests, When: Forms{"test"}},
			{Verb: effect.LoseKeys, When: Forms{"key:generate|passport:keys +--force !--show|--env=testing"}},
		},
	},
	{
		Names:  "console symfony",
		Target: Sources{Connection: "$DATABASE_URL", Context: "-e --env $APP_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{
				"** doctrine:database:drop|doctrine:schema:drop|d:d:d +--force|-f",
				"** doctrine:fixtures:load !--append",
				"** doctrine:migrations:migrate|d:m:m first",
			}},
			{Verb: effect.ChangeData, When: Forms{
				"** doctrine:migrations:migrate|doctrine:migrations:execute|d:m:m|doctrine:fixtures:load",
				"** doctrine:schema:update +--force",
			}},
		},
	},
	{
		Names:  "wp",
		Target: Sources{Host: "--ssh"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"db reset|drop|clean", "site empty"}},
			{Sends: SQL, When: Forms{"db query|connect"}},
			{Verb: effect.ChangeData, When: Forms{"search-replace", "db import"}},
			// An alias such as @staging comes before the command, and names another site.
			{Verb: effect.ResetDatabase, Target: Sources{Context: "@1"}, When: Forms{
				"@* db reset|drop|clean", "@* site empty",
			}},
			{Sends: SQL, Target: Sources{Context: "@1"}, When: Forms{"@* db query"}},
			{Verb: effect.ChangeData, Target: Sources{Context: "@1"}, When: Forms{
				"@* search-replace", "@* db import", "@* option|post|user|plugin update|delete",
			}},
		},
	},
	{
		Names:      "drush",
		DryRun:     "--simulate",
		Target:     Sources{Connection: "--db-url"},
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"** sql-drop|sql:drop"}}},
	},
	{
		Names:   "prisma",
		Options: "--schema=",
		Target:  Sources{Connection: "--url $DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"migrate reset", "db push +--force-reset|--accept-data-loss"}},
			{Sends: SQL, When: Forms{"db execute"}},
			{Verb: effect.ChangeData, When: Forms{"migrate deploy|dev|resolve", "db push|seed"}},
		},
	},
	{
		Names:  "drizzle-kit",
		Target: Sources{Connection: "--url $DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"push|push:* +--force"}},
			{Verb: effect.ChangeData, When: Forms{"push|push:*|migrate !--explain"}},
		},
	},
	{
		Names:   "sequelize sequelize-cli",
		Options: "--url= --env= --config=",
		Target:  Sources{Connection: "--url", Context: "--env $NODE_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"db:drop|db:migrate:undo:all !--to"}},
			{Verb: effect.ChangeData, When: Forms{"db:migrate|db:migrate:undo*|db:seed*"}},
		},
	},
	{
		Names:  "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm",
		Target: Sources{Connection: "$DATABASE_URL", Context: "$NODE_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"schema:drop"}},
			{Sends: SQL, When: Forms{"query"}},
			{Verb: effect.ChangeData, When: Forms{"migration:run|migration:revert|schema:sync"}},
		},
	},
	{
		// Its schema commands only print, unless they are told to run.
		Names:  "mikro-orm",
		Target: Sources{Connection: "$DATABASE_URL", Context: "$NODE_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"schema:drop|schema:fresh +-r|--run", "migration:fresh"}},
			{Verb: effect.ChangeData, When: Forms{"migration:up|migration:down|seeder:run", "schema:update +-r|--run"}},
		},
	},
	{
		Names:   "knex",
		Options: "--knexfile= --connection= --env=",
		Target:  Sources{Connection: "--connection", Context: "--env $NODE_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"migrate:rollback +--all"}},
			{Verb: effect.ChangeData, When: Forms{
				"migrate:latest|migrate:up|migrate:down|migrate:rollback|seed:run",
			}},
		},
	},
	{
		Names:  "dotnet dotnet-ef",
		Target: Sources{Connection: "--connection", Context: "$ASPNETCORE_ENVIRONMENT"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{
				"ef database drop", "ef database update 0", "database drop", "database update 0",
			}},
			{Verb: effect.PublishPackage, Target: Sources{Host: "-s --source"}, When: Forms{
				"nuget push|delete !-s=.*|-s=/*|--source=.*|--source=/*",
			}},
			{Verb: effect.ChangeData, When: Forms{"ef database update", "database update"}},
			{Verb: effect.RunTests, When: Forms{"test"}},
		},
	},
	{
		Names:  "mix",
		Target: Sources{Connection: "$DATABASE_URL", Context: "$MIX_ENV"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"** ecto.drop|ecto.reset|ecto.drop,", "ecto.rollback +--all"}},
			{Verb: effect.PublishPackage, When: Forms{"hex.publish|hex.retire"}},
			{Verb: effect.ChangeData, When: Forms{"** ecto.migrate|ecto.rollback|ecto.setup"}},
			{Verb: effect.RunTests, When: Forms{"test"}},
		},
	},
	{
		Names:  "flyway",
		Target: Sources{Connection: "-url $FLYWAY_URL", Context: "-environment"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"clean"}},
			{Verb: effect.ChangeData, When: Forms{"migrate|undo|repair|baseline"}},
		},
	},
	{
		Names:  "liquibase",
		Target: Sources{Connection: "--url $LIQUIBASE_COMMAND_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"drop-all|dropAll"}},
			{Verb: effect.ChangeData, When: Forms{
				"update|update-count|update-to-tag|rollback|rollback-count|rollback-to-date",
			}},
		},
	},
	{
		Names:   "mvn mvnw gradle gradlew",
		Options: "-pl|--projects= -rf|--resume-from=",
		Target:  Sources{Connection: "-Dflyway.url"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"** flyway:clean|flywayClean|liquibase:dropAll"}},
			{Verb: effect.PublishPackage, When: Forms{
				"** deploy|deploy:deploy*|release:perform|jib:build " +
					"!-DaltDeploymentRepository=*file:*|-DdryRun*|-Dmaven.deploy.skip*",
				"+publish|*:publish|publishPlugins|publish*ToSonatype*|publish*ToMavenCentral*|jib !-m",
			}},
			{Verb: effect.ChangeData, When: Forms{"** flyway:migrate|flywayMigrate|liquibase:update"}},
			{Verb: effect.WipeDevice, Target: Sources{Context: "$ANDROID_SERIAL"}, When: Forms{
				"** uninstall*|*:uninstall* !*AndroidTest",
			}},
			{Verb: effect.RunTests, When: Forms{"** test|verify|integrationTest"}},
		},
	},
	{
		Names:  "diesel sqlx",
		Target: Sources{Connection: "-D --database-url $DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{
				"database|db reset|drop", "migration|migrate|mig revert|redo +-a|--all|--target-version=0",
			}},
			{Verb: effect.ChangeData, When: Forms{"migration|migrate|mig run|revert|redo"}},
		},
	},
	{
		Names:  "cargo",
		Target: Sources{Connection: "--database-url $DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"sqlx|loco database|db reset|drop|truncate"}},
			{Verb: effect.PublishPackage, Target: Sources{Host: "--index", Context: "--registry"}, When: Forms{
				"publish|yank !--undo|-n", "?nightly*|?stable publish",
				"release +-x|--execute !--no-publish|version|replace|hook|commit|tag", "workspaces|ws publish",
			}},
			{Verb: effect.ChangeData, When: Forms{"sqlx migrate run|revert"}},
			{Verb: effect.RunTests, When: Forms{"test|nextest"}},
		},
	},
	{
		Names:  "sea-orm-cli",
		Target: Sources{Connection: "-u --database-url $DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"migrate fresh|reset|refresh"}},
			{Verb: effect.ChangeData, When: Forms{"migrate up|down"}},
		},
	},
	{
		Names:  "migrate",
		Target: Sources{Connection: "-database"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"drop", "down +-all|--all"}},
			{Verb: effect.ChangeData, When: Forms{"up|down|goto|force"}},
		},
	},
	{
		Names:   "dbmate",
		Options: "-u|--url= -e|--env=",
		Target:  Sources{Connection: "-u --url $DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"drop"}},
			{Verb: effect.ChangeData, When: Forms{"up|migrate|down|rollback|load"}},
		},
	},
	{
		Names:  "goose",
		DryRun: none, // Older versions read no option after the command.
		Target: Sources{Connection: "$GOOSE_DBSTRING"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"** reset", "** down-to 0"}},
			{Verb: effect.ChangeData, When: Forms{"** up|up-by-one|up-to|down|down-to|redo"}},
		},
	},
	{
		Names:  "atlas", // Both Ariga's migration tool and MongoDB's client have this name.
		Target: Sources{Connection: "-u --url", Context: "--env --profile"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"schema clean"}},
			{Verb: effect.DeleteHosted, When: Forms{"clusters|projects|backups ** delete <name>"}},
			{Verb: effect.ChangeData, When: Forms{"migrate|schema apply", "migrate down"}},
		},
	},
	{
		Names:   "dbt",
		Options: "-t|--target=",
		Target:  Sources{Context: "-t --target $DBT_TARGET"},
		Operations: []Operation{
			{Verb: effect.ChangeData, When: Forms{"run|build|seed|snapshot|run-operation|retry|clone"}},
		},
	},
	{Names: "airflow", Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"db reset"}}}},
	{
		Names:      "bench",
		Options:    "--site=",
		Target:     Sources{Database: "--site"},
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.ResetDatabase, When: Forms{"reinstall", "drop-site <database>"}}},
	},
	{
		Names:  "hasura",
		Target: Sources{Host: "--endpoint"},
		Operations: []Operation{
			{Verb: effect.ResetDatabase, When: Forms{"migrate apply +--down=all"}},
			{Verb: effect.ChangeData, When: Forms{"migrate|metadata|seed apply"}},
		},
	},
}
