// Package redacttest makes credentials that open nothing, for tests and benchmarks.
// They are made when they are needed, so that the repository holds nothing that a
// scanner of secrets would stop at.
package redacttest

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Kind is one kind of credential.
type Kind struct {
	// Variable is the name that its provider's manual keeps it under.
	Variable string
	// Format spells it. In braces stand an alphabet's letter and a length.
	Format string
	// Marked is set when it can be told without a name beside it.
	Marked bool
}

// Kinds are fifty kinds that are common in projects, after their providers' formats.
var Kinds = []Kind{
	{"AWS_ACCESS_KEY_ID", "AKIA{B16}", true},
	{"AWS_SECRET_ACCESS_KEY", "{b40}", false},
	{"GITHUB_TOKEN", "ghp_{a36}", true},
	{"GH_TOKEN", "github_pat_11{a20}_{a59}", true},
	{"GITHUB_OAUTH_TOKEN", "gho_{a36}", true},
	{"GITHUB_APP_TOKEN", "ghs_{a36}", true},
	{"GITLAB_TOKEN", "glpat-{u20}", true},
	{"OPENAI_API_KEY", "sk-proj-{u74}T3BlbkFJ{u74}", true},
	{"ANTHROPIC_API_KEY", "sk-ant-api03-{u93}AA", true},
	{"GOOGLE_API_KEY", "AIzaSy{u33}", true},
	{"GOOGLE_CLIENT_SECRET", "GOCSPX-{u28}", true},
	{"GOOGLE_ACCESS_TOKEN", "ya29.a0{u160}", true},
	{"AZURE_CLIENT_SECRET", "{a3}8Q~{u34}", true},
	{"AZURE_STORAGE_ACCOUNT_KEY", "{b86}==", false},
	{"SLACK_BOT_TOKEN", "xoxb-{d12}-{d13}-{a24}", true},
	{"SLACK_USER_TOKEN", "xoxp-{d12}-{d12}-{d13}-{h32}", true},
	{"SLACK_WEBHOOK_URL", "https://hooks.slack.com/services/T{B8}/B{B10}/{a24}", true},
	{"STRIPE_SECRET_KEY", "sk_live_51{a97}", true},
	{"STRIPE_WEBHOOK_SECRET", "whsec_{a32}", true},
	{"TWILIO_AUTH_TOKEN", "{h32}", false},
	{"SENDGRID_API_KEY", "SG.{u22}.{u43}", true},
	{"MAILGUN_API_KEY", "key-{h32}", false},
	{"MAILCHIMP_API_KEY", "{h32}-us{d2}", false},
	{"NPM_TOKEN", "npm_{a36}", true},
	{"PYPI_TOKEN", "pypi-AgEIcHlwaS5vcmc{u150}", true},
	{"DOCKER_TOKEN", "dckr_pat_{u27}", true},
	{"HF_TOKEN", "hf_{l34}", true},
	{"DIGITALOCEAN_TOKEN", "dop_v1_{h64}", true},
	{"HEROKU_API_KEY", "{h8}-{h4}-{h4}-{h4}-{h12}", false},
	{"CLOUDFLARE_API_TOKEN", "{u40}", false},
	{"DATADOG_API_KEY", "{h32}", false},
	{"SENTRY_AUTH_TOKEN", "sntryu_{h64}", true},
	{"NEW_RELIC_API_KEY", "NRAK-{B27}", true},
	{"GRAFANA_TOKEN", "glsa_{a32}_{h8}", true},
	{"SHOPIFY_ACCESS_TOKEN", "shpat_{h32}", true},
	{"TELEGRAM_BOT_TOKEN", "{d10}:AA{u33}", true},
	{"DISCORD_TOKEN", "MT{a24}.G{u5}.{u38}", false},
	{"ATLASSIAN_API_TOKEN", "ATATT3xFfGF0{u171}={B8}", true},
	{"LINEAR_API_KEY", "lin_api_{a40}", true},
	{"NOTION_TOKEN", "ntn_{d11}{a35}", true},
	{"POSTMAN_API_KEY", "PMAK-{h24}-{h34}", true},
	{"DATABRICKS_TOKEN", "dapi{h32}", true},
	{"VAULT_TOKEN", "hvs.CAES{u91}", true},
	{"DOPPLER_TOKEN", "dp.pt.{a43}", true},
	{"SUPABASE_ACCESS_TOKEN", "sbp_{h40}", true},
	{"SOPS_AGE_KEY", "AGE-SECRET-KEY-1{E58}", true},
	{"ACCESS_TOKEN", "{j0}.{j24}.{u43}", true},
	{"PRIVATE_KEY", "-----BEGIN " + "PRIVATE KEY-----\nMII{b61}\n{b64}\n{b64}\n{b22}==\n-----END PRIVATE KEY-----", true},
	{"DATABASE_URL", "postgres://app:{a20}@db.internal:5432/shop", true},
	{"DB_PASSWORD", "{a8}{d2}{a6}", false},
}

