package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
)

// eval traces code in the current shell.
func (sh shell) eval(code string, st *state) flow {
	if len(code) > trace.MaxCodeSize {
		panic(trace.ErrTooLarge)
	}
	sh.Spend(len(code) / 16)
	list, source, err := sh.session.parse(code, sh.zsh)
	sh.source = source
	if err == nil {
		return sh.statements(list, st)
	}
	// A shell runs the complete commands before an error. The error may also be
	// the parser's and not the shell's, so what follows is judged as well.
	noted := sh.BeginStep(code)
	noted.Perform(effect.RunInvalidCode)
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

// parse reads code as the shell that runs it, or else as another that accepts it. After
// an error it returns the statements that bash would have run first.
func (s *session) parse(code string, isZsh bool) (list []*syntax.Stmt, source string, err error) {
	if isZsh {
		if list, err := parseAsZsh(code); err == nil {
			return list, code, nil
		}
	}
	list, err = parseWith(s.bash(), code)
	if err == nil {
		return list, code, nil
	}
	if strings.Contains(err.Error(), "nesting is deeper") {
		panic(trace.ErrTooChained)
	}
	// Bash takes "((" for two subshells when what follows is not arithmetic.
	if strings.Contains(code, "((") {
		spaced := strings.ReplaceAll(strings.ReplaceAll(code, "((", "( ("), "((", "( (")
		if repaired, err := parseWith(s.bash(), spaced); err == nil {
			return repaired, spaced, nil
		}
	}
	if zsh, err := parseAsZsh(code); err == nil {
		return zsh, code, nil
	}
	return list, code, err
}

func parseAsZsh(code string) ([]*syntax.Stmt, error) {
	return parseWith(syntax.NewParser(syntax.Variant(syntax.LangZsh)), code)
}

// bash is made only for a call that has shell code, and then kept: each line of
// a Makefile is a script.
func (s *session) bash() *syntax.Parser {
	if s.parser == nil {
		s.parser = syntax.NewParser()
	}
	return s.parser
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
	sh.Spend(trace.WorkPerCommand + len(line)/16)
	if list, err := parseWith(sh.session.bash(), line); err == nil {
		sh.source = line
		return join(sh.statements(list, st).any(), st)
	}
	sh.Process = sh.Guessing(effect.Unparsed)
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|()`", r) }) {
		sh.Spend(trace.WorkPerCommand)
		words := strings.Fields(strings.NewReplacer(`"`, "", `'`, "").Replace(command))
		for len(words) > 0 && syntax.IsKeyword(words[0]) {
			words = words[1:]
		}
		sh.source = strings.Join(words, " ")
		if list, err := parseWith(sh.session.bash(), sh.source); err == nil {
			st = join(sh.statements(list, st).any(), st)
		}
	}
	return st
}
