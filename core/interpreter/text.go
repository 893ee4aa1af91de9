package interpreter

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/word"
)

// percent fills in a format in the manner of printf.
func (m *machine) percent(format string, values []value) value {
	var parts []string
	for {
		before, after, found := strings.Cut(format, "%")
		parts = append(parts, before)
		after = strings.TrimLeft(after, "-+ #0123456789.")
		if !found || after == "" {
			return m.concatenate(parts...)
		}
		switch format = after[1:]; {
		case after[0] == '%':
			parts = append(parts, "%")
		case len(values) == 0 || len(parts) > maxItems:
			parts = append(parts, word.Given)
		default:
			parts, values = append(parts, values[0].word()), values[1:]
		}
	}
}

func sprintf(c *call) value { return c.percent(c.word(0), c.given[min(1, len(c.given)):]) }

// format is Python's str.format.
func format(c *call) value {
	if c.arg(0).kind != textKind {
		return opaque(c)
	}
	var parts []string
	rest, next := c.word(0), 0
	for len(parts) < maxItems {
		before, after, found := strings.Cut(rest, "{")
		field, tail, closed := strings.Cut(after, "}")
		if !found || !closed {
			break
		}
		field = field[:nameLength(field)]
		v, named := c.args.get(field)
		if position, err := strconv.Atoi(field); err == nil && position < maxItems {
			v = c.arg(position + 1)
		} else if field == "" || !named {
			next++
			v = c.arg(next)
		}
		parts, rest = append(parts, before, v.word()), tail
	}
	return c.concatenate(append(parts, rest)...)
}

func toText(c *call) value {
	if v := c.arg(0); v.kind == textKind {
		v.isPath = false
		return v
	}
	return c.derived(c.arg(0))
}

func trim(c *call) value {
	v := toText(c)
	if v.kind == textKind && len(c.given) == 1 {
		v.text = strings.TrimSpace(v.text)
	} else if v.kind == textKind && c.name == "rstrip" {
		v.text = strings.TrimRight(v.text, c.word(1))
	}
	return v
}

func replace(c *call) value {
	subject, old, with := c.arg(0), c.arg(1), c.arg(2)
	if subject.isPath && len(c.given) == 2 {
		return move(c)
	}
	c.data[old.text], c.data[with.text] = true, true
	if subject.kind != textKind || old.kind != textKind || !old.known() || with.kind != textKind || strings.Count(subject.text, old.text)*len(with.text) > maxText {
		return c.derived(subject, with)
	}
	return c.concatenate(strings.ReplaceAll(subject.text, old.text, with.text))
}

// substitute is re.sub and its kind, whose subject comes last.
func substitute(c *call) value {
	c.data[c.arg(0).text], c.data[c.arg(1).text] = true, true
	return c.derived(c.arg(2))
}

func split(c *call) value {
	subject, by := c.arg(0), c.arg(1)
	switch {
	case subject.kind != textKind || word.StartsUnknown(subject.text) || len(c.given) > 2:
	case c.name == "splitlines" || c.name == "lines":
		return texts(strings.Split(subject.text, "\n"))
	case by.kind == noneKind:
		return texts(strings.Fields(subject.text))
	case by.kind == textKind && by.known() && by.text != "":
		return texts(strings.Split(subject.text, by.text))
	}
	return c.derived(subject)
}

// splitCommand keeps a command line whole: run as one word, it is traced as a shell's.
func splitCommand(c *call) value { return listOf(c.arg(0)) }

func quote(c *call) value { return text(word.Quote(c.word(0))) }

func join(c *call) value {
	items, between := c.arg(0), c.arg(1)
	switch {
	case items.isPath:
		return makePath(c)
	case items.kind != listKind && c.family == perl && len(c.given) > 0:
		items, between = listOf(c.given[1:]...), items
	case items.kind != listKind:
		items, between = between, items
	case between.kind == noneKind:
		between = text("")
	}
	if items.kind != listKind {
		return opaque(c)
	}
	var parts []string
	for _, item := range items.list.items {
		parts = append(parts, between.word(), item.word())
	}
	if len(parts) == 0 {
		return value{}
	}
	return c.concatenate(parts[1:]...)
}

func decode(c *call) value {
	encoded, scheme := c.arg(0), c.name
	if c.name == "from" {
		if scheme = c.arg(1).text; !word.In(scheme, "base64 hex") {
			return encoded
		}
	}
	digits := strings.TrimRight(strings.Join(strings.Fields(encoded.text), ""), "=")
	decoder := base64.RawStdEncoding.DecodeString
	if strings.Contains(scheme, "hex") {
		decoder = hex.DecodeString
	}
	if decoded, err := decoder(strings.NewReplacer("-", "+", "_", "/").Replace(digits)); err == nil && encoded.known() {
		return text(word.Literal(string(decoded)))
	}
	return c.derived(encoded)
}

