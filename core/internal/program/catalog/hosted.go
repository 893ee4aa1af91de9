package catalog

import "safety-net/core/internal/effect"

// A client has a subcommand with which it sends any request to its service.
const (
	requestOptions = "-X|--method= "
	deleteRequest  = "api <name> +-X=DELETE|-X=delete|--method=DELETE|--method=delete"
)

var hostedServices = []Tool{
	{
		Names:   "gh",
		Options: requestOptions + "-R|--repo= --hostname= --yes",
		Target:  Sources{Host: "--hostname $GH_HOST", Context: "-R --repo $GH_REPO"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"repo|release|issue|gist|project|codespace|cs|secret|variable|ssh-key|gpg-key|run " +
					"delete|remove|delete-asset <name>",
				"project field-delete", "repo deploy-key delete <name>", "repo sync <name> +--force",
				deleteRequest + " !" + minorOnGitHub,
			}},
			{Sends: GraphQL, When: Forms{"api"}},
			{Prints: Credential, When: Forms{"auth token", "auth status +-t|--show-token"}},
			{Prints: Variable, When: Forms{"config get"}},
			{LeavesFiles: true, When: Forms{
				"api|search|status|issue|label|workflow !develop",
				"* view|list|status|checks|diff|watch|comment|review|edit|ready|rerun",
			}},
			{ShowsNoFile: true, When: Forms{"search"}},
			{Verb: effect.PublishPackage, When: Forms{
				"release create|new <name> !-d|--draft", "release edit <name> +--draft=false",
			}},
			{Verb: effect.MakePublic, When: Forms{
				"repo create|new <name> +--public", "repo edit <name> +--visibility=public",
				"gist create|new +-p|--public", "codespace|cs ports visibility +*:public",
			}},
			{Verb: effect.BypassProtection, When: Forms{"pr merge <name> +--admin"}},
			{Sends: HTTP, When: Forms{"api"}},
			{Verb: effect.Deploy, Target: Sources{Context: "environment= env="}, When: Forms{"workflow run <name>"}},
			{Verb: effect.Deploy, Target: Sources{Context: "-e --env"}, When: Forms{"secret|variable set +-e|--env"}},
		},
	},
	{
		Names:   "glab",
		Options: requestOptions + "-R|--repo= --hostname= --yes",
		Target:  Sources{Host: "--hostname $GITLAB_HOST", Context: "-R --repo"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"repo|project|release|issue|mr|variable|var|ci|schedule|deploy-key|ssh-key|gpg-key delete|del|" +
					"remove|rm <name>",
				"securefile remove|delete|rm <name>", "opentofu state delete <name>",
				deleteRequest + " !" + minorOnGitLab,
			}},
			{Sends: GraphQL, When: Forms{"api"}},
			{Prints: Credential, When: Forms{
				"auth status +-t|--show-token", "token create|rotate", "variable|var export",
			}},
			{Prints: Variable, When: Forms{"config get", "variable|var get"}},
			{Verb: effect.PublishPackage, When: Forms{"release create <name>"}},
			{Verb: effect.MakePublic, When: Forms{
				"repo|project create <name> +-P|--public", "snippet create +-v=public|--visibility=public",
			}},
			{Sends: HTTP, When: Forms{"api"}},
		},
	},
	{
		Names:      "circleci",
		Operations: []Operation{{Verb: effect.DeleteHosted, When: Forms{"** delete|remove-secret|delete-namespace"}}},
	},
	{
		Names:      "jenkins-cli",
		Target:     Sources{Host: "-s $JENKINS_URL"},
		Operations: []Operation{{Verb: effect.DeleteHosted, When: Forms{"delete-* <name>..."}}},
	},
	{
		Names:   "heroku",
		Options: "-a|--app= --confirm=",
		Target:  Sources{Context: "-a --app $HEROKU_APP"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"destroy|*:destroy|apps:delete|addons:remove|config:unset|config:remove|domains:clear|" +
					"pg:backups:delete|pg:backups:restore|pg:copy <name>...",
			}},
			{Verb: effect.WipeDatabase, When: Forms{"pg:reset <database>"}},
			{Sends: SQL, When: Forms{"psql|*pg:psql"}},
			{Prints: Credential, When: Forms{
				"auth:token|*pg:credentials:url|redis:credentials|authorizations:create|authorizations:info|" +
					"git:credentials",
			}},
			{Prints: Settings, When: Forms{"config"}},
			{Prints: Variable, When: Forms{"config:get"}},
			{Verb: effect.Deploy, When: Forms{
				"config:set|config:add|rollback|releases:rollback|container:release|maintenance:on|pg:promote",
				"scale|restart|stop|kill|ps:scale|ps:restart|ps:stop|ps:kill",
				"dyno:scale|dyno:restart|dyno:stop|dyno:kill",
			}},
			{Verb: effect.ChangeData, When: Forms{"pg:push"}},
			{Verb: effect.Deploy, Target: Sources{Context: "--to =production"}, When: Forms{"pipelines:promote"}},
			{Verb: effect.ReplaceKeys, When: Forms{
				"*pg:credentials:rotate|authorizations:rotate|authorizations:revoke|keys:clear",
				"redis:credentials +--reset",
			}},
		},
	},
	{
		Names:   "fly flyctl",
		Options: "-a|--app=",
		Target:  Sources{Context: "-a --app $FLY_APP"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"destroy <name>...", "secrets unset <name>...", "ips|ip release <name>...",
				"apps|app|volumes|volume|vol|v|postgres|pg|mpg|redis|storage|machine|machines|m|orgs " +
					"destroy|delete|rm|remove <name>...",
			}},
			{Sends: SQL, When: Forms{"postgres|pg|mpg connect"}},
			{Prints: Credential, When: Forms{"auth token", "tokens create"}},
			{Verb: effect.Deploy, When: Forms{
				"deploy !--build-only", "scale count|vm|memory", "secrets set|import|deploy !--stage",
				"apps|machine|machines restart|stop|update",
			}},
			{Verb: effect.ReplaceKeys, When: Forms{"tokens revoke", "redis reset <name>"}},
		},
	},
	{
		Names:   "vercel vc",
		Options: requestOptions + "-S|--scope= --token=",
		DryRun:  "--dry",
		Target:  Sources{Context: "-S --scope"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"remove|rm <name>...",
				"project|projects|domains|domain|dns|env|integration-resource|ir remove|rm <name>",
				"blob del|delete-store|empty-store", "blob store remove|rm", deleteRequest,
			}},
			{ShowsNoFile: true, When: Forms{"env pull"}},
			{Verb: effect.SendMoney, When: Forms{"domains|domain buy <name>", "buy credits|addon|pro|domain"}},
			{Verb: effect.Deploy, Target: Sources{Context: "=production"}, When: Forms{
				"+--prod|--production|--target=production !build|pull|env|ls|list|logs|inspect|metrics|dev|curl",
				"promote|rollback !status", "env add|update +production",
			}},
			{Verb: effect.Deploy, When: Forms{"alias set * <name>"}},
		},
	},
	{
		Names:  "netlify ntl",
		Target: Sources{Context: "--context"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"sites:delete|blobs:delete|blob:delete|env:unset|env:delete|env:remove <name>",
				"env:import +-r|--replace-existing", "api delete*",
			}},
			{Verb: effect.ResetDatabase, When: Forms{"db|database reset"}},
			{Sends: SQL, When: Forms{"db|database connect"}},
			{Prints: Variable, When: Forms{"env:get"}},
			{Prints: Credential, When: Forms{"env:list +--plain|--json"}},
			{Verb: effect.Deploy, Target: Sources{Context: "=production"}, When: Forms{
				"deploy +--prod|-p|--prod-if-unlocked",
			}},
			{Verb: effect.Deploy, When: Forms{"env:set|env:import"}},
			{Verb: effect.ReplaceConfiguration, When: Forms{"env:clone|env:migrate"}},
		},
	},
	{
		Names:  "railway",
		Target: Sources{Context: "-e --environment"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"delete|remove|rm|down",
				"volume|volumes|bucket|buckets|environment|env|service|project|projects|functions|function|fn|" +
					"variable|variables|vars|var delete|remove|rm",
			}},
			{Sends: GraphQL, When: Forms{"api"}},
			{Sends: SQL, When: Forms{"connect"}},
			{Prints: Credential, When: Forms{
				"variable|variables|vars|var !set|delete|rm|remove|--set|--set-from-stdin",
				"bucket|buckets credentials|creds",
			}},
			{Verb: effect.Deploy, When: Forms{"up|redeploy|restart|scale", "variable|variables|vars|var +set|--set"}},
			{Selects: true, When: Forms{
				"environment|env link <context>", "environment|env <context> !new|list|ls|config|edit",
			}},
		},
	},
	{
		Names:   "wrangler",
		Options: "-e|--env= -c|--config= --command= --file= --name= --remote --local",
		Target:  Sources{Context: "-e --env $CLOUDFLARE_ENV"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"** delete|delete-vectors <name> !--local|kv|r2", "* delete <name>", "kv namespace delete <name>",
				"r2 bucket ** delete <name>", "queues purge <name>", "d1 time-travel restore <database>",
			}},
			// Keys and objects may be in the emulator, which package destination works out.
			{Verb: effect.DeleteCloudResource, When: Forms{"kv|r2 key|bulk|object delete <name> !--local"}},
			{Sends: SQL, When: Forms{"d1 execute <database>"}},
			{Prints: Credential, When: Forms{"auth token"}},
			{Verb: effect.MakePublic, When: Forms{"r2 bucket dev-url enable <name>"}},
			{Verb: effect.Deploy, Target: Sources{Name: "--name"}, When: Forms{
				"deploy|publish|rollback", "versions|triggers deploy", "secret put|bulk",
			}},
			{Verb: effect.Deploy, Target: Sources{Context: "--branch", Name: "--project-name"}, When: Forms{
				"pages deploy",
			}},
			{Verb: effect.ChangeData, When: Forms{
				"d1 migrations apply <database> +--remote", "kv|r2 key|bulk|object put +--remote",
			}},
		},
	},
	{
		Names:   "firebase",
		Options: "-P|--project=",
		Target:  Sources{Context: "-P --project"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"*:delete|*:destroy|firestore:bulkdelete|functions:secrets:prune|database:remove|hosting:disable|" +
					"ext:uninstall <name>... !hosting:channel:delete",
				"database:set /",
			}},
			{Prints: Credential, When: Forms{"*:secrets:access|login:ci"}},
			{Verb: effect.Deploy, When: Forms{
				"deploy|functions:config:set|functions:config:unset|*:secrets:set|remoteconfig:rollback|" +
					"apphosting:rollouts:create",
			}},
			{Verb: effect.ChangeData, When: Forms{
				"database:set|database:update|database:push|database:import|auth:import|dataconnect:sql:migrate",
			}},
			{Selects: true, When: Forms{"use <context>"}},
		},
	},
	{
		Names:   "supabase",
		Options: "--db-url= --project-ref= --workdir=",
		Target:  Sources{Connection: "--db-url", Context: "--project-ref"},
		Operations: []Operation{
			// Its way to take a migration back is to drop everything, and then apply the earlier ones.
			{Verb: effect.ResetDatabase, When: Forms{"db reset", "migration|migrations down"}},
			{Verb: effect.RemoveVolume, When: Forms{"stop +--no-backup"}},
			{Verb: effect.DeleteHosted, When: Forms{
				"projects|branches|functions delete <name>", "storage rm <name>...", "secrets unset <name>...",
				"backups restore",
			}},
			{Sends: SQL, When: Forms{"db query|execute"}},
			{Prints: Credential, When: Forms{"projects api-keys", "encryption get-root-key"}},
			{Verb: effect.ChangeData, When: Forms{"db push", "migration|migrations up|repair"}},
			{Verb: effect.Deploy, When: Forms{"functions deploy", "secrets set"}},
			{Verb: effect.ReplaceConfiguration, When: Forms{"config push"}},
			{Verb: effect.ReplaceKeys, When: Forms{"encryption update-root-key"}},
			{Selects: true, When: Forms{"link"}},
		},
	},
	{
		Names:   "neon neonctl",
		Options: requestOptions + "--project-id=",
		Target:  Sources{Context: "--project-id"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"projects|project|branches|branch|databases|database|db|snapshots|snapshot|buckets|bucket " +
					"delete|reset <name>",
				deleteRequest,
			}},
			{Sends: SQL, When: Forms{"psql"}},
			{Prints: Credential, When: Forms{"connection-string|cs"}},
		},
	},
	{
		Names:   "pscale",
		Options: "--org=",
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"database|db|branch|backup delete|rm <database>"}},
			{Sends: SQL, Target: Sources{Context: "@3"}, When: Forms{"shell <database>"}},
			{Verb: effect.ReplaceKeys, When: Forms{"password delete|rm", "role reset|reset-default|delete|rm"}},
			{Verb: effect.ChangeData, Target: Sources{Context: "=production"}, When: Forms{
				"deploy-request|dr deploy|apply|revert",
			}},
		},
	},
	{
		Names: "turso",
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"db|group|org destroy <name>..."}},
			{Sends: SQL, When: Forms{"db shell <database>"}},
			{Prints: Credential, When: Forms{"auth token", "auth api-tokens mint", "db|group tokens create"}},
			{Verb: effect.ReplaceKeys, When: Forms{"db|group tokens invalidate", "auth api-tokens revoke"}},
		},
	},
	{
		Names: "convex",
		Operations: []Operation{
			{Verb: effect.WipeTable, When: Forms{"import +--replace|--replace-all"}, Target: Sources{Name: "--table"}},
			{Prints: Credential, When: Forms{"env list !--names-only"}},
			{Prints: Variable, When: Forms{"env get"}},
			{Verb: effect.Deploy, Target: Sources{Context: "=production"}, When: Forms{
				"deploy !--preview-create|--preview-name", "env set +--prod",
			}},
			{Verb: effect.ChangeData, Target: Sources{Context: "=production"}, When: Forms{"import +--prod"}},
		},
	},
	{
		Names:  "render modal databricks confluent",
		Target: Sources{Context: "--profile -p --env -e --environment $MODAL_ENVIRONMENT"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"** delete|rm <name>..."}},
			{Verb: effect.DestroyInfrastructure, Target: Sources{Context: "-t --target"}, When: Forms{"bundle destroy"}},
			{Verb: effect.DropJobs, When: Forms{"queue clear <name>"}},
			{Verb: effect.Deploy, Target: Sources{Context: "-t --target"}, When: Forms{
				"deploy", "bundle deploy", "deploys create <name>", "app stop|rollback",
			}},
		},
	},
	{
		Names: "hf huggingface-cli",
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"** delete|rm <name> !cache|extensions|ext"}},
			{Prints: Credential, When: Forms{"auth token"}},
			{Verb: effect.MakePublic, When: Forms{
				"repo|repos settings +--public|--private=false|--no-private", "repo|repos create <name> !--private",
			}},
			{Verb: effect.PublishPackage, When: Forms{"upload|upload-large-folder <name> !--private|--create-pr"}},
		},
	},
	{
		Names: "stripe",
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"delete <name>", "* delete <name>"}},
			{Verb: effect.SendMoney, When: Forms{
				"refunds|payouts|transfers|charges|payment_intents|invoices create|confirm|capture|pay +--live|" +
					"*sk_live_*",
				"post +--live +*refunds|*payouts|*transfers|*charges",
			}},
		},
	},
	{
		Names: "eas",
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"*:delete"}},
			{Prints: Credential, When: Forms{"env:list +--include-sensitive"}},
			{ShowsNoFile: true, When: Forms{"env:pull"}},
			{Verb: effect.PublishPackage, When: Forms{
				"submit|build:submit", "build +-s|--submit|--auto-submit|--auto-submit-with-profile",
			}},
			{Verb: effect.Deploy, Target: Sources{Context: "--channel --branch"}, When: Forms{
				"update|update:republish|update:roll-back-to-embedded",
			}},
			{Verb: effect.Deploy, Target: Sources{Context: "=production"}, When: Forms{
				"deploy|deploy:alias|deploy:promote|worker:deploy|worker:alias +--prod|--production",
			}},
		},
	},
	{
		Names: "cf",
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"delete|d|delete-service|ds|delete-space|delete-org|purge-service-* <name>",
			}},
		},
	},
	{
		Names:      "kafka-topics kafka-topics.sh",
		Target:     Sources{Host: "--bootstrap-server", Name: "--topic"},
		Operations: []Operation{{Verb: effect.DeleteHosted, When: Forms{"+--delete"}}},
	},
	{
		Names:      "consul",
		Target:     Sources{Host: "-http-addr $CONSUL_HTTP_ADDR"},
		Operations: []Operation{{Verb: effect.DeleteHosted, When: Forms{"kv delete <name> +-recurse|--recurse"}}},
	},
	{
		Names:   "rabbitmqctl",
		Options: "-n|--node= -p|--vhost=",
		Target:  Sources{Host: "-n --node"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"reset|force_reset|delete_vhost|delete_queue|purge_queue <name>"}},
		},
	},
	{
		Names:  "shopify",
		Target: Sources{Context: "-e --environment"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"theme delete"}},
			{Verb: effect.Deploy, Target: Sources{Context: "=production"}, When: Forms{
				"theme publish", "theme push +-l|--live|-a|--allow-live|-p|--publish",
			}},
			{Verb: effect.Deploy, When: Forms{"theme push"}},
		},
	},
	{
		Names:  "sf sfdx",
		Target: Sources{Context: "-o --target-org"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"org delete sandbox", "data delete bulk"}},
			{Verb: effect.Deploy, When: Forms{"project deploy start|quick"}},
			{Verb: effect.ChangeData, When: Forms{"data create|update|upsert|import|delete"}},
		},
	},
	{
		Names:  "sanity",
		Target: Sources{Context: "--dataset"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"dataset delete <name>"}},
			{Verb: effect.ChangeData, When: Forms{"dataset import * <context>", "documents create|delete"}},
		},
	},
}
