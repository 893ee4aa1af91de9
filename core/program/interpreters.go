package program

var interpreters = []model{
	{"python pypy node ruby perl", "-c= -e|--eval= -E= -p|--print= -m=", leading, func(c command) {
		if c.Has("-c -e -E -p") {
			c.Do("interpreter.one-liner-paranoid")
		}
		printUnknown(c.Invocation)
	}},
}