func character(c *call) value {
	var letters []rune
	for _, v := range c.flat() {
		code, ok := v.integer()
		if !ok {
			return value{}
		}
		letters = append(letters, rune(code))
	}
	return text(word.Literal(string(letters)))
}

func hasAffix(c *call) value {
	subject, affix := c.arg(0), c.arg(1)
	if !subject.known() || !affix.known() || subject.unsure || affix.unsure {
		return value{}
	}
	if strings.HasPrefix(c.name, "start") {
		return boolean(truthOf(strings.HasPrefix(subject.text, affix.text)))
	}
	return boolean(truthOf(strings.HasSuffix(subject.text, affix.text)))
}

func includes(c *call) value { return boolean(c.contains(c.arg(0), c.arg(1), false)) }

func length(c *call) value {
	if v := c.arg(0); v.kind == listKind && v.list.exact {
		return number(len(v.list.items))
	}
	return value{}
}

func slice(c *call) value { return c.slice(c.arg(0), c.arg(1), c.arg(2)) }

func push(c *call) value {
	if to := c.arg(0); to.kind == listKind {
		for _, v := range c.given[1:] {
			if c.narrowed {
				v = someOf(v)
			}
			if v.kind == listKind && word.In(c.name, "extend concat") {
				to.list.extend(v.list)
			} else {
				to.list.add("", v)
			}
		}
	}
	return c.arg(0)
}

// shift takes the first item of a list. Perl's takes a function's arguments, or the program's.
func shift(c *call) value {
	from := c.arg(0)
	if c.family == perl {
		if from, _ = c.scope.find("$_"); len(c.given) > 0 {
			return c.given[0]
		} else if c.scope.parent == nil {
			from = c.arguments
		}
	}
	if from.kind != listKind || len(from.list.items) == 0 {
		return value{}
	}
	first := from.list.items[0]
	from.list.items, from.list.keys = from.list.items[1:], from.list.keys[1:]
	return first
}

// fields is the keys, the values or the pairs of a table.
func fields(c *call) value {
	table := c.arg(0)
	if table.kind == environmentKind {
		table = c.variables()
	}
	if table.kind != listKind {
		if c.name == "keys" {
			return value{}
		}
		return c.derived(table)
	}
	all := listOf()
	for i, item := range table.list.items {
		key := text(table.list.keys[i])
		if key.text == "" {
			key = value{}
		}
		switch c.name {
		case "keys":
			item = key
		case "values":
		default:
			item = listOf(key, item)
		}
		all.list.add("", item)
	}
	return all
}

func enumerate(c *call) value {
	all := listOf()
	for _, item := range c.elements(c.arg(0)) {
		all.list.add("", listOf(value{}, item))
	}
	return all
}

// forEach is map, filter and their kind: it calls a function for each item.
func forEach(c *call) value {
	isCallback := func(v value) bool { return v.kind == functionKind || v.kind == symbolKind }
	if c.family == php && c.arg(0).kind == textKind {
		c.given[0] = symbol(c.word(0))
	}
	at := slices.IndexFunc(c.given, isCallback)
	if at < 0 {
		return c.arg(0)
	}
	callback, over := c.given[at], c.arg(0)
	if at == 0 {
		if over = c.arg(1); c.family == perl {
			over = listOf(c.given[1:]...)
		}
	}
	var body tokens
	if callback.fn != nil {
		body = callback.fn.body
	}
	results := listOf()
	c.each(over, body, func(item value) {
		args := listOf(item)
		if c.family == ruby && item.kind == listKind {
			args = item
		}
		result := c.call(callback, args.list, token{}, token{})
		switch {
		case !word.In(c.name, "filter select reject grep array_filter"):
			results.list.add("", result)
		case result.holds() != truthOf(c.name == "reject"):
			results.list.add("", someOf(item))
		}
	})
	return results
}

func attribute(c *call) value { return c.member(c.arg(0), c.word(1)) }

func settled(c *call) value {
	if c.name == "then" && c.arg(1).kind == symbolKind {
		return c.call(c.arg(1), listOf(c.arg(0)).list, token{}, token{})
	}
	if c.name == "then" {
		return c.callBack(c.name, c.args, c.arg(0))
	}
	c.callBack(c.name, c.args, value{})
	return c.arg(0)
}
