package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Parameters in zsh.
//
// Three differences from bash change what a command is given. The name of an array
// stands for all of its items, where bash takes the first. Items are counted from
// one. And an unquoted value is neither split nor taken for a pattern. Besides those,
// flags such as ${(f)x} and modifiers such as ${x:h} do what bash needs a program for.

// zshValue is what an expansion has yielded so far.
type zshValue struct {
	value
	isArray bool
	// staysApart is set when the items are separate words even in quotes, as with "$@".
	staysApart bool
}

// hasZshArrays reports whether arrays are zsh's own, which an option can switch off.
func (x *expander) hasZshArrays() bool { return x.zsh && !x.option(x.st, "ksharrays") }

// zshParameter is [expander.parameter] for zsh.
func (x *expander) zshParameter(pieces []piece, exp *syntax.ParamExp, kind pieceKind) []piece {
	v, operand := x.zshExpansion(exp, kind == quoted)
	if operand != nil {
		return x.operand(pieces, operand.Word, kind)
	}
	splits := exp.Split == syntax.OptOn || exp.Split == syntax.OptUnset && x.option(x.st, "shwordsplit")
	switch {
	case kind == quoted:
	case exp.GlobSubst == syntax.OptOn:
		kind = bare
	case !splits:
		kind = whole
	}
	for i, item := range v.words() {
		if i > 0 {
			pieces = append(pieces, piece{kind: boundary})
		}
		if kind == bare {
			pieces = x.literal(pieces, item, true, true, atStart)
		} else {
			pieces = append(pieces, piece{item, kind})
		}
	}
	return pieces
}

func (v zshValue) words() []string {
	if v.isArray && v.Presence != trace.Absent {
		return v.Items
	}
	return []string{v.Text()}
}

// zshExpansion takes the steps of an expansion in zsh's order. If the result is the w
// of ${x:-w}, it returns that operator in place of a value.
func (x *expander) zshExpansion(exp *syntax.ParamExp, inQuotes bool) (zshValue, *syntax.Expansion) {
	defer x.Descend().End()
	flags := parseZshFlags(exp.Flags)
	name, v := x.zshSubject(exp, flags, inQuotes)
	for _, index := range append([]syntax.ArithmExpr{exp.Index}, exp.Subscripts...) {
		if index != nil {
			v = x.zshSubscript(name, v, index)
		}
	}
	if exp.IsSet {
		return zshValue{value: trace.Scalar(word.Name)}, nil
	}
	var replaced bool
	v.value, replaced = x.checked(name, v.value, exp, v.isArray)
	if replaced {
		return v, exp.Exp
	}
	v.staysApart = v.staysApart || flags.has("@")
	if inQuotes && v.isArray && !v.staysApart && !exp.Length && !flags.has("jF") && exp.Slice == nil {
		_, size := utf8.DecodeRuneInString(x.separators())
		v = v.joined(x.separators()[:size])
	}
	if v.Presence == trace.Absent && exp.Repl == nil && exp.Exp == nil && !exp.Length && exp.Modifiers == nil {
		return v, nil
	}
	items := x.transform(v.words(), exp, v.isArray)
	v.isArray = v.isArray && !exp.Length
	for _, modifier := range exp.Modifiers {
		items = mapped(items, func(item string) string { return x.modify(item, modifier.Value) })
	}
	v.value = trace.List(items)
	if exp.Split == syntax.OptOn {
		flags.letters += "z"
	}
	v = x.applyFlags(v, flags)
	if inQuotes && v.isArray && !v.staysApart {
		v = v.joined(" ")
	}
	return v, nil
}

func (v zshValue) joined(separator string) zshValue {
	return zshValue{value: trace.Scalar(strings.Join(v.words(), separator))}
}

