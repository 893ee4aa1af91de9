package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// redirected runs a statement's command with its redirections in place.
func (sh shell) redirected(stmt *syntax.Stmt, st *state) flow {
	sh.JoinsErrors = false // Inside a block or a script, output may lead elsewhere.
	if len(stmt.Redirs) == 0 {
		return sh.command(stmt.Cmd, st)
	}
	return sh.eachWay(st, func(x *expander) flow {
		inner := x.shell
		x.LoadsVariables = x.LoadsVariables || exportsItsInput(stmt.Cmd)
		for _, r := range stmt.Redirs {
			x.redirect(r, &inner.Process)
		}
		if inner.Stdin != x.Stdin {
			inner.Stdin.IsLoaded = x.LoadsVariables
		}
		inner.willDropErrors = dropsErrors(stmt.Redirs)
		if _, simple := stmt.Cmd.(*syntax.CallExpr); !simple {
			inner.startCommand()
		}
		if stmt.Cmd == nil && inner.Stdin != x.Stdin { // This is $(<file), which prints the file.
			x.withProcess(func(p trace.Process) { p.WithInput(inner.Stdin.Text).Run("cat") })
		}
		if cmd, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(cmd.Args) == 1 && cmd.Args[0].Lit() == "exec" {
			*x.Stdin = *inner.Stdin // It lasts for the rest of the shell.
		}
		return inner.command(stmt.Cmd, x.st)
	})
}

// dropsErrors reports whether standard error ends up in /dev/null.
func dropsErrors(redirections []*syntax.Redirect) (errorsDropped bool) {
	outputDropped := false
	for _, r := range redirections {
		dropped := r.Word.Lit() == "/dev/null" || r.Op == syntax.DplOut && r.Word.Lit() == "1" && outputDropped
		switch {
		case r.Op == syntax.RdrAll || r.Op == syntax.AppAll:
			outputDropped, errorsDropped = dropped, dropped
		case r.N != nil && r.N.Value == "2":
			errorsDropped = dropped
		case r.Op == syntax.RdrOut || r.Op == syntax.AppOut:
			outputDropped = dropped
		}
	}
	return errorsDropped
}

// startCommand puts the redirection of standard error into effect.
func (sh *shell) startCommand() {
	sh.DropsErrors = sh.DropsErrors || sh.willDropErrors
	sh.willDropErrors = false
}

// redirect applies one redirection to the target's streams.
func (x *expander) redirect(r *syntax.Redirect, target *trace.Process) {
	target.JoinsErrors = r.Op == syntax.DplOut && r.N != nil && r.N.Value == "2" && r.Word.Lit() == "1"
	stream := ""
	if r.N != nil {
		stream = r.N.Value
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		x.feed(target, stream, x.hereDocument(r))
		return
	case syntax.WordHdoc:
		x.feed(target, stream, x.text(r.Word)+"\n")
		return
	}
	for _, name := range x.fields(r.Word) {
		_, err := strconv.Atoi(name)
		switch {
		case r.Op == syntax.DplIn:
			if text, open := x.process().Peek("/dev/fd/" + name); open {
				x.feed(target, stream, text)
			}
		case r.Op == syntax.DplOut && (err == nil || name == "-"):
			if name == "2" && (stream == "" || stream == "1") {
				target.Stdout = trace.Process.ShowAgent
			}
		case r.Op == syntax.RdrIn:
			x.feed(target, stream, x.record("<", name).Read(name))
		case r.Op == syntax.RdrInOut:
			p := x.record("<>", name)
			x.feed(target, stream, p.Read(name))
			p.Edit(name)
		default:
			x.redirectOutput(r.Op, name, stream == "" || stream == "1", target)
		}
	}
}

func (x *expander) redirectOutput(op syntax.RedirOperator, name string, standard bool, target *trace.Process) {
	to := trace.Sink(trace.Discard)
	if name != "/dev/null" { // That one is by far the commonest, and not worth a step.
		kind := effect.Overwrite
		if strings.Contains(op.String(), ">>") {
			kind = effect.Write
		}
		to = x.record(op.String(), name).Open(name, kind)
	}
	if standard {
		target.Stdout = to
	}
}

// feed makes text what the numbered stream reads.
func (x *expander) feed(target *trace.Process, stream, text string) {
	if stream == "" || stream == "0" {
		*target = target.WithInput(text)
	} else {
		x.process().AssumeContents("/dev/fd/"+stream, text)
	}
}

func (x *expander) hereDocument(r *syntax.Redirect) string {
	if !r.ClosePos.IsValid() {
		x.record("<<").Perform(effect.RunInvalidCode) // The shell only warns, and runs it.
	}
	if r.Hdoc == nil {
		return ""
	}
	delimiter := r.Word.Lit()
	quoted := delimiter == "" || strings.Contains(delimiter, `\`)
	var body strings.Builder
	for _, part := range r.Hdoc.Parts {
		literal, ok := part.(*syntax.Lit)
		switch {
		case !ok:
			inQuotes := &syntax.DblQuoted{Parts: []syntax.WordPart{part}}
			body.WriteString(x.text(&syntax.Word{Parts: []syntax.WordPart{inQuotes}}))
		case quoted:
			body.WriteString(literal.Value)
		default:
			body.WriteString(word.Unescape(literal.Value, "$`\\"))
		}
	}
	x.Spend(body.Len() / trace.BytesPerWork)
	if r.Op == syntax.Hdoc {
		return body.String()
	}
	var stripped strings.Builder
	for line := range strings.Lines(body.String()) {
		stripped.WriteString(strings.TrimLeft(line, "\t"))
	}
	return stripped.String()
}

// processSubstitution returns the path that stands for <(…) or >(…).
func (x *expander) processSubstitution(substitution *syntax.ProcSubst) string {
	x.session.pipes++
	name, p := "/dev/fd/"+strconv.Itoa(62+x.session.pipes), x.process()
	if substitution.Op != syntax.CmdOut {
		outputs := x.substitutedOnce(substitution.Stmts).any().outputs()
		p.AssumeContents(name, outputs[x.ways.Choose(len(outputs))])
		return name
	}
	p.AssumeContents(name, word.Output)
	reader, st := x.shell, x.st
	x.afterwards = append(x.afterwards, func() {
		written, _ := p.Peek(name)
		reader.Process = reader.WithInput(written)
		reader.inSubshell(st, substitution.Stmts...)
	})
	return name
}
