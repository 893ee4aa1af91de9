package script

import (
	"cmp"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func isAddress(name string) bool {
	return strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://")
}

// request sends its arguments, but for those that only prove who is asking.
func request(c *call) value {
	var sent strings.Builder
	var gather func(args *list, depth int)
	gather = func(args *list, depth int) {
		for i, v := range args.items {
			switch {
			case word.In(args.key(i), "headers auth cert key ca verify context agent"):
			case v.kind == listKind && depth < 2:
				gather(v.list, depth+1)
			case v.kind == fileKind:
				sent.WriteString(c.p.HoleFor(v.text))
			case v.kind == environmentKind:
				c.step().ShowAgent(v.word())
			default:
				sent.WriteString(word.Holes(v.word()))
			}
		}
	}
	gather(c.args, 0)
	given, _ := c.option("method")
	method, address := strings.ToUpper(cmp.Or(given.text, c.name)), c.arg(0, "url").word()
	if method == "DELETE" || word.In(method, "POST PUT PATCH") && isAddress(address) {
		// The model of curl knows at which addresses that does harm.
		c.onService(&client{}, func(p trace.Process) { p.Run("curl", "-X", method, address) })
	}
	if method := c.writingMethod(); method != "" && isAddress(c.address()) {
		c.onService(&client{}, func(p trace.Process) { p.Run("curl", "-X", method, c.address()) })
	}
	c.step().SendAway(sent.String())
	response := value{kind: connectionKind, text: word.Download}
	c.callBack("then", c.args, response)
	return response
}

func download(c *call) value {
	if len(c.given) > 1 {
		c.step().Write(c.path(1), word.Download)
	}
	return value{}
}

// writingMethod is the method of a request that may change something, or "".
func (c *call) writingMethod() string {
	given, _ := c.option("method")
	for _, method := range []string{strings.ToUpper(c.name), strings.ToUpper(given.text)} {
		if word.In(method, "POST PUT PATCH") {
			return method
		}
	}
	return ""
}

// address is where a request goes, without the values that it was put together from.
func (c *call) address() string { return word.Fill(c.arg(0, "url").word(), word.Name) }
