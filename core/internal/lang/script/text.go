package script

import (
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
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
		format = after[1:]
		switch {
		case after[0] == '%':
			parts = append(parts, "%")
		case len(values) == 0 || len(parts) > maxItems:
			parts = append(parts, word.Given)
		default:
			parts, values = append(parts, values[0].word()), values[1:]
		}
	}
}

// percentByName fills in Python's "%(name)s" from a table.
func (m *machine) percentByName(format string, table value) value {
	pieces := strings.Split(format, "%(")
	var values []value
	for i := 1; i < len(pieces); i++ {
		name, rest, _ := strings.Cut(pieces[i], ")")
		pieces[i], values = rest, append(values, m.index(table, text(name)))
	}
	return m.percent(strings.Join(pieces, "%"), values)
}

func sprintf(c *call) value { return c.percent(c.word(0), c.afterFirst()) }

// format is Python's str.format.
func format(c *call) value {
	if c.arg(0).kind != textKind {
		return fromArguments(c)
	}
	var parts []string
	rest, next := c.word(0), 0
	for len(parts) < maxItems {
		before, after, found := strings.Cut(rest, "{")
		field, tail, closed := strings.Cut(after, "}")
		if !found || !closed {
			break
		}
		field = field[:ascii.NameLength(field)]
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
	return c.linesOf(c.arg(0))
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
	c.notCommands[old.text], c.notCommands[with.text] = true, true
	areText := subject.kind == textKind && old.kind == textKind && with.kind == textKind
	canFind := old.known() || old.text == word.Credential
	if !areText || !canFind || strings.Count(subject.text, old.text)*len(with.text) > maxText {
		return c.derived(subject, with)
	}
	return c.concatenate(strings.ReplaceAll(subject.text, old.text, with.text))
}

// substitute is re.sub and its kind, whose subject comes last.
func substitute(c *call) value {
	c.notCommands[c.arg(0).text], c.notCommands[c.arg(1).text] = true, true
	return c.derived(c.arg(2))
}

func split(c *call) value {
	subject, by := c.arg(0), c.arg(1)
	switch {
	case subject.isVerbatim && (by.text == "\n" || c.name != "split"):
		return subject
	case by.kind == textKind && by.text == "=" && c.splitsOffNames(subject):
		return c.nameAndValue(subject)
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

// splitCommand is shlex.split. A line with quotes stays whole: run as one word, it is traced as a shell's.
func splitCommand(c *call) value {
	line := c.arg(0)
	if !line.known() || strings.ContainsAny(line.text, `'"\`) {
		return listOf(line)
	}
	return texts(strings.Fields(line.text))
}

func quote(c *call) value { return text(word.Quote(wordsOf(c.flat())...)) }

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
		return fromArguments(c)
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

// decode works out base64 and hex, which can hide a command.
func decode(c *call) value {
	encoded, scheme := c.arg(0), c.name
	if c.name == "from" {
		scheme = c.arg(1).text
		if !word.In(scheme, "base64 hex") {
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

func changeCase(c *call) value {
	v := c.arg(0)
	switch {
	case !v.known():
		return fromArguments(c)
	case strings.Contains(strings.ToLower(c.name), "up"):
		v.text = strings.ToUpper(v.text)
	default:
		v.text = strings.ToLower(v.text)
	}
	return v
}

func hasAffix(c *call) value {
	has := strings.HasSuffix
	if strings.HasPrefix(c.name, "start") {
		has = strings.HasPrefix
	}
	subject := c.arg(0)
	if c.testsProcess(subject, c.arg(1)) {
		return value{}
	}
	for _, affix := range c.arg(1).itemsOrSelf() {
		if !subject.known() || !affix.known() || subject.uncertain || affix.uncertain {
			return value{}
		}
		if has(subject.text, affix.text) {
			return boolean(yes)
		}
	}
	return boolean(no)
}

// search tells whether a pattern matches the name of a variable, which is how
// programs pick what to print from the environment, and what to mask.
func search(c *call) value {
	const longestPattern = 256
	pattern, subject := c.arg(0), c.arg(1)
	if c.testsProcess(subject, pattern) {
		return value{}
	}
	_, isVariable := c.p.LookupEnv(subject.text)
	isReadable := len(pattern.text) <= longestPattern && (pattern.kind == patternKind || pattern.known())
	if !isVariable || subject.uncertain || !isReadable {
		return value{}
	}
	c.p.Spend(1 + len(pattern.text)/8)
	expression := pattern.text
	if c.name == "match" { // Python's match looks only at the start.
		expression = "^(?:" + expression + ")"
	}
	if flags := c.arg(2, "flags"); word.In(flags.text, "re.I re.IGNORECASE") {
		expression = ignoreCase + expression
	} else if flags.kind != noneKind {
		return value{}
	}
	found, err := regexp.MatchString(expression, subject.text)
	if err != nil {
		return value{}
	}
	return boolean(conditionOf(found))
}
