package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/host/disk"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// What zsh does differently, apart from its parameters.

// zshBuiltin runs the commands that only zsh has.
func (x *expander) zshBuiltin(name string, args []string) (flow, bool) {
	switch name {
	case "emulate":
		if shell := option.Parse(args, "-o= -c=", 0).Operand(0); shell != "" {
			x.setOption("shwordsplit", shell != "zsh")
			x.setOption("ksharrays", shell != "zsh")
		}
		return succeeded(x.st), true
	case "print":
		parsed := option.Parse(args, "-u= -f= -C= -v=", option.Leading)
		if parsed.Has("-l") {
			return x.builtinOrProgram(append([]string{"printf", `%s\n`}, parsed.Operands...)), true
		}
		return x.builtinOrProgram(append([]string{"echo"}, parsed.Operands...)), true
	}
	return flow{}, false
}

// setZshOption accepts any of the spellings of an option, such as NO_GLOB_DOTS.
func (x *expander) setZshOption(name string, on bool) {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	if rest, negated := strings.CutPrefix(name, "no"); negated && !word.In(name, "noglob nounset") {
		name, on = rest, !on
	}
	if name == "globdots" {
		name = "dotglob"
	}
	x.setOption(name, on)
}

// cutQualifiers separates a pattern such as *.log(N.) from the qualifiers at its end.
// Only zsh's parser yields such a word.
func cutQualifiers(w *syntax.Word) (pattern *syntax.Word, qualifiers string, found bool) {
	last, isText := w.Parts[len(w.Parts)-1].(*syntax.Lit)
	if !isText || len(w.Parts) == 1 || !strings.HasPrefix(last.Value, "(") || !strings.HasSuffix(last.Value, ")") {
		return w, "", false
	}
	qualifiers = strings.TrimPrefix(last.Value[1:len(last.Value)-1], "#q")
	return &syntax.Word{Parts: w.Parts[:len(w.Parts)-1]}, qualifiers, !strings.Contains(qualifiers, "|")
}

// qualifiedFields expands a pattern, and keeps the files that its qualifiers accept.
//
// Only a file's kind is tested. A test of its age, size or owner may pass for any file,
// and so may a name that is not there yet.
func (x *expander) qualifiedFields(pattern *syntax.Word, qualifiers string, where tildes) []string {
	tests, modifiers, _ := strings.Cut(qualifiers, ":")
	if strings.HasPrefix(tests, "e") || strings.ContainsAny(tests, `'"`) {
		tests, modifiers = "", "" // The colons only enclose code that picks the files.
	}
	x.matchesDotFiles = strings.Contains(tests, "D")
	names := x.fieldsWith(where, []*syntax.Word{pattern})
	x.matchesDotFiles = false
	p := x.process()
	names = slices.DeleteFunc(names, func(name string) bool { return failsQualifiers(p, name, tests) })
	for modifier := range strings.FieldsFuncSeq(modifiers, func(r rune) bool { return r == ':' }) {
		names = mapped(names, func(name string) string { return x.modify(name, modifier) })
	}
	slices.Sort(names)
	return names
}

func failsQualifiers(p trace.Process, name, tests string) bool {
	kind := p.Kind(name)
	if kind == disk.Missing || strings.Contains(tests, ",") {
		return false
	}
	negated := false
	for _, test := range tests {
		switch test {
		case '^':
			negated = !negated
		case '.', '/', '@':
			isLink := p.Disk().Kind(path.Join(p.Resolve(path.Dir(name)), path.Base(name))) == disk.Link
			isLink = isLink && !strings.HasPrefix(strings.TrimLeft(tests, "ND^"), "-")
			passes := test == '@' && isLink || !isLink && test != '@' && (test == '/') == (kind == disk.Folder)
			if passes == negated {
				return true
			}
		}
	}
	return false
}

// inBashNotation rewrites a pattern's groups, (a|b), and with extended patterns also
// the negation of a whole name, ^a.
func (x *expander) inBashNotation(glob string) string {
	var rewritten strings.Builder
	for i := range len(glob) {
		if glob[i] == '(' && (i == 0 || !strings.ContainsRune(`\@!+`, rune(glob[i-1]))) {
			rewritten.WriteByte('@')
		}
		rewritten.WriteByte(glob[i])
	}
	parts := strings.Split(rewritten.String(), "/")
	for i, part := range parts {
		if rest, negated := strings.CutPrefix(part, "^"); negated && x.option(x.st, "extendedglob") {
			parts[i] = "!(" + rest + ")"
		}
	}
	return strings.Join(parts, "/")
}
