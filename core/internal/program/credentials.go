package program

import (
	"strings"

	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// credentialOperations print tokens, passwords or private keys.
var credentialOperations = []operations{
	{"gh", printsCredential, "auth token; auth status +-t|--show-token"},
	{"glab", printsCredential, "auth status +-t|--show-token; token create|rotate; variable|var export"},
	{"gh glab npm pnpm yarn pulumi", printsVariable, "config get"},
	{"glab", printsVariable, "variable|var get"},
	{"aws", printsVariable, "configure get"},
	{"aws", printsCredential, "configure export-credentials; secretsmanager get-secret-value|batch-get-secret-value " + unlessMetadata +
		"; ssm get-parameter* +--with-decryption " + unlessMetadata + "; sts get-*-token|assume-role*|assume-root " + unlessMetadata +
		"; ecr|ecr-public get-login*; iam create-access-key|create-service-specific-credential|reset-service-specific-credential; " +
		"eks get-token; sso get-role-credentials; " +
		"rds generate-db-auth-token; redshift|redshift-serverless get-cluster-credentials*|get-credentials; kms decrypt; acm export-certificate; " +
		"ec2|lightsail create-key-pair|download-default-key-pair|get-*-master-user-password; * get-authorization-token"},
	{"gcloud", printsCredential, "** auth ** print-*-token; ** secrets versions access !--out-file; ** get-key-string|generate-login-token|reset-windows-password"},
	{"az", printsCredential, "account get-access-token; keyvault secret show " + unlessMetadata + "; acr|appconfig credential show|list; " +
		"** keys|appsettings|connection-string list " + unlessMetadata + "; staticwebapp secrets list; containerapp ** secret list +--show-values; containerapp ** secret show; storage|iot ** show-connection-string; " +
		"** list-keys|list-connection-strings|list-publishing-*; ad sp create-for-rbac; ad sp|app credential reset; acr login +-t|--expose-token"},
	{"kubectl oc k", printsCredential, "config view +--raw|--flatten; create token; whoami +-t|--show-token"},
	{"docker", printsCredential, "swarm join-token"},
	{"podman", printsCredential, "secret inspect +--showsecret"},
	{"terraform tofu terragrunt", printsVariable, "output"},
	{"tofu", printsCredential, "+-show-sensitive"},
	{"pulumi", printsCredential, "+--show-secrets; env open"},
	{"credential-helper keyring", printsCredential, "get"},
	{"security", printsCredential, "find-generic-password|find-internet-password +-w|-g; dump-keychain; export"},
	{"secret-tool", printsCredential, "lookup|search"},
	{"vault bao", printsCredential, "kv get; read !sys/*; print token"},
	{"op", printsCredential, "read !-o|--out-file; item get +--reveal; document get !-o|--out-file"},
	{"bw", printsCredential, "get password|item|totp|notes; export +--raw; list items"},
	{"pass gopass", printsCredential, "show !-c|--clip"},
	{"doppler", printsCredential, "secrets !set|delete|upload|download|--only-names|--output; secrets download +--no-file"},
	{"infisical", printsCredential, "secrets !set|delete|folders|generate-example-env; export !--output-file"},
	{"convex", printsCredential, "env list !--names-only"},
	{"eas", printsCredential, "env:list +--include-sensitive"},
	{"convex", printsVariable, "env get"},
	{"heroku", printsCredential, "auth:token|*pg:credentials:url|redis:credentials|authorizations:create|authorizations:info|git:credentials"},
	{"heroku", printsSettings, "config"},
	{"heroku netlify ntl", printsVariable, "config:get|env:get"},
	{"netlify ntl", printsCredential, "env:list +--plain|--json"},
	{"fly flyctl", printsCredential, "auth token; tokens create"},
	{"railway", printsCredential, "variable|variables|vars|var !set|delete|rm|remove|--set|--set-from-stdin"},
	{"wrangler hf", printsCredential, "auth token"},
	{"firebase", printsCredential, "*:secrets:access|login:ci"},
	{"supabase", printsCredential, "projects api-keys"},
	{"neon neonctl", printsCredential, "connection-string|cs"},
	{"turso", printsCredential, "auth token; db|group tokens create"},
	{"npm pnpm yarn", printsCredential, "token create"},
	{"gpg gpg2", printsCredential, "+--export-secret-keys|--export-secret-key|--export-secret-subkeys"},
	{"sops", printsCredential, "decrypt; +-d|--decrypt !-i|--in-place|--output"},
	{"ansible-vault", printsCredential, "view"},
	{"rails", printsCredential, "credentials:show|credentials:fetch|encrypted:show"},
	{"rclone", printsCredential, "config show|dump|string"},
}

// unlessMetadata passes a query that selects something other than the secret.
const unlessMetadata = "!--query=*ARN|--query=*Arn|--query=*Name|--query=*name|--query=*Id|--query=id|--query=*Date|--query=attributes*"

// namesCredential reports whether a setting such as app:dbPassword holds one.
func namesCredential(name string) bool {
	name = name[strings.LastIndexAny(name, ":./")+1:]
	upper := strings.ToUpper(name)
	return !strings.HasPrefix(name, "-") && secret.VariableName(name) ||
		strings.HasSuffix(upper, "DATABASE_URL") || word.In(upper, "REDIS_URL MONGODB_URI")
}
