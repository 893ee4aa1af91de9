package powershell

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

func webRequest(c *call) value {
	// The model of curl knows which addresses and methods do harm.
	request := []string{"curl", c.text("uri")}
	if c.has("method") {
		request = append(request, "-X", strings.ToUpper(c.text("method")))
	}
	c.program(request, nil, false)
	c.p.SendAway(slices.Concat(c.input, c.value("body"), c.value("form"), c.value("uri")).String())
	if c.has("infile") {
		c.p.SendAway(c.p.Read(c.path(c.p, c.text("infile"))))
	}
	for _, form := range c.value("form") {
		for _, field := range form.fields {
			if len(field) == 1 && field[0].class == fileClass {
				c.p.SendAway(c.p.Read(field[0].text))
			}
		}
	}
	if c.has("outfile") {
		c.p.Write(c.path(c.p, c.text("outfile")), word.Download)
		return nil
	}
	return text(word.Download)
}

func sendMail(c *call) value {
	server := effect.Target{Host: c.text("smtpserver"), Name: c.text("to")}
	c.p.PerformOn(effect.SendMessage, server.WithPort(c.text("port")))
	c.p.SendAway(c.text("body"))
	for _, name := range c.value("attachments").strings() {
		c.p.SendAway(c.p.Read(c.path(c.p, name)))
	}
	return nil
}
