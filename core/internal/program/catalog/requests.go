package catalog

import "safety-net/core/internal/effect"

const (
	pasteSites = "pastebin.com|paste.rs|dpaste.com|dpaste.org|hastebin.com|ix.io|sprunge.us|0x0.st|x0.at|envs.sh|" +
		"clbin.com|bpa.st|paste.c-net.org|api.paste.ee|paste.debian.net|rentry.co|transfer.sh|file.io|temp.sh|" +
		"tmpfiles.org|bashupload.com|filebin.net|uguu.se|oshi.at|pixeldrain.com|*catbox.moe|*gofile.io|api.imgur.com"
	// A company's own GitHub or GitLab is known only by the paths of its API.
	repositoryPaths = "/repos/*|/api/v3/repos/*|/user/repos|/orgs/*/repos|/gists|/api/v4/projects*|/api/v4/snippets"
)

// At these paths a DELETE takes back a remark or a mark, or frees something that the service makes again.
const (
	minorOnGitHub = "*repos/*/issues/comments/*|*repos/*/pulls/comments/*|*repos/*/issues/*/reactions/*|" +
		"*repos/*/issues/*/labels/*|*repos/*/issues/*/assignees|*repos/*/pulls/*/requested_reviewers|" +
		"*repos/*/actions/caches*"
	minorOnGitLab        = "*projects/*/merge_requests/*/notes/*|*projects/*/issues/*/notes/*"
	minorOnElasticsearch = "_search/scroll*|_pit"
)

// IsMinorResource reports whether deleting what is at an API's path would lose no work or data.
func IsMinorResource(path string) bool {
	return Requests.Read(nil).matchesAny(minorOnGitHub+"|"+minorOnGitLab+"|"+minorOnElasticsearch, path)
}

// Requests stands for an HTTP request, whichever client makes it. Its operands are the
// method, the host, the path and the body. All but the method are in lower case, and a
// field of the body reads name=value however it was encoded.
var Requests = Tool{
	Help:   none,
	DryRun: none,
	Operations: []Operation{
		{Verb: effect.UploadToPasteSite, When: Forms{"POST|PUT " + pasteSites}},
		{Verb: effect.MakePublic, When: Forms{
			"POST|PUT|PATCH * " + repositoryPaths + " *private=false*|*visibility=public*|*public=true* " +
				"!*/repos/*/*/*|*/projects/*/issues*|*/projects/*/merge_requests*",
		}},
		{Verb: effect.BypassProtection, When: Forms{
			"DELETE|PUT|PATCH * */repos/*/branches/*/protection*|*/rulesets/*|*/protected_branches/*",
			"POST * */graphql *deletebranchprotectionrule*|*deleterepositoryruleset*",
		}},
		{Verb: effect.PublishPackage, When: Forms{
			"POST upload.pypi.org", "PUT registry.npmjs.org", "POST rubygems.org /api/v1/gems",
			"POST api.github.com /repos/*/releases !*draft=true*",
		}},
		{Verb: effect.SendMessage, When: Forms{
			"POST api.sendgrid.com /v3/mail/send !*sandbox_mode*enable=true*",
			"POST api*.mailgun.net */messages !*testmode=yes*|*testmode=true*|/v3/sandbox*",
			"POST api.resend.com /emails|/emails/batch|/broadcasts/*/send !*to=delivered@resend.dev*",
			"POST api.postmarkapp.com /email*", "POST api.brevo.com /v3/smtp/email", "POST api.mailjet.com */send",
			"POST api.sparkpost.com */transmissions", "POST api.mailersend.com /v1/email",
			"POST mandrillapp.com */messages/send*", "POST *.api.mailchimp.com */actions/send",
			"POST *.googleapis.com /gmail/*/send", "POST graph.microsoft.com */sendmail|*/send|*/reply|*/forward",
			"POST api.twilio.com */messages.json|*/calls.json", "POST graph.facebook.com */messages",
			"POST api.twitter.com|api.x.com /2/tweets",
		}},
		{Verb: effect.SendMessage, Purpose: effect.Notifying, When: Forms{
			"POST slack.com /api/chat.postmessage", "POST hooks.slack.com",
			"POST discord.com /api/webhooks/*|/api/*/messages", "* api.telegram.org */send*",
		}},
		{Verb: effect.SendMoney, When: Forms{
			"POST api.stripe.com /v1/refunds|/v1/payouts|/v1/transfers|/v1/charges|*/confirm|*/capture|*/pay",
			"POST api.stripe.com /v1/payment_intents *confirm=true*",
			"POST api.paypal.com|api-m.paypal.com */payouts|*/refund|*/capture",
			"POST api.wise.com|api.transferwise.com */payments", "POST connect.squareup.com /v2/payments|/v2/refunds",
			"POST api.coinbase.com */transactions|*/orders|*/withdrawals", "POST api.binance.com */order|*/withdraw/apply",
			"POST api.kraken.com */addorder|*/withdraw", "POST api.alpaca.markets /v2/orders",
		}},
	},
}
