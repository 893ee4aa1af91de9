package script

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// serviceMethods are those of the libraries that mirror no program. A row with members
// needs the method to be called on one of them, as in stripe.refunds.create.
var serviceMethods = []struct {
	library, members, methods string
	verb                      effect.Verb
}{
	{"smtp", "", "sendmail send-message send-mail", effect.SendMessage},
	{"sendgrid", "", "send send-multiple", effect.SendMessage},
	{"resend", "emails batch", "send", effect.SendMessage},
	{"twilio", "messages calls", "create", effect.SendMessage},
	{"stripe", "refunds payouts transfers charges", "create", effect.SendMoney},
	{"ccxt", "", "create-order create-market-order create-limit-order create-market-buy-order " +
		"create-market-sell-order create-limit-buy-order create-limit-sell-order withdraw", effect.SendMoney},
	{"bull", "", "obliterate drain empty", effect.DropJobs},
	{"celery", "control", "purge discard-all", effect.DropJobs},
	{"sidekiq", "", "clear", effect.DropJobs},
}

func mailServer(c *call) value {
	host, _ := c.option("host")
	port, _ := c.option("port")
	if c.family != javaScript {
		host, port = c.arg(0, "host"), c.arg(1, "port")
	}
	server := sdk("smtp")
	server.client.target = effect.Target{Host: host.word()}.WithPort(port.word())
	_, printsOnly := c.option("jsonTransport streamTransport")
	server.client.inProcess = printsOnly
	return server
}

func stripeClient(c *call) value {
	stripe := sdk("stripe")
	stripe.client.inProcess = strings.Contains(c.word(0), "_test_")
	return stripe
}

// stripePayment is for Python's library, whose key is a setting of the whole module.
func stripePayment(c *call) value {
	key := c.moduleSettings["stripe.api_key"]
	if given, isGiven := c.option("api_key"); isGiven {
		key = given.word()
	}
	return c.performThrough(&client{tool: "stripe", inProcess: strings.Contains(key, "_test_")}, effect.SendMoney)
}

// callService reports what a method of such a client does, and whether its library is one of them.
func (c *call) callService(receiver value, action string) (isListed bool) {
	for _, row := range serviceMethods {
		if row.library != receiver.client.tool {
			continue
		}
		if action == "set-sandbox-mode" {
			receiver.client.inProcess = true // An exchange's sandbox holds no real funds.
		}
		if word.In(action, row.methods) && (row.members == "" || word.In(receiver.text, row.members)) {
			c.performThrough(receiver.client, row.verb)
		}
		return true
	}
	return false
}

func (c *call) performThrough(cl *client, verb effect.Verb) value {
	operation := &effect.Operation{Tool: cl.tool, Verb: verb, Target: cl.target}
	c.onService(cl, func(p trace.Process) { p.Report(effect.Effect{Kind: effect.Operate, Operation: operation}) })
	return value{}
}