func mapped(items []string, change func(string) string) []string {
	changed := make([]string, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// zshSubject is the variable, or the inner expansion, that an expansion starts from.
func (x *expander) zshSubject(exp *syntax.ParamExp, flags zshFlags, inQuotes bool) (name string, v zshValue) {
	if inner, ok := exp.NestedParam.(*syntax.ParamExp); ok {
		v, operand := x.zshExpansion(inner, inQuotes)
		if operand != nil {
			v = zshValue{value: trace.Scalar(x.text(operand.Word))}
		}
		return "", v
	}
	if exp.NestedParam != nil {
		return "", zshValue{value: trace.Scalar(x.joined(x.part(nil, exp.NestedParam, true), false))}
	}
	if exp.Param == nil {
		return "", zshValue{value: unsetValue}
	}
	name = exp.Param.Value
	if flags.has("P") {
		name = x.variable(name).Text()
	}
	if name == "argv" {
		name = "*"
	}
	v = zshValue{value: x.variable(name), staysApart: name == "@"}
	if keys, associative := x.keysOf(name); associative && flags.has("k") {
		v.value = trace.List(keys)
	}
	isMarked := x.settingOf(arrayPrefix, name).Presence == trace.Set
	v.isArray = isMarked || word.In(name, "@ *") || v.Presence == trace.Set && len(v.Items) != 1
	return name, v
}

// zshSubscript picks one item or a range of them, or the letters of a scalar.
func (x *expander) zshSubscript(name string, v zshValue, index syntax.ArithmExpr) zshValue {
	text := x.key(index)
	if text == "@" || text == "*" {
		v.staysApart = text == "@"
		return v
	}
	items := v.words()
	if keys, associative := x.keysOf(name); associative && len(keys) == len(items) {
		if at := slices.Index(keys, unquotedKey(text)); at >= 0 {
			return zshValue{value: trace.Scalar(items[at])}
		}
	}
	if !v.isArray && !word.Known(v.Text()) {
		return zshValue{value: trace.Scalar(x.DerivedFrom(v.Text()))}
	}
	if !v.isArray {
		items = strings.Split(v.Text(), "")
	}
	first, last, isRange := strings.Cut(text, ",")
	if !isRange {
		last = first
	}
	from, knowsFrom := x.zshPlace(first, len(items))
	to, knowsTo := x.zshPlace(last, len(items))
	switch {
	case knowsFrom && knowsTo:
		from = min(max(from-1, 0), len(items))
		items = items[from:max(from, min(to, len(items)))]
	case !v.isArray:
		items = []string{x.DerivedFrom(v.Text())}
	case !isRange && len(items) > 0:
		items = []string{items[x.ways.Choose(len(items))]}
	}
	picked := zshValue{value: trace.List(items), isArray: true, staysApart: v.staysApart}
	if v.isArray && len(items) == 0 && !word.Known(strings.Join(v.Items, "")) {
		picked.Items = []string{word.Output} // Unknown text may hold more items.
	}
	if v.isArray && isRange {
		return picked
	}
	return picked.joined("")
}

func unquotedKey(key string) string { return strings.Trim(key, `"'`) }

// zshPlace reads a number or a variable as a place among count items. The first is 1 and the last -1.
func (x *expander) zshPlace(text string, count int) (place int, known bool) {
	text = strings.TrimSpace(text)
	if syntax.ValidName(text) {
		text = x.variable(text).Text()
	}
	place, err := strconv.Atoi(text)
	if place < 0 {
		place += count + 1
	}
	return place, err == nil
}

// zshFlags are those in ${(flags)x}, with the text that s splits at and j joins with.
type zshFlags struct{ letters, splitAt, joinWith string }

func (f zshFlags) has(letters string) bool { return strings.ContainsAny(f.letters, letters) }

func parseZshFlags(written *syntax.Lit) (flags zshFlags) {
	if written == nil {
		return flags
	}
	for text := written.Value; text != ""; {
		letter := text[:1]
		flags.letters, text = flags.letters+letter, text[1:]
		if !word.In(letter, "s j") || text == "" {
			continue
		}
		closing := strings.NewReplacer("(", ")", "[", "]", "{", "}", "<", ">").Replace(text[:1])
		if letter == "s" {
			flags.splitAt, text, _ = strings.Cut(text[1:], closing)
		} else {
			flags.joinWith, text, _ = strings.Cut(text[1:], closing)
		}
	}
	return flags
}

func (x *expander) applyFlags(v zshValue, flags zshFlags) zshValue {
	if flags.letters == "" {
		return v
	}
	x.Spend(len(v.Items) * (1 + len(flags.joinWith)/trace.BytesPerWork))
	if flags.has("F") {
		flags.joinWith = "\n"
	}
	if flags.has("jF") {
		v = v.joined(flags.joinWith)
	}
	switch text := strings.Join(v.Items, " "); {
	case flags.has("f"):
		v = splitValue(strings.Split(text, "\n"))
	case flags.has("s"):
		v = splitValue(strings.Split(text, flags.splitAt))
	case flags.has("z"):
		v = splitValue(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(x.separators(), r) }))
	}
	switch {
	case flags.has("U"):
		v.Items = mapped(v.Items, strings.ToUpper)
	case flags.has("L"):
		v.Items = mapped(v.Items, strings.ToLower)
	case flags.has("q"):
		v.Items = mapped(v.Items, func(item string) string { return word.Quote(item) })
	case flags.has("e"):
		v.Items = mapped(v.Items, x.expandAgain)
	case strings.Trim(flags.letters, "@fsjFzkvPpuoOnQ") != "":
		v.Items = mapped(v.Items, x.DerivedFrom)
	}
	if flags.has("oO") {
		v.Items = slices.Sorted(slices.Values(v.Items))
	}
	if flags.has("O") {
		slices.Reverse(v.Items)
	}
	return v
}

