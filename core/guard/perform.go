package guard

import (
	"path"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/program"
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
		fileOperation(step, name, file)
	}
}

func fileOperation(p trace.Process, name string, file call.File) {
	switch file.Action {
	case call.Read:
		p.Read(name)
	case call.List:
		p.Use(name, patternIn(name, file.Glob))
	case call.Search:
		p.ReadTree(name)
		program.ReadMatching(p, name, word.Literal(file.Glob))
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
