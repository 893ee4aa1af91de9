package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// regexpTest traces [[ text =~ expression ]]. Scripts read their settings line by line
// with it, and if each line might match, every variable would gather a value for each.
func (x *expander) regexpTest(text string, expression *syntax.Word) flow {
	matched := "BASH_REMATCH"
	if x.zsh {
		matched = "match"
	}
	compiled := x.compileRegexp(expression)
	if compiled == nil || !word.Known(text) || x.st.get(optionPrefix+"nocasematch") != nil {
		x.st = x.st.bind(matched, nil)
		return either(x.st)
	}
	x.Spend(len(text) / trace.BytesPerWork)
	groups := compiled.FindStringSubmatch(text)
	if groups == nil {
		return flow{failed: x.st}
	}
	if x.zsh {
		groups = groups[1:]
	}
	x.set(matched, trace.List(groups))
	x.markArray(matched, true)
	return succeeded(x.st)
}

// compileRegexp is nil for an expression that is partly unknown, or not POSIX.
func (x *expander) compileRegexp(expression *syntax.Word) *regexp.Regexp {
	const longest = 1024
	texts := make([]string, 0, fewPieces)
	for _, p := range x.pieces(expression, atStart) {
		if p.kind == quoted && !x.zsh { // In bash, what is quoted stands for itself.
			p.text = regexp.QuoteMeta(p.text)
		}
		texts = append(texts, p.text)
	}
	source := strings.Join(texts, "")
	compiled, isKept := x.session.regexps[source]
	// Systems disagree on escapes such as \d.
	if isKept || !word.Known(source) || len(source) > longest || hasDoubtfulEscape(source) {
		return compiled
	}
	x.Spend(16 + len(source))
	compiled, _ = regexp.Compile("(?s)" + source) // It is nil after an error.
	if compiled != nil {
		compiled.Longest()
	}
	if x.session.regexps == nil {
		x.session.regexps = map[string]*regexp.Regexp{}
	}
	x.session.regexps[source] = compiled
	return compiled
}

// hasDoubtfulEscape reports whether a backslash comes before anything but an operator.
func hasDoubtfulEscape(source string) bool {
	for _, after := range strings.Split(source, `\`)[1:] {
		if after == "" || !strings.ContainsAny(after[:1], `.+*?()|[]{}^$`) {
			return true
		}
	}
	return false
}