// Make returns a new credential of the kind, and the longest random part of it.
func (k Kind) Make(random *rand.Rand) (credential, core string) {
	for part := range strings.SplitSeq(k.Format, "}") {
		literal, field, isField := strings.Cut(part, "{")
		credential += literal
		if !isField {
			continue
		}
		length, _ := strconv.Atoi(field[1:]) // The formats above are well formed.
		made := Random(random, field[0], length)
		credential += made
		if len(made) > len(core) {
			core = made
		}
	}
	return credential, core
}

// Random is text of a length in the alphabet with the given letter: a for letters and
// digits, l for letters, d for digits, h for hex, b for base64, u for its form in
// addresses, B for base32, E for Bech32, and j for a part of a JSON web token.
func Random(random *rand.Rand, alphabet byte, length int) string {
	const capitals, digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	if alphabet == 'j' {
		part := fmt.Sprintf(`{"alg":"HS256","sub":%q}`, Random(random, 'a', length))
		return base64.RawURLEncoding.EncodeToString([]byte(part))
	}
	letters := capitals + strings.ToLower(capitals)
	choices := map[byte]string{
		'a': letters + digits, 'l': letters, 'd': digits, 'h': digits + "abcdef", 'b': letters + digits + "+/",
		'u': letters + digits + "_-", 'B': capitals + "234567", 'E': "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L",
	}[alphabet]
	made := make([]byte, length)
	for i := range made {
		made[i] = choices[random.IntN(len(choices))]
	}
	return string(made)
}

// Outputs are what programs print around a credential. NAME and name stand for its
// variable in two styles, and VALUE for itself. The last two give no name.
var Outputs = []string{
	"HOME=/home/me\nNAME=VALUE\nLANG=C.UTF-8\n",
	"[Service]\nEnvironment=\"NAME=VALUE\"\nExecStart=/usr/bin/web\n",
	"{\n  \"port\": 8080,\n  \"name\": \"VALUE\"\n}\n",
	"web:\n  replicas: 2\n  name: VALUE\n",
	"settings.py:14:NAME = 'VALUE'\nsettings.py:15:DEBUG = False\n",
	"    env:\n    - name: NAME\n      value: VALUE\n",
	"app  812  0.1  0.4 ?  Ssl  09:14  0:02 env NAME=VALUE node server.js\n",
	"> GET /v1/me HTTP/2\n> Authorization: Bearer VALUE\n> Accept: */*\n",
	"2027-01-02T09:14:07Z ERROR request was refused for VALUE after 3 tries\n",
	"\x1b[32minfo\x1b[0m using \x1b[1mVALUE\x1b[0m\n",
}

// Printed puts a credential into the output with an index. It reports false where
// nothing could tell the credential from an id.
func (k Kind) Printed(index int, credential string) (string, bool) {
	filler := strings.NewReplacer("NAME", k.Variable, `"name"`, `"`+strings.ToLower(k.Variable)+`"`,
		"  name:", "  "+strings.ToLower(k.Variable)+":", "VALUE", credential)
	return filler.Replace(Outputs[index]), k.Marked || index < len(Outputs)-2
}
