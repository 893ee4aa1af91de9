package script

import "safety-net/core/support/word"

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	stringToken
	patternToken // a regular expression
	operatorToken
	separatorToken // ends a statement

	// The rest are groups, whose contents follow them.
	parens
	brackets
	braces
	suite     // a block that is marked by indentation, or by "end"
	template  // a string with expressions in it
	backticks // a template that is run as a command
)

// token is a name, a literal, an operator or a group. Tokens lie in one flat list, in which a
// group is followed by its contents.
type token struct {
	text       string
	size       int32 // how many of the following tokens are inside it
	start, end int32
	kind       tokenKind
	spaced     bool // White space comes before it.
}

// span is where in the source a call is written.
type span struct{ start, end int32 }

func (t token) to(last token) span { return span{t.start, last.end} }

// is reports whether t is one of the space-separated names or operators.
func (t token) is(list string) bool {
	return (t.kind == nameToken || t.kind == operatorToken) && word.In(t.text, list)
}

// assigns reports whether t is "=", "+=", "++" or one of their kind.
func (t token) assigns() bool {
	switch t.text {
	case "=", ":=", "+=", "-=", "*=", "/=", ".=", "|=", "||=", "&&=", "??=", "++", "--":
		return t.kind == operatorToken
	}
	return false
}

// tokens is code that has yet to be read. Stepping over a group costs nothing,
// which is what keeps looking ahead linear.
type tokens []token

func (ts tokens) peek() token {
	if len(ts) == 0 {
		return token{}
	}
	return ts[0]
}

// rest is what follows the first token or group.
func (ts tokens) rest() tokens {
	if len(ts) == 0 {
		return ts
	}
	return ts[min(len(ts), 1+int(ts[0].size)):]
}

// next takes a token, and its contents if it is a group.
func (ts *tokens) next() (token, tokens) {
	first, rest := ts.peek(), ts.rest()
	inside := (*ts)[min(1, len(*ts)) : len(*ts)-len(rest)]
	*ts = rest
	return first, inside
}

func (ts *tokens) accept(list string) bool {
	found := ts.peek().is(list)
	if found {
		ts.next()
	}
	return found
}

// until takes the tokens before the first that stop accepts, outside any group.
func (ts *tokens) until(stop func(token) bool) tokens {
	all := *ts
	for len(*ts) > 0 && !stop((*ts)[0]) {
		*ts = ts.rest()
	}
	return all[:len(all)-len(*ts)]
}

// before takes the tokens up to one of list, or up to the end of the statement.
func (ts *tokens) before(list string) tokens {
	return ts.until(func(t token) bool { return t.kind == separatorToken || t.is(list) })
}

// within reports whether found accepts one of the next few tokens, and moves to it.
func (ts *tokens) within(found func(token) bool) bool {
	const longestType = 24
	ahead := *ts
	for range longestType {
		if found(ahead.peek()) {
			*ts = ahead
			return true
		}
		t, _ := ahead.next()
		if t.kind == separatorToken || t.is("const let var function") {
			break
		}
	}
	return false
}

// withoutParens is what is inside the parentheses, if one pair holds all of ts.
func (ts tokens) withoutParens() tokens {
	if ts.peek().kind == parens && len(ts.rest()) == 0 {
		return ts[1:]
	}
	return ts
}

func isBody(t token) bool { return t.kind == braces || t.kind == suite }

// startsAt reports whether two runs of tokens begin at the same place in the same code.
func (ts tokens) startsAt(other tokens) bool {
	return len(ts) > 0 && len(other) > 0 && &ts[0] == &other[0]
}
