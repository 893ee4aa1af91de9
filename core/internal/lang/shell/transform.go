package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// transform applies the operators that compute a value from another.
func (x *expander) transform(items []string, exp *syntax.ParamExp, spread bool) []string {
	var change func(string) string
	switch {
	case exp.Length && !word.Known(strings.Join(items, "")):
		return []string{word.Name}
	case exp.Length && spread:
		return []string{strconv.Itoa(len(items))}
	case exp.Length:
		return []string{strconv.Itoa(utf8.RuneCountInString(items[0]))}
	case exp.Slice != nil && spread:
		if exp.Param != nil && word.In(exp.Param.Value, "@ *") { // ${@:1} starts at the first argument
			items = append([]string{x.variable("0").Text()}, items...)
		}
		if from, to, ok := x.bounds(exp.Slice, len(items)); ok {
			return items[from:to]
		}
		return items
	case exp.Slice != nil:
		if text, ok := x.modified(items[0], exp.Slice); ok {
			return []string{text}
		}
		letters := []rune(items[0])
		if from, to, ok := x.bounds(exp.Slice, len(letters)); ok && word.Known(items[0]) {
			return []string{string(letters[from:to])}
		}
		return []string{x.DerivedFrom(items[0])}
	case exp.Repl != nil:
		change = x.replacer(exp.Repl)
	case exp.Exp != nil && exp.Exp.Op > syntax.AssignUnsetOrNull:
		change = x.operator(exp.Exp)
	default:
		return items
	}
	changed := slices.Clone(items)
	for i, item := range items {
		x.Spend(1 + len(item)/8)
		changed[i] = change(item)
	}
	return changed
}

func (x *expander) bounds(slice *syntax.Slice, size int) (from, to int, ok bool) {
	from, ok = x.number(slice.Offset)
	if from < 0 {
		from += size
	}
	if from < 0 || from > size {
		from = size
	}
	if slice.Length == nil {
		return from, size, ok
	}
	length, known := x.number(slice.Length)
	to = from + min(length, size)
	if length < 0 {
		to = size + length
	}
	return from, max(from, min(to, size)), ok && known
}

func (x *expander) replacer(r *syntax.Replace) func(string) string {
	glob, with := x.pattern(r.Orig), x.text(r.With)
	before, after := "", ""
	if rest, ok := strings.CutPrefix(glob, "#"); ok && !r.All {
		glob, before = rest, "^"
	} else if rest, ok := strings.CutPrefix(glob, "%"); ok && !r.All {
		glob, after = rest, "$"
	} else if glob == "" {
		return func(text string) string { return text }
	}
	expression := x.CompilePattern(before, glob, after, trace.Longest)
	return func(text string) string {
		if expression == nil {
			return x.DerivedFrom(text)
		}
		if r.All {
			x.Spend(len(text) * len(with) / (trace.BytesPerWork * max(len(glob), 1)))
			return expression.ReplaceAllLiteralString(text, with)
		}
		if at := expression.FindStringIndex(text); at != nil {
			return text[:at[0]] + with + text[at[1]:]
		}
		return text
	}
}

func (x *expander) operator(exp *syntax.Expansion) func(string) string {
	glob := x.pattern(exp.Word)
	before, after, greed := "^", "", trace.Longest
	switch exp.Op {
	case syntax.UpperAll:
		return strings.ToUpper
	case syntax.LowerAll:
		return strings.ToLower
	case syntax.UpperFirst:
		return onFirst(strings.ToUpper)
	case syntax.LowerFirst:
		return onFirst(strings.ToLower)
	case syntax.OtherParamOps:
		return x.lettered(glob)
	case syntax.RemLargePrefix:
	case syntax.RemSmallPrefix:
		greed = trace.Shortest
	case syntax.RemLargeSuffix:
		before, after = "", "$"
	case syntax.RemSmallSuffix:
		before, after, greed = "^.*", "$", trace.Shortest
	default:
		return x.DerivedFrom
	}
	expression := x.CompilePattern(before, glob, after, greed)
	return func(text string) string {
		if exp.Op == syntax.RemLargeSuffix && glob == "=*" && x.SplitsOffNames(text) {
			return word.Output
		}
		if expression == nil {
			return x.DerivedFrom(text)
		}
		if at := expression.FindStringSubmatchIndex(text); at != nil {
			return text[:at[2]] + text[at[3]:]
		}
		return text
	}
}

func onFirst(change func(string) string) func(string) string {
	return func(text string) string {
		_, size := utf8.DecodeRuneInString(text)
		return change(text[:size]) + text[size:]
	}
}

// lettered is an operator such as ${x@Q}.
func (x *expander) lettered(letter string) func(string) string {
	switch letter {
	case "Q":
		return func(text string) string { return word.Quote(text) }
	case "U":
		return strings.ToUpper
	case "L":
		return strings.ToLower
	case "E":
		return func(text string) string {
			return x.part(nil, &syntax.SglQuoted{Dollar: true, Value: text}, true)[0].text
		}
	case "P":
		return x.expandAgain
	}
	return x.DerivedFrom
}

// expandAgain traces the substitutions in a value that the shell takes for
// source, as in a prompt or a subscript.
func (x *expander) expandAgain(text string) string {
	parsed, err := x.session.bash().Document(strings.NewReader(text))
	if err != nil || parsed == nil {
		return x.DerivedFrom(text)
	}
	defer func(source string) { x.source = source }(x.source)
	x.source = text
	x.Spend(len(text) / 16)
	return x.text(&syntax.Word{Parts: []syntax.WordPart{&syntax.DblQuoted{Parts: parsed.Parts}}})
}

// modified applies zsh's modifiers, as in ${0:A:h}, which bash reads as a slice.
func (x *expander) modified(text string, slice *syntax.Slice) (string, bool) {
	for _, operand := range []syntax.ArithmExpr{slice.Offset, slice.Length} {
		letter, _ := operand.(*syntax.Word)
		switch {
		case operand == nil:
		case letter == nil || !word.In(letter.Lit(), "a A h t") || x.st.get(letter.Lit()) != nil:
			return "", false
		default:
			text = x.modify(text, letter.Lit())
		}
	}
	return text, slice.Offset != nil
}
