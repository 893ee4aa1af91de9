package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func (x *expander) evalCommand(command []string) flow {
	code := strings.Join(command[1:], " ")
	sh := x.shell
	p := x.record(command...)
	if x.loadsOnly(code) {
		return either(x.st)
	}
	sh.Step = p.Step
	if !p.CheckCode(code) {
		p.Step.NoOtherEffects = false
		return either(x.st)
	}
	return sh.eval(strings.TrimPrefix(code, "-- "), x.st)
}

func (x *expander) sourceCommand(command []string) flow {
	p := x.record(command...)
	operands := option.Parse(command[1:], "-p=", option.Leading).Operands
	if len(operands) == 0 {
		return either(x.st)
	}
	name, args := operands[0], operands[1:]
	if len(args) == 0 {
		args = nil // The file shares its caller's arguments.
	}
	if p.IsSecret(name) {
		p.Use(name)
		x.loadSecretsIn(p.HoleFor(name))
		return either(x.st)
	}
	end := either(x.st)
	p.Step.NoOtherEffects = false
	p.TraceFile(name, func(inner trace.Process, code string) {
		if x.loadsOnly(code) {
			end, p.Step.NoOtherEffects = either(x.st), true
			return
		}
		if !inner.CheckCode(code) {
			return
		}
		sh := x.shell
		sh.Step, sh.File, p.Step.NoOtherEffects = inner.Step, inner.File, true
		end = sh.inFrame(x.st, args, func(sh shell, st *state) flow {
			sh.call.shadowed.add("BASH_SOURCE", st)
			return sh.eval(code, st.assign("BASH_SOURCE", trace.Scalar(name)))
		})
	})
	return end
}

// loadSecretFile sets the variables that a file such as .env assigns, without
// letting a credential into the trace.
func (x *expander) loadSecretFile(text string) {
	for name, contents := range trace.Settings(text) {
		if !syntax.ValidName(name) {
			continue
		}
		x.set(name, trace.Scalar(contents))
		if strings.Contains(contents, word.Credential) {
			x.echoTrace([]string{word.Credential})
		}
		x.export(name)
	}
}

// loadingFields expands the word in `export $(cat .env)`, `eval "$(cat .env)"` and
// the like, which use a secret file as `source` does.
func (x *expander) loadingFields(w *syntax.Word) []string {
	part := w.Parts[0]
	if inQuotes, ok := part.(*syntax.DblQuoted); ok && len(inQuotes.Parts) == 1 {
		part = inQuotes.Parts[0]
	}
	switch part.(type) {
	case *syntax.CmdSubst, *syntax.ProcSubst:
		x.LoadsVariables = true
	}
	defer func() { x.LoadsVariables = false }()
	return x.fields(w)
}

// exportsItsInput recognises `while read …; do export …; done < .env`, another
// way to do that. What such a loop prints is still followed.
func exportsItsInput(cmd syntax.Command) (exports bool) {
	const harmless = "read [ test continue echo printf xargs sed tr cut grep"
	if _, loops := cmd.(*syntax.WhileClause); !loops {
		return false
	}
	for node := range syntax.Preorder(cmd) {
		switch node := node.(type) {
		case *syntax.DeclClause:
			exports = exports || node.Variant.Value == "export"
		case *syntax.Redirect:
			if node.Op != syntax.WordHdoc && node.Word.Lit() != "/dev/null" {
				return false
			}
		case *syntax.CallExpr:
			if len(node.Args) > 0 && !word.In(node.Args[0].Lit(), harmless) {
				return false
			}
		}
	}
	return exports
}

// loadsOnly sets the variables in code that is nothing but secret files.
func (x *expander) loadsOnly(code string) bool {
	isOnlyHoles := !word.Known(code) && strings.TrimSpace(word.Fill(code, "")) == ""
	return isOnlyHoles && !strings.Contains(code, word.Download) && x.loadSecretsIn(code)
}

// loadSecretsIn sets the variables of the secret files whose contents text
// holds, and reports whether there were any.
func (x *expander) loadSecretsIn(text string) bool {
	files := x.SecretsIn(text)
	for _, contents := range files {
		x.loadSecretFile(contents)
	}
	return len(files) > 0
}
