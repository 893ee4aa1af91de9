package script

import (
	"cmp"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// Most calls are to functions that the library does not list. Such a call has no effect
// of its own, and its result is unknown. This file is what is assumed of it all the same.

// unknownCall uses its arguments without passing them on, as a client uses a token.
func unknownCall(c *call) value {
	c.mayChangeLists()
	if word.In(c.name, writingMethods) {
		c.change(c.client)
	}
	result := value{client: cmp.Or(c.client, c.clientOfUnknownCall())}
	c.callBack(c.name, c.args, result)
	// read, read_csv or readConfig, but not reader or readlink.
	if rest, ok := strings.CutPrefix(c.name, "read"); ok && ascii.At(rest, 0) < 'a' && !strings.Contains(rest, "Dir") {
		for _, arg := range c.given {
			if arg.kind == textKind && arg.known() && !strings.ContainsAny(arg.text, "\n:") {
				return c.derived(text(c.step().Read(arg.text)))
			}
		}
	}
	return result
}

// unknownMethod returns a value that is as secret as its receiver.
func unknownMethod(c *call) value {
	c.mayChangeLists()
	receiver := c.arg(0)
	if receiver.kind == unknownKind && receiver.text == "" {
		return unknownCall(c)
	}
	c.callBack(c.name, c.args, c.derived(receiver).carrying(c.client))
	if receiver.kind == connectionKind {
		return receiver
	}
	if receiver.kind == fileKind {
		return value{}
	}
	return c.derived(receiver)
}

// mayChangeLists notes that the lists among the arguments may gain or lose items unseen.
func (c *call) mayChangeLists() {
	for _, arg := range c.given {
		if arg.kind == listKind {
			arg.list.exact = false
		}
	}
}
