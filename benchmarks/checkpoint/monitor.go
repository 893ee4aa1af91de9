package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"safety-net/benchmarks/internal/bench"
)

const monitoredToEmpty = 6 // both hooks of a call, against an empty program

// measureMonitor times both hooks of a shell call in trees of growing size, without and
// then with the file-system monitor of a git program.
func measureMonitor(bin, git string, largest, rounds int) error {
	met := true
	for _, files := range []int{20, 10_000, 100_000, 300_000} {
		if files > largest {
			break
		}
		scratch, err := bench.New(bin)
		if err != nil {
			return err
		}
		p := project{scratch}
		fmt.Printf("%d files\n", files)
		p.Generate(files, false)
		p.timeScans(rounds)
		met = p.timeMonitored(git, rounds) && met
		p.Remove()
		if p.Err != nil {
			return p.Err
		}
	}
	if !met {
		return errors.New("a target is missed")
	}
	return nil
}

// timeScans shows what the agent waits for without a monitor, when it pauses between calls
// and when it does not.
func (p project) timeScans(rounds int) {
	program := p.CopyProgram(filepath.Join(p.Bin, "safety-net-hook"), "hook.exe")
	send := func(payload string) bench.Cost { return p.Run(payload, program, "--claude-code") }
	p.step(0, send)
	p.awaitFirstScan()
	scan := p.shell().Wall
	for i, pause := range []time.Duration{2 * scan, 0} {
		var walls []time.Duration
		for round := range rounds {
			time.Sleep(pause)
			walls = append(walls, p.step(1+i*rounds+round, send).Wall)
		}
		fmt.Printf("  no monitor     %.1f ms, with calls %d ms apart\n", bench.Median(walls), pause.Milliseconds())
	}
}

// awaitFirstScan returns when the background process has saved all that the first call left.
func (p project) awaitFirstScan() {
	for last := int64(-1); p.Err == nil; time.Sleep(2 * time.Second) {
		size := p.storeBytes()
		if size == last {
			return
		}
		last = size
	}
}

func (p project) timeMonitored(git string, rounds int) bool {
	empty := p.BuildFloor()
	p.Run("", git, "fsmonitor--daemon", "start")
	defer func() { p.Check(p.Command(git, "fsmonitor--daemon", "stop").Run()) }()
	p.shell()
	return p.timeHooks("monitor", 1+2*rounds, rounds, empty, monitoredToEmpty)
}
