package guard

import (
	"path"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/filter"
	"safety-net/core/internal/program"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// traceShell traces a command in the shell that the agent would start. Those listed start
// the user's own. The others start bash whatever SHELL says, or are not known not to.
func traceShell(p trace.Process, agent, code string) {
	if agent == "" || word.In(agent, "claude-code codex cursor opencode") {
		program.UsersShell(p, code)
	} else {
		p.Shell(code)
	}
}

// perform traces a call's scripts and file operations.
func perform(p trace.Process, c call.Call) {
	for _, script := range c.Scripts {
		code := p.Accept(script.Text)
		p = p.WrittenAs(code)
		switch script.Dialect {
		case call.Shell:
			traceShell(p, c.Agent, code)
		case call.PowerShell:
			program.PowerShell(p, code)
		case call.Cmd:
			program.Cmd(p, code)
		case call.SQL:
			program.SQL(p.BeginStep(code), "", effect.Target{}, code)
		}
	}
	if c.Deletion != "" {
		p.BeginStep(p.Accept(c.Deletion)).Perform(effect.DeleteHosted)
	}
	for _, file := range c.Files {
		name := p.Host().ExpandHome(strings.TrimPrefix(p.Accept(file.Path), "file://"))
		step := p.BeginStep(name)
		step.NoOtherEffects()
		fileOperation(step, name, file, c.Masks)
	}
}

func fileOperation(p trace.Process, name string, file call.File, masks bool) {
	switch file.Action {
	case call.Read:
		contents := p.Read(name)
		if !masks {
			p.ShowAgent(contents)
		}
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
	s := program.Search{Walk: secret.Walk{Folders: secret.Quick, SkipsIgnored: true}, Recursive: true}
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
