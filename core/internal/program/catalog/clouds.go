package catalog

import "safety-net/core/internal/effect"

var infrastructureTools = []Tool{
	{
		Names:   "terraform tofu opentofu terragrunt tflocal",
		Options: "-var= -var-file= -target= -state= -out=",
		Target:  Sources{Context: "$TF_WORKSPACE"},
		Operations: []Operation{
			{Verb: effect.DestroyInfrastructure, When: Forms{
				"destroy|destroy-all", "apply +-destroy|--destroy", "state rm|remove <name>...", "state push +-force",
				"workspace delete <context> +-force",
				"run-all|run|stack destroy", "stack run destroy", "run-all|run apply +-destroy", "backend delete",
			}},
			{Prints: Variable, When: Forms{"output"}},
			{Prints: Credential, When: Forms{"+-show-sensitive"}},
			{Verb: effect.ApplyUnreviewed, When: Forms{
				"apply|apply-all +-auto-approve|--auto-approve !-refresh-only",
				"run apply +-auto-approve|--auto-approve",
				// Terragrunt adds -auto-approve by itself when it applies several units.
				"apply +--all !--no-auto-approve", "run apply +--all !--no-auto-approve",
				"run-all apply !--terragrunt-no-auto-approve",
			}},
			{Verb: effect.Deploy, When: Forms{"apply|import|taint", "run-all|run apply", "state mv"}},
			{Selects: true, When: Forms{"workspace select|new <context>"}},
		},
	},
	{
		Names:   "pulumi",
		Options: "--stack= -C|--cwd= --message=",
		DryRun:  "--preview-only",
		Target:  Sources{Context: "-s --stack $PULUMI_STACK"},
		Operations: []Operation{
			{Verb: effect.DestroyInfrastructure, When: Forms{
				"destroy|down|dn", "stack|env rm|remove|delete <context>", "state delete|remove|rm <name>",
			}},
			{Prints: Variable, When: Forms{"config get"}},
			{Prints: Credential, When: Forms{"+--show-secrets", "env open"}},
			{Verb: effect.ApplyUnreviewed, When: Forms{"up|update +-y|--yes|-f|--skip-preview"}},
			{Verb: effect.Deploy, When: Forms{"up|update"}},
			{Selects: true, When: Forms{"stack select|init <context>"}},
		},
	},
	{
		Names:   "cdk cdklocal cdktf",
		Options: "--profile= -a|--app= -c|--context=",
		DryRun:  none, // It passes over an option that it does not know.
		Target:  Sources{Host: "$AWS_ENDPOINT_URL", Context: "--profile $AWS_PROFILE"},
		Operations: []Operation{
			{Verb: effect.DestroyInfrastructure, When: Forms{"destroy <name>...", "gc !--action=print|--action=tag"}},
			{Verb: effect.ApplyUnreviewed, When: Forms{"deploy +--require-approval=never|--auto-approve"}},
			{Verb: effect.Deploy, When: Forms{"deploy <name>... !--no-execute"}},
		},
	},
	{
		Names:  "serverless sls sst",
		Target: Sources{Context: "-s --stage --aws-profile $AWS_PROFILE"},
		Operations: []Operation{
			{Verb: effect.DestroyInfrastructure, When: Forms{"remove"}},
			{Verb: effect.Deploy, When: Forms{"deploy|rollback !list"}},
		},
	},
	{
		Names:  "sam samlocal copilot amplify",
		Target: Sources{Context: "--profile $AWS_PROFILE", Name: "--stack-name --name"},
		Operations: []Operation{
			{Verb: effect.DestroyInfrastructure, When: Forms{"delete", "app|env|svc delete", "env remove <context>"}},
			{Verb: effect.ApplyUnreviewed, When: Forms{
				"deploy +--no-confirm-changeset !--no-execute-changeset", "push +-y|--yes",
			}},
			{Verb: effect.Deploy, Target: Sources{Context: "--config-env --env"}, When: Forms{
				"deploy|sync|push|publish !--no-execute-changeset", "svc|env|job deploy",
			}},
		},
	},
	{Names: "ampx", Operations: []Operation{{Verb: effect.DestroyInfrastructure, When: Forms{"sandbox delete"}}}},
	{
		Names: "eb",
		Operations: []Operation{
			{Verb: effect.DestroyInfrastructure, When: Forms{"terminate <context>"}},
			{Verb: effect.Deploy, When: Forms{"deploy <context>", "setenv|scale|swap"}},
			{Selects: true, When: Forms{"use <context>"}},
		},
	},
	{
		Names:  "azd",
		Target: Sources{Context: "-e --environment"},
		Operations: []Operation{
			{Verb: effect.DestroyInfrastructure, When: Forms{"down"}},
			{Verb: effect.Deploy, When: Forms{"up|deploy|provision !--preview"}},
			{Selects: true, When: Forms{"env select <context>"}},
		},
	},
	{
		Names:      "aws-nuke cloud-nuke",
		Operations: []Operation{{Verb: effect.DestroyInfrastructure, When: Forms{"+--no-dry-run", "aws"}}},
	},
}

