package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"safety-net/benchmarks/internal/bench"
	"safety-net/core/host"
	"safety-net/core/policy/permit"
)

// send runs the hook for an event of a shell call.
func send(p *bench.Project, event string, id int, output string) bench.Cost {
	return p.Run(p.Event(event, id, "go generate", output), installed(p, "safety-net-hook")[0], "--claude-code")
}

// step is a prompt, and a shell call that changes a file.
func step(p *bench.Project) {
	id := p.Changes
	send(p, "UserPromptSubmit", id, "")
	send(p, "PreToolUse", id, "")
	p.Change()
	send(p, "PostToolUse", id, "")
}

// command is a feature that runs safety-net.
func command(p *bench.Project, expect string, args ...string) feature {
	return feature{name: strings.Join(args, " "), ours: installed(p, "safety-net", args...), expect: expect}
}

// events is the hook at a prompt, after a call and at the end of a turn.
func (s setup) events(p *bench.Project) []feature {
	output := repeat(10*s.scale, "ok   example.com/app/part%d  0.012s\n")
	event := func(name string) func() bench.Cost {
		return func() bench.Cost { return send(p, name, 0, "") }
	}
	result := func() bench.Cost {
		id := p.Changes
		send(p, "PreToolUse", id, "")
		p.Change()
		return send(p, "PostToolUse", id, output)
	}
	return []feature{
		{name: "hook: result, one file changed", measure: result},
		{name: "hook: prompt", measure: event("UserPromptSubmit")},
		{name: "hook: end of turn", measure: event("Stop")},
	}
}

// history is the commands that show steps and take them back.
func (s setup) history(p *bench.Project) []feature {
	afterStep := func(f feature) feature {
		f.before = func() {
			step(p)
			p.Run("", installed(p, "safety-net")[0], "show", "1") // This waits for the step's scan.
		}
		return f
	}
	return []feature{
		command(p, "Prompt", "list"),
		command(p, "Prompt", "list", "--all"),
		command(p, "prompts", "list", "--json"),
		command(p, "source_", "show", "1"),
		command(p, "source_", "diff", "1"),
		afterStep(command(p, "source_", "revert", "--dry-run")),
		afterStep(command(p, "source_", "revert")),
		afterStep(command(p, "source_", "undo")),
	}
}

// settings is the commands around environment files, permits and a team's hooks.
func (s setup) settings(p *bench.Project) []feature {
	set := command(p, "LOG_LEVEL", "env", "set", "LOG_LEVEL", "debug")
	settings, err := os.ReadFile(filepath.Join(p.Dir, ".env"))
	p.Check(err)
	set.before = func() { write(p, filepath.Join(p.Dir, ".env"), string(settings)) }
	permits := permit.Store{Host: host.Current(), UserFolder: filepath.Join(p.Home, ".cc-safety-net")}
	for i := range 3 * s.scale {
		id := fmt.Sprintf("%016x", i)
		granted := permit.Permit{Fingerprint: strings.Repeat(id, 4), LogID: id, Summary: "deploy " + id}
		_, err := permits.Grant(granted, time.Hour, time.Now())
		p.Check(err)
	}
	install := command(p, "settings.json", "install", "--project", "--claude-code")
	install.before = func() { p.Check(os.RemoveAll(filepath.Join(p.Dir, ".claude"))) }
	return []feature{
		command(p, "API_TOKEN", "env", "list"),
		set,
		command(p, "deploy", "permits"),
		{name: "logs --follow, to its first lines", expect: "claude-code", measure: func() bench.Cost { return follow(p) }},
		install,
	}
}

// follow times `logs --follow` until it has shown a record.
func follow(p *bench.Project) bench.Cost {
	logs := p.Command(installed(p, "safety-net")[0], "logs", "--follow", "--json", "--since", "30")
	output, err := logs.StdoutPipe()
	started := time.Now()
	if err == nil {
		err = logs.Start()
	}
	if err != nil {
		p.Check(err)
		return bench.Cost{}
	}
	giveUp := time.AfterFunc(10*time.Second, func() { _ = logs.Process.Kill() })
	defer giveUp.Stop()
	line, err := bufio.NewReader(output).ReadString('\n')
	wall := time.Since(started)
	p.Check(errors.Join(err, logs.Process.Kill()))
	_ = logs.Wait() // It reports the kill.
	return bench.Cost{Wall: wall, Output: line}
}
