package trace

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/effect"
)

// eval traces code in the current shell.
func (sh shell) eval(code string, st *state) flow {
	if len(code) > MaxCodeSize {
		panic(errTooLarge)
	}
	sh.t.spend(len(code) / 16)
	list, source, err := sh.t.parse(code)
	sh.source = source
	if err == nil {
		return sh.statements(list, st)
	}
	// A shell runs the complete commands before an error. The error may also be
	// the parser's and not the shell's, so what follows is judged as well.
	noted := sh.Begin(code)
	noted.Do("shell.unparsable")
	st = sh.statements(list, st).any()
	rest := code
	if len(list) > 0 {
		rest = code[min(int(list[len(list)-1].End().Offset()), len(code)):]
	}
	for line := range strings.Lines(rest) {
		st = sh.salvage(line, st)
	}
	return either(st)
}

// parse reads code as bash, or else as another shell that accepts it. After an
// error it returns the statements that bash would have run first.
func (t *tracer) parse(code string) (list []*syntax.Stmt, source string, err error) {
	if list, err = parseWith(t.bash(), code); err == nil {
		return list, code, nil
	}
	if strings.Contains(err.Error(), "nesting is deeper") {
		panic(errTooChained)
	}
	// Bash takes "((" for two subshells when what follows is not arithmetic.
	if strings.Contains(code, "((") {
		spaced := strings.ReplaceAll(strings.ReplaceAll(code, "((", "( ("), "((", "( (")
		if repaired, err := parseWith(t.bash(), spaced); err == nil {
			return repaired, spaced, nil
		}
	}
	if zsh, err := parseWith(syntax.NewParser(syntax.Variant(syntax.LangZsh)), code); err == nil {
		return zsh, code, nil
	}
	return list, code, err
}

// bash is made only for a call that has shell code, and then kept: each line of
// a Makefile is a script.
func (t *tracer) bash() *syntax.Parser {
	if t.parser == nil {
		t.parser = syntax.NewParser()
	}
	return t.parser
}

func parseWith(parser *syntax.Parser, code string) ([]*syntax.Stmt, error) {
	var list []*syntax.Stmt
	for stmt, err := range parser.StmtsSeq(strings.NewReader(code)) {
		if err != nil {
			return list, err
		}
		list = append(list, stmt)
	}
	return list, nil
}

// salvage traces one line of code that did not parse as a whole: as it is if it
// can, or else cut at every operator and without its quotes.
func (sh shell) salvage(line string, st *state) *state {
	sh.t.spend(workPerCommand + len(line)/16)
	if list, err := parseWith(sh.t.bash(), line); err == nil {
		sh.source = line
		return join(sh.statements(list, st).any(), st)
	}
	sh.Process = sh.Guessing(effect.Unparsed)
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|()`", r) }) {
		sh.t.spend(workPerCommand)
		words := strings.Fields(strings.NewReplacer(`"`, "", `'`, "").Replace(command))
		for len(words) > 0 && syntax.IsKeyword(words[0]) {
			words = words[1:]
		}
		sh.source = strings.Join(words, " ")
		if list, err := parseWith(sh.t.bash(), sh.source); err == nil {
			st = join(sh.statements(list, st).any(), st)
		}
	}
	return st
}
