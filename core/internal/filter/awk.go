package filter

import (
	"maps"
	"strconv"
	"strings"
)

// Awk is awk with a program that has no loop, array, function of its own or redirection.
type Awk struct {
	Program string
	// Variables are those that the command line sets, FS among them.
	Variables map[string]string
}

// awkRun reads a program into closures, and holds the state that they work on.
// Every value is a text. A number is its digits, and so has no marks.
type awkRun struct {
	source
	guesses   *Guesses
	out       Builder
	variables map[string]Text

	line   Text
	fields []Text
	unseen bool
	// stop is "next" or "exit" once the program has said so.
	stop string
}

type awkRule struct {
	when   string // "BEGIN", "END" or ""
	action func()
}

// Run is awk as a [Filter].
func (a Awk) Run(inputs []Text, guesses *Guesses) Text {
	r := &awkRun{source: newSource(a.Program, " \t"), guesses: guesses, variables: map[string]Text{"OFS": plain(" ")}}
	for name, value := range maps.All(a.Variables) {
		r.variables[name] = plain(value)
	}
	rules := r.rules()
	runAll := func(when string) {
		for _, rule := range rules {
			if rule.when == when && r.stop == "" {
				rule.action()
			}
		}
	}
	runAll("BEGIN")
	if _, splitsOtherwise := r.variables["RS"]; splitsOtherwise {
		giveUp()
	}
	for i, line := range lines(inputs...) {
		if r.stop == "exit" {
			break
		}
		r.stop, r.unseen = "", line.isUnseen()
		r.variables["NR"] = numeral(i + 1)
		r.setLine(line)
		runAll("")
	}
	r.stop = ""
	runAll("END")
	return r.out.Text()
}

func numeral(n int) Text { return plain(strconv.Itoa(n)) }

func (r *awkRun) setLine(line Text) {
	r.line, r.fields = line, nil
	switch separator := r.variables["FS"].bytes; {
	case separator == "" || separator == " ":
		for _, at := range r.pattern(`[^ \t]+`).FindAllStringIndex(line.bytes, -1) {
			r.fields = append(r.fields, line.slice(at[0], at[1]))
		}
	case line.Len() == 0:
	case len(separator) == 1:
		r.fields = line.split(separator)
	default:
		from := 0
		for _, at := range r.pattern(separator).FindAllStringIndex(line.bytes, -1) {
			r.fields = append(r.fields, line.slice(from, at[0]))
			from = at[1]
		}
		r.fields = append(r.fields, line.slice(from, line.Len()))
	}
	r.variables["NF"] = numeral(len(r.fields))
}

func (r *awkRun) pattern(expression string) *pattern {
	return r.guesses.compiled(translate(expression, Extended), false, true)
}

func (r *awkRun) field(index int) Text {
	switch {
	case index <= 0, index > len(r.fields) && r.unseen: // The real line may have more fields.
		return r.line
	case index > len(r.fields):
		return Text{}
	}
	return r.fields[index-1]
}

func (r *awkRun) setField(index int, value Text) {
	const maxFields = 1000
	if index <= 0 {
		r.setLine(value)
		return
	}
	if index > maxFields {
		giveUp()
	}
	for len(r.fields) < index {
		r.fields = append(r.fields, Text{})
	}
	r.fields[index-1] = value
	r.line = join(r.fields, r.variables["OFS"].bytes)
}

func (r *awkRun) rules() []awkRule {
	var rules []awkRule
	for r.run(" \t\n;"); r.rest != ""; r.run(" \t\n;") {
		when := r.acceptAny("BEGIN END")
		condition, action := constant("1"), func() { r.out.line(r.line) }
		if r.peek() != '{' {
			condition = r.expression()
		}
		if r.peek() == '{' {
			action = r.statement()
		}
		rules = append(rules, awkRule{when, r.branch(condition, action, func() {})})
	}
	return rules
}

func (r *awkRun) branch(condition awkValue, then, otherwise func()) func() {
	return func() {
		if isTrue(condition.get()) {
			then()
		} else {
			otherwise()
		}
	}
}

func (r *awkRun) statement() func() {
	r.run(" \t\n")
	switch keyword := r.acceptAny("{ if printf print next exit"); keyword {
	case "{":
		return r.block()
	case "if":
		r.expect("(")
		condition := r.expression()
		r.expect(")")
		then, otherwise := r.statement(), func() {}
		r.run(" \t\n;")
		if r.accept("else") {
			otherwise = r.statement()
		}
		return r.branch(condition, then, otherwise)
	case "print", "printf":
		return r.print(keyword == "printf")
	case "next", "exit":
		return func() { r.stop = keyword }
	}
	value := r.expression()
	return func() { value.get() }
}

func (r *awkRun) block() func() {
	var statements []func()
	for r.run(" \t\n;"); !r.accept("}"); r.run(" \t\n;") {
		statements = append(statements, r.statement())
	}
	return func() {
		for _, statement := range statements {
			if r.stop == "" {
				statement()
			}
		}
	}
}

func (r *awkRun) print(formats bool) func() {
	var items []awkValue
	for strings.IndexByte("\x00\n;}", r.peek()) < 0 {
		// A comparison needs brackets here, where ">" is a redirection.
		items = append(items, r.concatenation())
		if !r.accept(",") && strings.IndexByte("\x00\n;}", r.peek()) < 0 {
			giveUp()
		}
	}
	return func() {
		values := valuesOf(items)
		switch {
		case len(values) == 0:
			r.out.line(r.line)
		case formats:
			r.out.Add(formatted(values[0], values[1:]))
		default:
			r.out.line(join(values, r.variables["OFS"].bytes))
		}
	}
}

// formatted is what printf makes, but for padding.
func formatted(format Text, values []Text) Text {
	var out Builder
	for i, part := range format.split("%") {
		length := part.Len() - len(strings.TrimLeft(part.bytes, "-+0123456789."))
		if i == 0 || length == part.Len() || len(values) == 0 {
			out.Add(part)
			continue
		}
		value := values[0]
		if _, precision, limited := strings.Cut(part.bytes[:length], "."); limited {
			value = value.slice(0, min(value.Len(), max(0, number(precision, 0))))
		}
		out.Add(value, part.slice(length+1, part.Len()))
		values = values[1:]
	}
	return out.Text()
}
