package filter

import (
	"cmp"
	"strconv"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// awkValue is an expression. It has set if it can be assigned to, and pattern if it is written as one.
type awkValue struct {
	get     func() Text
	set     func(Text)
	pattern *pattern
}

func computed(get func() Text) awkValue { return awkValue{get: get} }

func constant(text string) awkValue { return computed(func() Text { return plain(text) }) }

func condition(test func() bool) awkValue {
	return computed(func() Text {
		if test() {
			return numeral(1)
		}
		return numeral(0)
	})
}

func isTrue(value Text) bool { return value.bytes != "" && value.bytes != "0" }

// integer is a value as a number. One made from a credential would carry it unmarked.
func integer(value Text) int {
	for mark := range value.Runs() {
		if mark != Plain {
			giveUp()
		}
	}
	n, _ := strconv.Atoi(value.bytes) // To awk, any other text is zero.
	return n
}

func valuesOf(items []awkValue) []Text {
	var values []Text
	for _, item := range items {
		values = append(values, item.get())
	}
	return values
}

func (r *awkRun) expression() awkValue {
	left := r.logical("||", func() awkValue { return r.logical("&&", r.comparison) })
	switch {
	case r.accept("?"):
		then := r.expression()
		r.expect(":")
		otherwise := r.expression()
		return computed(func() Text {
			if isTrue(left.get()) {
				return then.get()
			}
			return otherwise.get()
		})
	case left.set != nil && r.accept("="):
		right := r.expression()
		return computed(func() Text {
			left.set(right.get())
			return left.get()
		})
	}
	return left
}

func (r *awkRun) logical(operator string, operand func() awkValue) awkValue {
	left := operand()
	if !r.accept(operator) {
		return left
	}
	right := r.logical(operator, operand)
	return condition(func() bool {
		if first := isTrue(left.get()); first == (operator == "||") {
			return first
		}
		return isTrue(right.get())
	})
}

func (r *awkRun) comparison() awkValue {
	left := r.concatenation()
	operator, place := r.acceptAny("== != <= >= < > !~ ~"), len(r.rest)
	if operator == "" {
		return left
	}
	right := r.concatenation()
	return condition(func() bool {
		a := left.get()
		if strings.HasSuffix(operator, "~") {
			return r.matches(right, a) == (operator == "~")
		}
		b := right.get()
		if r.unseen && !secret.IsPlainName(b.bytes, true) {
			return r.guesses.guess(place)
		}
		order := strings.Compare(a.bytes, b.bytes)
		x, xErr := strconv.Atoi(a.bytes)
		y, yErr := strconv.Atoi(b.bytes)
		if xErr == nil && yErr == nil {
			order = cmp.Compare(x, y)
		}
		return word.In(operator, []string{"< <= !=", "== <= >=", "> >= !="}[order+1])
	})
}

func (r *awkRun) matches(expression awkValue, subject Text) bool {
	p := r.patternOf(expression)
	if r.unseen {
		return !p.picksPlain && r.guesses.guess(p)
	}
	return p.MatchString(subject.bytes)
}

func (r *awkRun) patternOf(value awkValue) *pattern {
	if value.pattern != nil {
		return value.pattern
	}
	return r.pattern(value.get().bytes)
}

func (r *awkRun) concatenation() awkValue {
	parts := []awkValue{r.sum()}
	for next := r.peek(); strings.IndexByte(`"$(`, next) >= 0 || ascii.InName(next); next = r.peek() {
		parts = append(parts, r.sum())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return computed(func() Text { return join(valuesOf(parts), "") })
}

func (r *awkRun) sum() awkValue {
	total := r.operand()
	for sign := r.acceptAny("+ -"); sign != ""; sign = r.acceptAny("+ -") {
		left, right, factor := total, r.operand(), number(sign+"1", 0)
		total = computed(func() Text { return numeral(integer(left.get()) + factor*integer(right.get())) })
	}
	return total
}

func (r *awkRun) operand() awkValue {
	switch r.acceptAny(`" / ( ! $`) {
	case `"`:
		return constant(r.quoted())
	case "/":
		value := awkValue{pattern: r.pattern(r.until('/', true))}
		value.get = condition(func() bool { return r.matches(value, r.line) }).get
		return value
	case "(":
		inner := r.expression()
		r.expect(")")
		return inner
	case "!":
		inner := r.operand()
		return condition(func() bool { return !isTrue(inner.get()) })
	case "$":
		return r.fieldAt(r.operand())
	}
	name := r.name()
	switch {
	case name == "" || word.In(name, "getline for while do in function delete else FNR"):
		giveUp()
	case ascii.IsDigit(name[0]):
		return constant(name)
	case strings.HasPrefix(r.rest, "(") || name == "length":
		return r.call(name)
	}
	variable := awkValue{get: func() Text { return r.variables[name] }, set: func(t Text) { r.variables[name] = t }}
	if !r.accept("++") {
		return variable
	}
	return computed(func() Text {
		before := integer(variable.get())
		variable.set(numeral(before + 1))
		return numeral(before)
	})
}

func (r *awkRun) fieldAt(index awkValue) awkValue {
	return awkValue{
		get: func() Text { return r.field(integer(index.get())) },
		set: func(value Text) { r.setField(integer(index.get()), value) },
	}
}

func (r *awkRun) call(name string) awkValue {
	var args []awkValue
	for open := r.accept("("); open && !r.accept(")"); r.accept(",") {
		args = append(args, r.expression())
	}
	given := len(args)
	args = append(args, r.fieldAt(constant("0"))) // The line stands in for an argument that is left out.
	switch {
	case name == "length":
		return computed(func() Text { return numeral(args[0].get().Len()) })
	case name == "index" && given == 2:
		return computed(func() Text { return numeral(strings.Index(args[0].get().bytes, args[1].get().bytes) + 1) })
	case name == "substr" && given >= 2:
		return computed(func() Text { return substring(valuesOf(args[:given])) })
	case name == "sprintf" && given > 0:
		return computed(func() Text { return formatted(args[0].get(), valuesOf(args[1:given])) })
	case word.In(name, "sub gsub") && given >= 2 && args[2].set != nil:
		return condition(func() bool {
			result, changed := r.patternOf(args[0]).replace(args[2].get(), args[1].get().bytes, 1, name == "gsub")
			args[2].set(result)
			return changed || r.unseen && r.matches(args[0], result)
		})
	}
	giveUp()
	return awkValue{}
}

func substring(args []Text) Text {
	text := args[0]
	from := min(max(0, integer(args[1])-1), text.Len())
	if len(args) == 2 {
		return text.slice(from, text.Len())
	}
	return text.slice(from, from+min(max(0, integer(args[2])), text.Len()-from))
}
