package filter

import (
	"strings"

	"safety-net/core/support/word"
)

// Sed is sed with a script of the commands s, p, d, q and =, in blocks or not.
type Sed struct {
	Script string
	Syntax Syntax
	Quiet  bool
}

// PerlSubstitution is `perl -p` with code that only substitutes, as sed would.
func PerlSubstitution(code string) Sed {
	if !strings.HasPrefix(code, "s") || strings.ContainsAny(code, ";\n") || strings.Contains(code, `\K`) {
		code = word.Given
	}
	return Sed{Script: code, Syntax: Perl}
}

// sedCommand is one command of a script, with the lines that it is for.
type sedCommand struct {
	first, last *address
	negated     bool
	inRange     bool

	letter byte
	block  []*sedCommand

	// The parts of an s command.
	pattern         *pattern
	template, flags string
}

// address is a pattern, or else a line's number, where -1 is the last line.
type address struct {
	pattern *pattern
	line    int
}

type sedParser struct {
	source
	syntax  Syntax
	guesses *Guesses
}

func (p *sedParser) commands() []*sedCommand {
	var all []*sedCommand
	for {
		p.run(" \t\n;")
		if p.rest == "" || p.accept("}") {
			return all
		}
		all = append(all, p.command())
	}
}

func (p *sedParser) command() *sedCommand {
	c := &sedCommand{first: p.address()}
	if p.accept(",") {
		c.last = p.address()
	}
	c.negated = p.accept("!")
	p.peek()
	c.letter = p.take(1)[0]
	switch c.letter {
	case '{':
		c.block = p.commands()
	case 's':
		delimiter := p.take(1)[0]
		expression := p.until(delimiter, true)
		c.template = p.until(delimiter, false)
		if p.syntax == Perl {
			c.template = withBackslashes(c.template)
		}
		c.flags = p.run("gpiI0123456789")
		c.pattern = p.pattern(expression, strings.ContainsAny(c.flags, "iI"))
	case 'p', 'd', 'q', '=':
	default:
		giveUp()
	}
	return c
}

func (p *sedParser) address() *address {
	switch next := p.peek(); {
	case p.accept("$"):
		return &address{line: -1}
	case p.accept("/"):
		expression := p.until('/', true)
		return &address{pattern: p.pattern(expression, p.run("I") != "")}
	case next >= '1' && next <= '9':
		return &address{line: number(p.run("0123456789"), 0)}
	}
	return nil
}

func (p *sedParser) pattern(expression string, ignoreCase bool) *pattern {
	if expression == "" || isWidened(expression) {
		giveUp() // An empty one repeats the last that was used.
	}
	if p.syntax == Perl && strings.Contains(expression, "(?") {
		giveUp()
	}
	return p.guesses.compiled(translate(expression, p.syntax), ignoreCase, p.syntax != Perl)
}

// sedRun is the state of sed at one line.
type sedRun struct {
	out            Builder
	guesses        *Guesses
	line           Text
	number, last   int
	unseen         bool
	deleted, quits bool
}

// Run is sed as a [Filter].
func (s Sed) Run(inputs []Text, guesses *Guesses) Text {
	parser := sedParser{newSource(s.Script, " \t"), s.Syntax, guesses}
	script, all := parser.commands(), lines(inputs...)
	r := sedRun{guesses: guesses, last: len(all)}
	for i := 0; i < len(all) && !r.quits; i++ {
		r.line, r.number, r.unseen, r.deleted = all[i], i+1, all[i].isUnseen(), false
		r.run(script)
		if !s.Quiet && !r.deleted {
			r.out.line(r.line)
		}
	}
	return r.out.Text()
}

func (r *sedRun) run(commands []*sedCommand) {
	for _, c := range commands {
		if r.deleted || r.quits {
			return
		}
		if r.applies(c) == c.negated {
			continue
		}
		switch c.letter {
		case '{':
			r.run(c.block)
		case 's':
			r.substitute(c)
		case 'p':
			r.out.line(r.line)
		case 'd':
			r.deleted = true
		case 'q':
			r.quits = true
		}
	}
}

func (r *sedRun) substitute(c *sedCommand) {
	nth := number(strings.Trim(c.flags, "gpiI"), 1)
	result, changed := c.pattern.replace(r.line, c.template, nth, strings.Contains(c.flags, "g"))
	r.line = result
	if strings.Contains(c.flags, "p") && (changed || c.pattern.mayMatchUnseen(r.line, r.guesses)) {
		r.out.line(r.line)
	}
}

func (r *sedRun) applies(c *sedCommand) bool {
	switch {
	case c.first == nil:
		return true
	case c.last == nil:
		return r.isAt(c.first)
	case r.unseen:
		return r.guesses.guess(*c.last)
	case c.inRange:
		c.inRange = !r.isAt(c.last)
		return true
	case r.isAt(c.first):
		c.inRange = c.last.line <= 0 || c.last.line > r.number
		return true
	}
	return false
}

func (r *sedRun) isAt(a *address) bool {
	switch {
	case a.pattern != nil:
		return a.pattern.selects(r.line, r.guesses)
	case r.unseen:
		return r.guesses.guess(*a)
	}
	return r.number == a.line || a.line < 0 && r.number == r.last
}
