package guard

import (
	"cmp"
	"path"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/filter"
	"safety-net/core/internal/program"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// shellOf is the shell that runs a call's commands. One that comes from no agent is the user's own.
func shellOf(h *host.Host, c call.Call) string {
	if c.Agent == "" {
		return cmp.Or(c.Shell, h.Getenv("SHELL"))
	}
	return c.Shell
}

// perform traces a call's scripts, its request and its file operations.
func perform(p trace.Process, c call.Call) {
	served := serve(c.Request)
	for _, script := range c.Scripts {
		runScript(inFolder(p, script.Dir), script, shellOf(p.Host(), c), served)
	}
	if len(served.Matches) > 0 {
		program.Serve(p.BeginStep(p.Accept(c.Tool+" "+c.Request.Text)), served)
	}
	for _, file := range c.Files {
		name := p.Host().ExpandHome(strings.TrimPrefix(p.Accept(file.Path), "file://"))
		step := inFolder(p, file.Dir).BeginStep(name)
		step.NoOtherEffects()
		fileOperation(step, name, file, c.Masks)
	}
}

func inFolder(p trace.Process, dir string) trace.Process {
	if dir == "" {
		return p
	}
	return p.In(p.Host().ExpandHome(p.Accept(dir)))
}

func runScript(p trace.Process, script call.Script, shell string, served catalog.Served) {
	code := p.Accept(script.Source())
	p = p.WrittenAs(code)
	switch {
	case script.Args != nil:
		var args []string
		for _, arg := range script.Args {
			args = append(args, word.Literal(arg))
		}
		p.Run(args...)
	case script.Dialect == call.Shell:
		program.NamedShell(p, shell, code)
	case script.Dialect == call.PowerShell:
		program.PowerShell(p, code)
	case script.Dialect == call.Cmd:
		program.Cmd(p, code)
	case script.Dialect == call.SQL:
		program.SQL(p.BeginStep(code), served.Program, served.Target, code)
	}
}

// serve looks a request up in the catalog. The request may be nil.
func serve(request *call.Request) catalog.Served {
	if request == nil {
		return catalog.Served{}
	}
	var options []string
	for _, input := range request.Inputs {
		options = append(options, "--"+input.Name+"="+input.Value)
	}
	return catalog.ReadRequest(request.Server, request.Name, options)
}

// withoutIdleRequest drops a request that neither does anything to a service nor says
// where a script goes. Its inputs then stay out of the log and the list of checkpoints.
func withoutIdleRequest(c call.Call) call.Call {
	if len(c.Scripts) == 0 && len(serve(c.Request).Matches) == 0 {
		c.Request = nil
	}
	return c
}

func fileOperation(p trace.Process, name string, file call.File, masks bool) {
	switch file.Action {
	case call.Read:
		contents := p.Read(name)
		if !masks {
			p.ShowAgent(contents)
		}
	case call.Upload:
		p.SendAway(p.Read(name))
	case call.List:
		p.Use(name, patternIn(name, file.Glob))
	case call.Search:
		search(p, name, file)
	case call.Write, call.Edit:
		change := &effect.Change{Old: file.Old, New: file.New, Whole: file.Action == call.Write}
		p.Affect(name, effect.Effect{Kind: effect.Overwrite, Change: change})
	case call.Delete, call.DeleteTree:
		p.Delete(name, file.Action == call.DeleteTree)
	case call.Move:
		p.Affect(name, effect.Effect{Kind: effect.Move, Recursive: true})
		p.Edit(p.Host().ExpandHome(word.Literal(file.To)))
	}
}

func patternIn(folder, glob string) string {
	if glob == "" || path.IsAbs(glob) {
		return glob
	}
	return folder + "/" + word.Literal(glob)
}

// search traces an agent's own search tool. They all run ripgrep or imitate it, with
// hidden files included. Case is ignored, since some do so unasked.
func search(p trace.Process, name string, file call.File) {
	s := program.Search{Walk: secret.Walk{Quick: true, SkipsIgnored: true}, Recursive: true}
	s.Globs, s.GlobsOverride = strings.Fields(word.Literal(file.Glob)), true
	s.Lines.Patterns = []string{word.Given}
	if q := file.Query; q != nil {
		s.NamesOnly = q.NamesOnly
		s.Lines = filter.Search{
			Patterns: []string{p.Accept(q.Pattern)}, Syntax: filter.Perl, IgnoreCase: true, Before: q.Before, After: q.After,
		}
		if q.Literal {
			s.Lines.Syntax = filter.Fixed
		}
	}
	s.Trace(p, []string{name})
}
