package script

import "safety-net/core/internal/trace"

// evaluate is eval and its kind. The code runs in the current scope.
func evaluate(c *call) (result value) {
	code := c.word(0)
	if c.name == "Function" && len(c.given) > 0 {
		code = c.word(len(c.given) - 1)
	}
	if c.arg(0).kind == functionKind {
		return c.invoke(c.arg(0).fn, nil)
	}
	if file, ok := c.p.SourceOf(code); ok {
		c.given = []value{text(file)}
		return runFile(c)
	}
	code = c.p.FillIn(code)
	if !c.step().CheckCode(code) {
		c.noteComputed(code)
		return value{}
	}
	c.p.Spend(len(code) / 16)
	c.p.Nested(func() {
		source := c.source
		result = c.block(c.read(code))
		c.source = source
	})
	return result
}

// runFile traces another file as a program of its own.
func runFile(c *call) value {
	c.step().TraceFile(c.path(0), func(p trace.Process, code string) {
		script := c.program
		script.Code, script.File, script.PrintsResult = code, c.path(0), false
		Run(p, script)
	})
	return value{}
}
