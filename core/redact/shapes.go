package redact

import (
	"path"
	"strings"

	"safety-net/core/internal/ascii"
)

// What the body of a credential may hold besides letters and digits.
const (
	plain    = ""
	urlSafe  = "_-"
	dotted   = "_-."
	base64ed = "_-+/="
	slashed  = "_-/@"
)

// shapes are the credentials that their providers mark with a prefix. The least
// length is that of the body after it. There is no greatest, since providers
// lengthen their keys without notice. Where one prefix starts another, the longer
// comes first.
var shapes = [...]struct {
	name, prefixes string
	least          int
	signs          string
}{
	{"1Password-token", "ops_eyJ", 60, base64ed},
	{"Adobe-client-secret", "p8e-", 32, urlSafe},
	{"age-key", "AGE-SECRET-KEY-1 AGE-SECRET-KEY-PQ-1", 30, plain},
	{"Alibaba-access-key", "LTAI", 16, plain},
	{"Anthropic-key", "sk-ant-", 24, urlSafe},
	{"Artifactory-token", "AKCp cmVmdGtu", 50, plain},
	{"Atlassian-token", "ATATT3 ATCTT3 ATBB", 28, base64ed},
	{"AWS-access-key", "AKIA ASIA ABIA ACCA", 16, plain},
	{"AWS-Bedrock-key", "ABSK bedrock-api-key-", 60, base64ed},
	{"AWS-session-token", "IQoJb3JpZ2lu FwoGZXIvYXdz", 60, base64ed},
	{"Brevo-key", "xkeysib- xsmtpsib-", 32, urlSafe},
	{"Buildkite-token", "bkua_ bkct_", 32, dotted},
	{"CircleCI-token", "CCIPAT_ CCIPRJ_", 32, urlSafe},
	{"Clojars-token", "CLOJARS_", 60, plain},
	{"Contentful-token", "CFPAT-", 32, urlSafe},
	{"Databricks-token", "dapi", 32, plain},
	{"DigitalOcean-token", "dop_v1_ doo_v1_ dor_v1_", 32, plain},
	{"Discord-webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", 32, slashed},
	{"Docker-token", "dckr_pat_ dckr_oat_", 24, urlSafe},
	{"Doppler-token", "dp.pt. dp.st. dp.sa. dp.ct.", 32, dotted},
	{"Dynatrace-token", "dt0c01. dt0s01. dt0s02.", 32, dotted},
	{"Figma-token", "figd_", 32, urlSafe},
	{"Fly-token", "fo1_ fm1r_ fm1a_ fm2_", 32, base64ed},
	{"GitHub-token", "ghp_ gho_ ghu_ ghs_ ghr_", 30, plain},
	{"GitHub-token", "github_pat_", 30, urlSafe},
	{"GitLab-token", "glpat- gldt- glrt- glptt- glcbt- gloas- glft- glimt- glagent- glsoat- glffct-", 20, dotted},
	{"Google-API-key", "AIza", 35, urlSafe},
	{"Google-client-secret", "GOCSPX-", 24, urlSafe},
	{"Google-token", "ya29. 1//0", 32, dotted},
	{"Grafana-token", "glsa_ glc_ eyJrIjoi", 32, base64ed},
	{"Groq-key", "gsk_", 32, plain},
	{"Heroku-token", "HRKU-", 32, urlSafe},
	{"HubSpot-token", "pat-na1- pat-eu1-", 32, urlSafe},
	{"Hugging-Face-token", "hf_ api_org_", 30, plain},
	{"JWT", "eyJ", 36, dotted},
	{"LangSmith-key", "lsv2_pt_ lsv2_sk_", 32, urlSafe},
	{"Linear-key", "lin_api_ lin_oauth_", 32, plain},
	{"Mapbox-token", "sk.eyJ", 32, dotted},
	{"Netlify-token", "nfp_ nfc_ nfo_", 32, plain},
	{"New-Relic-key", "NRAK- NRII-", 27, urlSafe},
	{"Notion-token", "ntn_", 32, plain},
	{"npm-token", "npm_", 32, plain},
	{"OpenAI-key", "sk-proj- sk-svcacct- sk-admin-", 24, urlSafe},
	{"OpenRouter-key", "sk-or-", 24, urlSafe},
	{"Perplexity-key", "pplx-", 32, plain},
	{"Pinecone-key", "pcsk_", 32, urlSafe},
	{"PlanetScale-token", "pscale_tkn_ pscale_pw_ pscale_oauth_", 32, dotted},
	{"PostHog-key", "phx_", 32, plain},
	{"Postman-key", "PMAK-", 32, urlSafe},
	{"Pulumi-token", "pul-", 36, plain},
	{"PyPI-token", "pypi-", 32, urlSafe},
	{"Render-key", "rnd_", 24, plain},
	{"Replicate-token", "r8_", 32, plain},
	{"RubyGems-key", "rubygems_", 32, plain},
	{"SendGrid-key", "SG.", 36, dotted},
	{"Sentry-token", "sntrys_ sntryu_", 32, base64ed},
	{"Shopify-token", "shpat_ shpca_ shppa_ shpss_", 32, plain},
	{"Slack-token", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", 20, urlSafe},
	{"Slack-webhook", "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", 24, slashed},
	{"Sonar-token", "squ_ sqp_ sqa_", 36, plain},
	{"Sourcegraph-token", "sgp_", 36, urlSafe},
	{"Square-token", "sq0atp- sq0csp-", 22, urlSafe},
	{"Stripe-key", "sk_live_ rk_live_ sk_test_ rk_test_", 20, plain},
	{"Supabase-key", "sbp_ sb_secret_", 28, urlSafe},
	{"Tailscale-key", "tskey-", 28, urlSafe},
	{"Tavily-key", "tvly-", 28, urlSafe},
	{"Teams-webhook", "webhook.office.com/webhookb2/", 32, slashed},
	{"Terraform-token", "atlasv1.", 32, base64ed},
	{"Vault-token", "hvs. hvb. hvr.", 24, urlSafe},
	{"webhook-secret", "whsec_", 24, base64ed},
	{"xAI-key", "xai-", 32, plain},
	{"API-key", "sk- sk_ bastn_ tgp_v1_ flp_ wfr_ fw_ fwp_ tp- psk-", 24, urlSafe},
}

const (
	keyArmour = "-----BEGIN"
	// telegramMark stands between a bot's number and the rest of its token.
	telegramMark = ":AA"
	// azureMark follows the first three characters of a client secret.
	azureMark = "8Q~"
	// leastPossible is enough of a body to hide in a command, where a key may be cut short.
	leastPossible = 16
)

// shape looks for a marked credential that starts at the offset.
func (s *scanner) shape(at int) {
	rest := s.text[at:]
	switch {
	case strings.HasPrefix(rest, keyArmour):
		s.privateKey(at)
	case strings.HasPrefix(rest, telegramMark):
		s.telegramToken(at)
	case strings.HasPrefix(rest, azureMark):
		s.azureSecret(at)
	case startsWord(s.text, at) && runLength(s.ahead(at, leastPossible), "_-./+=") == leastPossible:
		for i := range shapes {
			prefix := prefixAmong(rest, shapes[i].prefixes)
			if prefix != "" && s.body(i, at, prefix) {
				return
			}
		}
	}
}

func prefixAmong(text, prefixes string) string {
	for prefixes != "" {
		at := strings.IndexByte(prefixes, text[0])
		if at < 0 {
			break
		}
		prefix, rest, _ := strings.Cut(prefixes[at:], " ")
		if (at == 0 || prefixes[at-1] == ' ') && strings.HasPrefix(text, prefix) {
			return prefix
		}
		prefixes = rest
	}
	return ""
}

// body records a credential of a kind, if what follows its prefix fits.
func (s *scanner) body(index, at int, prefix string) bool {
	kind, from := shapes[index], at+len(prefix)
	body := strings.TrimRight(s.text[from:from+runLength(s.text[from:], kind.signs)], ".")
	least := kind.least
	if s.reach == Possible && !isAlphanumeric(prefix[len(prefix)-1]) {
		least = leastPossible
	}
	if len(body) < least {
		return false
	}
	s.shapeRead = from + len(body)
	key := body
	if kind.signs == slashed { // The ids before a webhook's key may look like anything.
		key = path.Base(body)
	}
	switch {
	case kind.name == "JWT" && strings.Count(body, ".") < 2,
		kind.name == "AWS-access-key" && len(body) != least,
		s.reach == Likely && (isPlaceholder(key) || isMadeOfWords(body) && (kind.signs != plain || len(prefix) < 4)):
		return false
	case kind.signs == slashed:
		at = from // The address is worth seeing.
	}
	s.add(span{at, from + len(body)}, kind.name, byShape)
	return true
}

// startsWord reports whether no letter or digit comes before the offset, other than
// the end of an escape such as `\n`, "%3D" or a terminal's colour.
func startsWord(text string, at int) bool {
	before := ascii.At(text, at-1)
	if !isAlphanumeric(before) {
		return true
	}
	escape := ascii.At(text, at-2) == '\\' || ascii.At(text, at-3) == '%'
	return escape || before == 'm' && strings.Contains(text[max(0, at-16):at], "\x1b[")
}

// runLength counts the letters, digits and given signs that text starts with.
func runLength(text, signs string) int {
	n := 0
	for n < len(text) && (isAlphanumeric(text[n]) || strings.IndexByte(signs, text[n]) >= 0) {
		n++
	}
	return n
}

func (s *scanner) telegramToken(colon int) {
	const leastDigits, bodyLength = 8, 35
	from := colon
	for ascii.IsDigit(ascii.At(s.text, from-1)) {
		from--
	}
	body := s.ahead(colon+1, runLength(s.text[colon+1:], urlSafe))
	if colon-from >= leastDigits && len(body) >= bodyLength && !isPlaceholder(body) {
		s.add(span{from, colon + 1 + len(body)}, "Telegram-token", byShape)
	}
}

func (s *scanner) azureSecret(mark int) {
	const before, length = 3, 40
	from := max(0, mark-before)
	if startsWord(s.text, from) && runLength(s.ahead(from, length+1), "_-.~") == length {
		s.add(span{from, from + length}, "Azure-client-secret", byShape)
	}
}

// privateKey looks for a key in PEM's armour. Code that only names the armour has
// no line of base64 after it.
func (s *scanner) privateKey(at int) {
	const longestTitle, longestKey = 50, 16 << 10
	title, _, _ := strings.Cut(s.ahead(at+len(keyArmour), longestTitle), "-----")
	if !strings.Contains(title, "PRIVATE KEY") {
		return
	}
	text := s.ahead(at, longestKey)
	end := keyLinesEnd(text)
	if end == 0 && s.reach == Likely {
		return
	}
	const longestGap = 200
	closing := strings.Index(text[end:min(len(text), end+longestGap)], "-----END")
	switch {
	case closing >= 0:
		end += closing + len("-----END")
		title, _, _ = strings.Cut(s.ahead(at+end, longestTitle), "-----")
		end = min(len(text), end+len(title)+len("-----"))
	case end == 0:
		end = min(len(text), longestGap)
	}
	s.shapeRead = at + end
	s.add(span{at, at + end}, "private-key", byShape)
}

// keyLinesEnd is where the lines of base64 near the start of text end, or 0. Line
// numbers, quotes and headers may stand between them.
func keyLinesEnd(text string) (end int) {
	const shortestLine, longestGap = 32, 200
	for at := 0; at < len(text) && at-end < longestGap && !strings.HasPrefix(text[at:], "-----END"); at++ {
		length := runLength(text[at:], "+/=")
		if length >= shortestLine && (end > 0 || !isMadeOfWords(text[at:at+length])) {
			end = at + length
		}
		at += max(0, length-1)
	}
	return end
}
