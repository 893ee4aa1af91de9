package script

import (
	"slices"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func isAddress(name string) bool {
	return strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://")
}

// request sends its arguments, but for those that only prove who is asking.
func request(c *call) value {
	sent := c.sentIn(c.args, 0)
	method, address := c.requestMethod(), c.requestAddress()
	if method == "DELETE" || word.In(method, "POST PUT PATCH") && isAddress(address) {
		// The model of curl knows at which addresses that does harm.
		c.onService(&client{}, func(p trace.Process) { p.Run("curl", "-X", method, address) })
	}
	c.step().SendAway(sent)
	response := value{kind: connectionKind, text: word.Download}
	c.callBack("then", c.args, response)
	return response
}

// requestMethod is the function's own name, or else the method that an argument gives.
func (c *call) requestMethod() string {
	option, _ := c.option("method")
	for _, method := range []string{c.name, option.text, c.arg(0).text, c.arg(1).text} {
		if method = strings.ToUpper(method); word.In(method, "GET POST PUT PATCH DELETE") {
			return method
		}
	}
	return ""
}

// requestAddress is where a request goes, without the values that it was put together
// from. A session or a method may come before it.
func (c *call) requestAddress() string {
	address := c.arg(0, "url")
	if at := slices.IndexFunc(c.given, func(v value) bool { return isAddress(v.text) }); at >= 0 {
		address = c.given[at]
	}
	return word.Fill(address.word(), word.Name)
}

// sentIn is the holes of a request's arguments, and of the tables in them.
func (c *call) sentIn(args *list, depth int) string {
	var sent strings.Builder
	for i, v := range args.items {
		switch {
		case word.In(args.key(i), "headers auth cert key ca verify context agent"):
		case v.kind == listKind && depth < 2:
			sent.WriteString(c.sentIn(v.list, depth+1))
		case v.kind == fileKind:
			sent.WriteString(c.p.HoleFor(v.text))
		case v.kind == environmentKind:
			c.step().ShowAgent(v.word())
		default:
			sent.WriteString(word.Holes(v.word()))
		}
	}
	return sent.String()
}

func download(c *call) value {
	if len(c.given) > 1 {
		c.step().Write(c.path(1), word.Download)
	}
	return value{}
}