func splitValue(items []string) zshValue {
	items = slices.DeleteFunc(items, func(item string) bool { return item == "" })
	return zshValue{value: trace.List(items), isArray: true, staysApart: true}
}

// modify applies a modifier, such as the h in ${file:h}.
func (x *expander) modify(text, modifier string) string {
	switch {
	case text == "" || word.StartsUnknown(text):
	case modifier == "h":
		return path.Dir(strings.TrimSuffix(text, "/"))
	case modifier == "t":
		return path.Base(text)
	case modifier == "r":
		return strings.TrimSuffix(text, path.Ext(text))
	case modifier == "e":
		return strings.TrimPrefix(path.Ext(text), ".")
	case modifier == "l":
		return strings.ToLower(text)
	case modifier == "u":
		return strings.ToUpper(text)
	case word.In(modifier, "a A P"):
		return x.process().Resolve(text)
	}
	return x.DerivedFrom(text)
}

// modifiersAfter adds the modifiers that follow a parameter without braces, as in
// $file:h, which the parser takes for text. It returns the rest of that text.
func modifiersAfter(exp *syntax.ParamExp, text string) (modified *syntax.ParamExp, rest string) {
	copied := *exp
	for len(text) >= 2 && text[0] == ':' && strings.ContainsAny(text[1:2], "htreluaAP") {
		copied.Modifiers = append(slices.Clip(copied.Modifiers), &syntax.Lit{Value: text[1:2]})
		text = text[2:]
	}
	return &copied, text
}

// withShortModifiers is the parts of a word, with each such modifier moved into its parameter.
func withShortModifiers(parts []syntax.WordPart) []syntax.WordPart {
	for i := 1; i < len(parts); i++ {
		exp, isParameter := parts[i-1].(*syntax.ParamExp)
		after, isText := parts[i].(*syntax.Lit)
		if isParameter && exp.Short && isText && strings.HasPrefix(after.Value, ":") {
			modified, rest := modifiersAfter(exp, after.Value)
			parts = slices.Clone(parts)
			parts[i-1], parts[i] = modified, &syntax.Lit{Value: rest}
		}
	}
	return parts
}
