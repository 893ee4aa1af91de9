package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"safety-net/agents/all"
	"safety-net/benchmarks/internal/bench"
	"safety-net/core/hook"
	"safety-net/core/host"
)

const (
	historyTime    = 200 // in milliseconds, for each command
	hooksToEmpty   = 4   // both hooks of a call, against an empty program
	stepsPerPrompt = 10
)

// measureHistory times the commands on a long history, and the two hooks that add to it.
func measureHistory(bin string, steps, rounds int) (met bool, err error) {
	scratch, err := bench.New(bin)
	if err != nil {
		return false, err
	}
	defer scratch.Remove()
	p := project{scratch}
	p.Generate(300, false)
	empty := p.BuildFloor()
	// A process for each event would make the history the same, and take minutes.
	h := host.Current()
	h.Home, h.Env = p.Home, p.Command("").Env
	for i := range steps {
		p.step(i, func(payload string) bench.Cost {
			process := hook.Process{Host: h, Stdin: strings.NewReader(payload), Stdout: os.Stdout, Stderr: os.Stderr}
			hook.Run(all.Default(), process)
			return bench.Cost{}
		})
	}
	fmt.Printf("%d steps\n", steps)
	met = p.timeHooks("both hooks", steps, rounds, empty, hooksToEmpty)
	for _, line := range []string{
		"list", "list --json", "show " + strconv.Itoa(steps/2), "revert", "undo --dry-run -- " + p.Changed,
	} {
		var walls, cpus []time.Duration
		for range min(rounds, steps/stepsPerPrompt) {
			c := p.Run("", filepath.Join(p.Bin, "safety-net"), strings.Fields(line)...)
			walls, cpus = append(walls, c.Wall), append(cpus, c.CPU)
		}
		name, _, _ := strings.Cut(line, " -- ")
		isQuick := bench.Median(walls) < historyTime
		fmt.Printf("  %-14s %.0f ms (CPU %.0f)  %s\n", name, bench.Median(walls), bench.Median(cpus), verdict(isQuick))
		met = met && isQuick
	}
	return met, p.Err
}

// step changes a file between the hooks of a shell call, and returns what those cost.
func (p project) step(number int, send func(payload string) bench.Cost) bench.Cost {
	event := func(name string) bench.Cost { return send(p.Event(name, number, "go generate ./...", "")) }
	if number%stepsPerPrompt == 0 {
		event("UserPromptSubmit")
	}
	before := event("PreToolUse")
	p.Change()
	after := event("PostToolUse")
	return bench.Cost{Wall: before.Wall + after.Wall, CPU: before.CPU + after.CPU}
}

func (p project) timeHooks(name string, first, rounds int, empty string, target float64) bool {
	var walls, cpus [2][]time.Duration
	program := p.CopyProgram(filepath.Join(p.Bin, "safety-net-hook"), fmt.Sprint("hook-", first, ".exe"))
	send := func(payload string) bench.Cost { return p.Run(payload, program, "--claude-code") }
	for i := range rounds {
		for j, c := range [...]bench.Cost{p.step(first+i, send), p.Run("", empty)} {
			walls[j], cpus[j] = append(walls[j], c.Wall), append(cpus[j], c.CPU)
		}
	}
	ratio := bench.Median(walls[0]) / bench.Median(walls[1])
	fmt.Printf("  %-14s %.1f ms: %.1f times one run of an empty program (CPU %.1f), target %g  %s\n",
		name, bench.Median(walls[0]), ratio, bench.Median(cpus[0])/bench.Median(cpus[1]), target, verdict(ratio <= target))
	return ratio <= target
}