// unlessMetadata passes a query that selects something other than the secret.
const unlessMetadata = " !--query=*ARN|--query=*Arn|--query=*Name|--query=*name|--query=*Id|--query=id|" +
	"--query=*Date|--query=attributes*"

var awsService = Sources{Namespace: "--cluster --environment-name", Name: "s3:// --service"}

var cloudTools = []Tool{
	{
		Names: "aws awslocal",
		Options: "--ca-bundle= --cli-binary-format= --cli-connect-timeout= --cli-error-format= --cli-read-timeout= " +
			"--color= --endpoint-url= --output= --profile= --query= --region= --exclude= --include=",
		Help:   "--help -h help",
		DryRun: "--dryrun --generate-cli-skeleton",
		Target: Sources{
			Host: "--endpoint-url $AWS_ENDPOINT_URL", Context: "--profile $AWS_PROFILE $AWS_DEFAULT_PROFILE",
			Database: "--database",
			Name: "--bucket --table-name --db-instance-identifier --db-cluster-identifier --stack-name " +
				"--function-name --name",
		},
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{
				"s3 rb|rm <name>",
				"* delete-*|batch-delete*|admin-delete-*|*-and-delete-*|terminate-*|deregister-*|purge-*|destroy-*|" +
					"force-delete-* !delete-message*|delete-change-set|delete-tags|delete-*-tagging|" +
					"deregister-targets|terminate-session",
				"kms schedule-key-deletion", "ec2|lightsail release-address|release-static-ip",
				"organizations close-account", "rds backtrack-db-cluster", "elasticbeanstalk rebuild-environment",
				"route53 change-resource-record-sets +*DELETE*",
			}},
			{Mirrors: true, When: Forms{"s3 sync +--delete"}},
			{Sends: SQL, When: Forms{
				"rds-data|redshift-data|dynamodb *execute-statement", "athena start-query-execution",
			}},
			{Prints: Variable, When: Forms{"configure get"}},
			{Prints: Credential, When: Forms{
				"configure export-credentials",
				"secretsmanager get-secret-value|batch-get-secret-value" + unlessMetadata,
				"ssm get-parameter* +--with-decryption" + unlessMetadata,
				"sts get-*-token|assume-role*|assume-root" + unlessMetadata,
				"ecr|ecr-public get-login*",
				"iam create-access-key|create-service-specific-credential|reset-service-specific-credential",
				"eks get-token", "sso get-role-credentials", "rds generate-db-auth-token",
				"redshift|redshift-serverless get-cluster-credentials*|get-credentials",
				"kms decrypt", "acm export-certificate",
				"ec2|lightsail create-key-pair|download-default-key-pair|get-*-master-user-password",
				"* get-authorization-token",
			}},
			{LeavesFiles: true, When: Forms{"* describe-*|list-*|ls|get-caller-identity"}},
			{Verb: effect.MakePublic, When: Forms{
				"s3|s3api +--acl=public-read*|--acl=authenticated-read|*global/AllUsers*",
				"s3api|s3control put-public-access-block +*false*",
				"s3api put-bucket-policy +*Principal*GetObject* !*Deny*|*iam::*|*Service*|*Condition*",
				"ec2 modify-snapshot-attribute|modify-image-attribute +--group-names=all|*Group=all* !remove|" +
					"*Remove=*",
				"rds modify-db-*snapshot-attribute +--values-to-add=all",
				"rds modify-db-instance +--publicly-accessible", "lambda *-function-url-config +--auth-type=NONE",
			}},
			{Verb: effect.SendMessage, Target: Sources{Name: "--to --destination --phone-number"}, When: Forms{
				"ses|sesv2 send-*email", "sns publish +--phone-number", "pinpoint* send-*message*",
			}},
			{Verb: effect.SendMoney, When: Forms{
				"route53domains register-domain", "* purchase-*", "savingsplans create-savings-plan",
			}},
			{Verb: effect.PublishPackage, When: Forms{"codeartifact publish-package-version"}},
			{Verb: effect.LockOut, When: Forms{"ec2 revoke-security-group-ingress +--port=22|--port=3389"}},
			{Verb: effect.ChangeData, Target: Sources{Database: "--table-name"}, When: Forms{
				"dynamodb put-item|update-item|batch-write-item|transact-write-items",
			}},
			{Verb: effect.Deploy, Target: awsService, When: Forms{
				"* create-*|update-*|put-*|modify-*|set-*|change-*|attach-*|detach-*|reboot-*|restore-*|stop-*|" +
					"deploy|execute-change-set|start-deployment !configure|logs|dynamodb|*-snapshot|create-change-set|" +
					"stop-query*|--no-execute-changeset|update-kubeconfig|create-presigned-*",
				"s3 cp|sync|mv * s3://*",
			}},
			{Verb: effect.ReplaceConfiguration, Purpose: effect.DeclaringSettings, When: Forms{
				"lambda update-function-configuration +--environment",
				"amplify update-app|update-branch +--environment-variables",
			}},
			{Verb: effect.ReplaceConfiguration, Purpose: effect.DeclaringSettings, When: Forms{
				"s3api put-bucket-lifecycle-configuration|put-bucket-notification-configuration",
				"cognito-idp update-user-pool|update-user-pool-client",
			}},
			{Verb: effect.ReplaceKeys, When: Forms{
				"secretsmanager rotate-secret|put-secret-value", "secretsmanager update-secret +--secret-string",
				"iam update-access-key +--status=Inactive", "kms disable-key",
				"rds modify-db-* +--master-user-password|--rotate-master-user-password",
			}},
			{Verb: effect.MakePublic, When: Forms{
				"ec2 authorize-security-group-ingress +--cidr=0.0.0.0/0 !--port=80|--port=443",
			}},
		},
	},
	{
		Names: "gcloud",
		Options: "--access-token-file= --account= --billing-project= --configuration= --flags-file= --flatten= " +
			"--format= --impersonate-service-account= --project= --trace-token= --verbosity= --zone= --region= " +
			"--location= --instance= --description= -q|--quiet",
		Target: Sources{Context: "--project --configuration $CLOUDSDK_CORE_PROJECT", Database: "--database"},
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{
				"** delete|destroy|purge|delete-instances|delete-version|delete-all|bulk-delete <name>... " +
					"!configurations",
				"** logs delete <name>", "** storage rm <name>...", "** sql backups restore",
				"** sql instances restore-backup <name>",
			}},
			{Mirrors: true, When: Forms{"** storage rsync +--delete-unmatched-destination-objects"}},
			{Sends: SQL, When: Forms{"** execute-sql|connect", "** ddl update"}},
			{Prints: Credential, When: Forms{
				"** auth ** print-*-token", "** secrets versions access !--out-file",
				"** get-key-string|generate-login-token|reset-windows-password",
			}},
			{LeavesFiles: true, When: Forms{"** list|describe"}},
			{Verb: effect.MakePublic, When: Forms{
				"** add-iam-policy-binding <name> +--member=allUsers|--member=allAuthenticatedUsers",
				"** storage +--predefined-acl=publicRead*|*entity=AllUsers*|*entity=allUsers* !--remove-acl-grant",
			}},
			{Verb: effect.MakePublic, Purpose: effect.DeclaringSettings, When: Forms{
				"** run|functions deploy <name> +--allow-unauthenticated",
			}},
			{Verb: effect.DropJobs, When: Forms{"** pubsub subscriptions seek <name> +--time"}},
			{Verb: effect.Deploy, When: Forms{
				"** run deploy <name>",
				"** deploy|create|update|update-traffic|patch|replace|import|resize|restart|stop|reset|set-traffic|" +
					"add-iam-policy-binding|remove-iam-policy-binding <name> !config|auth|components|backups|" +
					"snapshots",
			}},
			{Verb: effect.ReplaceConfiguration, Purpose: effect.DeclaringSettings, When: Forms{
				"** deploy|update +--set-env-vars|--clear-env-vars|--env-vars-file|--set-secrets|--clear-secrets",
				"** run deploy +--set-env-vars|--clear-env-vars|--env-vars-file|--set-secrets|--clear-secrets",
				"** set-iam-policy",
				"** instances patch +--authorized-networks|--database-flags|--clear-database-flags",
			}},
			{Verb: effect.ReplaceKeys, When: Forms{"** keys|versions disable", "** users set-password"}},
			{Selects: true, When: Forms{
				"config set project|core/project <context>", "config configurations activate <context>",
			}},
		},
	},
	{
		Names: "gsutil",
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{"rm|rb <name>..."}},
			{Mirrors: true, When: Forms{"rsync +-d !-n"}},
			{Verb: effect.MakePublic, When: Forms{
				"iam|acl|defacl ch +allUsers*|AllUsers*|allAuthenticatedUsers* !-d", "+public-read|public-read-write",
			}},
		},
	},
	{
		Names:  "bq",
		DryRun: "--dry_run",
		Target: Sources{Context: "--project_id", Database: "--dataset_id"},
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{"rm|truncate <name>"}},
			{Verb: effect.WipeTable, When: Forms{"load|query +--replace"}},
			{Sends: SQL, When: Forms{"query"}},
		},
	},
	{
		Names:   "cbt",
		Options: "-project= -instance=",
		Target:  Sources{Host: "$BIGTABLE_EMULATOR_HOST", Context: "-project", Database: "-instance"},
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{
				"deletetable|deleteinstance|deletefamily|deleteallrows <name>",
			}},
		},
	},
	{
		Names:   "az",
		Options: "-o|--output= --query= --subscription= --resource-group= --name= --delete-destination=",
		DryRun:  "--dryrun --what-if",
		Target:  Sources{Context: "--subscription", Namespace: "-g --resource-group", Name: "-n --name"},
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{
				"** delete|delete-batch|delete-instances|purge|reimage !cdn|afd|cache", "storage remove",
				"storage blob sync !--delete-destination=false", // It deletes unless it is told not to.
				"webapp config backup|snapshot restore", "deployment ** create +--mode=Complete|--mode=complete",
			}},
			{Prints: Credential, When: Forms{
				"account get-access-token", "keyvault secret show" + unlessMetadata,
				"acr|appconfig credential show|list",
				"** keys|appsettings|connection-string list" + unlessMetadata, "staticwebapp secrets list",
				"storage|iot ** show-connection-string", "** list-keys|list-connection-strings|list-publishing-*",
				"containerapp ** secret list +--show-values", "containerapp ** secret show",
				"ad sp create-for-rbac", "ad sp|app credential reset", "acr login +-t|--expose-token",
			}},
			{LeavesFiles: true, When: Forms{"** list|show|status"}},
			{Verb: effect.MakePublic, When: Forms{
				"storage container create|set-permission +--public-access=blob|--public-access=container",
			}},
			{Verb: effect.SendMessage, When: Forms{"communication email|sms send"}},
			{Verb: effect.BypassProtection, When: Forms{"repos pr +--bypass-policy !--bypass-policy=false"}},
			{Verb: effect.DropJobs, When: Forms{"storage message clear"}},
			{Verb: effect.Deploy, When: Forms{
				"** create|update|deploy|up|set|swap|restart|stop|deallocate|scale|config-zip !account|extension|" +
					"configure|bicep|boards|repos|devops",
			}},
			{Verb: effect.ReplaceKeys, When: Forms{
				"** regenerate|renew|regenerate-key|regenerate-keys|renew-key|rotate|rotate-certs|reset-api-key",
				"ad sp|app credential reset !--append",
			}},
			{Selects: true, Target: Sources{Context: "-s --subscription -n --name"}, When: Forms{"account set"}},
		},
	},
	{
		Names: "azcopy",
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{"remove|rm", "sync +--delete-destination"}},
		},
	},
	{
		Names:  "mc mcli",
		DryRun: "--fake",
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{"rb|rm <name>...", "mirror +--remove"}},
			{Verb: effect.MakePublic, When: Forms{"anonymous|policy set public|download|upload <name>"}},
		},
	},
	{
		Names:  "s3cmd s5cmd b2",
		Target: Sources{Host: "--endpoint-url --host $S3_ENDPOINT_URL", Context: "--profile"},
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{
				"rb|rm|del|delete-bucket <name>...", "bucket delete <name>", "sync +--delete|--delete-removed",
			}},
			{Verb: effect.MakePublic, When: Forms{"+--acl-public|--acl=public-read|allPublic"}},
		},
	},
	{
		Names:  "doctl hcloud linode-cli vultr-cli scw oci ibmcloud openstack civo exo",
		Target: Sources{Context: "--context --profile --os-cloud"},
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{
				"** delete|del|rm|destroy|terminate|bulk-delete|rebuild|delete-dangerous|delete-selective|delete-tag|" +
					"delete-manifest <name>... !context|kubeconfig",
			}},
			{Prints: Credential, When: Forms{"auth token"}},
			{Verb: effect.ReplaceConfiguration, Purpose: effect.DeclaringSettings, When: Forms{
				"apps update +--spec",
			}},
		},
	},
	{
		Names: "rclone",
		Options: "--min-age= --max-age= --min-size= --max-size= --max-depth= --include= --exclude= -f|--filter= " +
			"--config=",
		DryRun: "-n",
		Operations: []Operation{
			{Verb: effect.DeleteCloudResource, When: Forms{"delete|deletefile|purge|cleanup <name>"}},
			{Mirrors: true, When: Forms{"sync|bisync"}},
			{Prints: Credential, When: Forms{"config show|dump|string"}},
		},
	},
}
