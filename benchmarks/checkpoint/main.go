// Command checkpoint times the whole hook, checkpoint included, against
// `git stash create` plus `git update-ref`. It exits 1 if a target is missed.
//
//	CGO_ENABLED=0 go build -o bin/ ./cli/cmd/... && go run ./benchmarks/checkpoint
//
// The two take turns as fresh processes on the same generated repository, which
// has uncommitted changes and one more before each call. It also shows what a
// scan adds to a call, beside the least that any scan can take, and what the commands
// take on a long history.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"safety-net/benchmarks/internal/bench"
)

// size is a tree, and how many times faster than git the hook must be on it.
type size struct {
	files       int
	edit, shell float64
}

const (
	firstCallTime = 5 * time.Second
	firstCallMB   = 200 // of memory, and of disk
)

func main() {
	bin := flag.String("bin", "bin", "the folder that holds both programs")
	rounds := flag.Int("rounds", 41, "calls of each kind on each tree")
	largest := flag.Int("largest", 50_000, "leave out trees with more files than this")
	steps := flag.Int("steps", 5000, "the length of the history that is timed; 0 leaves that out")
	loose := flag.Bool("loose", false, "leave the repository's objects unpacked")
	list := flag.String("stat", "", "only time a stat of each file in this list; the benchmark runs itself so")
	monitor := flag.String("monitor", "", "only time both hooks, with and without the file-system monitor of this git")
	flag.Parse()
	log.SetFlags(0)
	if *list != "" {
		printStatTime(*list)
		return
	}
	if *monitor != "" {
		if err := measureMonitor(*bin, *monitor, *largest, *rounds); err != nil {
			log.Fatal(err)
		}
		return
	}
	met := true
	for _, s := range []size{{300, 2, 1.5}, {7000, 2, 1.5}, {50_000, 10, 1.5}} {
		if s.files > *largest {
			continue
		}
		ok, err := measure(*bin, s, *rounds, *loose)
		if err != nil {
			log.Fatal(err)
		}
		met = met && ok
	}
	if *steps > 0 {
		ok, err := measureHistory(*bin, *steps, *rounds)
		if err != nil {
			log.Fatal(err)
		}
		met = met && ok
	}
	if !met {
		os.Exit(1)
	}
}

func measure(bin string, s size, rounds int, loose bool) (met bool, err error) {
	scratch, err := bench.New(bin)
	if err != nil {
		return false, err
	}
	defer scratch.Remove()
	p := project{scratch}
	p.Generate(s.files, loose)
	fmt.Printf("%d files, %d MB\n", s.files, p.Bytes>>20)
	met = firstCall(p)
	met = race(p, "edit", s.edit, rounds, p.edit) && met
	met = race(p, "shell", s.shell, rounds, p.shell) && met
	compareWithStat(p, rounds)
	return met, p.Err
}

// firstCall also checks that its checkpoint brings back every file.
func firstCall(p project) bool {
	before := p.digest()
	cost, disk := p.shell(), p.storeBytes()>>20
	p.Check(os.Rename(filepath.Join(p.Dir, "src"), filepath.Join(p.Home, "moved")))
	undo := p.Run("", filepath.Join(p.Bin, "safety-net"), "undo", "1")
	complete := p.digest() == before
	met := complete && cost.Wall <= firstCallTime && cost.Memory>>20 < firstCallMB && disk < firstCallMB
	fmt.Printf("  first  %.2f s (CPU %.2f s), %d MB of memory, %d MB of disk; all restored in %.2f s: %t  %s\n",
		cost.Wall.Seconds(), cost.CPU.Seconds(), cost.Memory>>20, disk, undo.Wall.Seconds(), complete, verdict(met))
	// Git would otherwise read every restored file in each call.
	time.Sleep(time.Second)
	p.Git("status", "--short")
	p.shell()
	return met
}

func race(p project, name string, target float64, rounds int, hook func() bench.Cost) bool {
	runners := []func() bench.Cost{hook, p.stash}
	var walls, cpus [2][]time.Duration
	for range rounds {
		p.Change()
		for _, i := range rand.Perm(len(runners)) {
			c := runners[i]()
			walls[i], cpus[i] = append(walls[i], c.Wall), append(cpus[i], c.CPU)
		}
	}
	hookTime, stashTime := bench.Median(walls[0]), bench.Median(walls[1])
	ratio := stashTime / hookTime
	cpuRatio := bench.Median(cpus[1]) / bench.Median(cpus[0])
	fmt.Printf("  %-6s %.1f ms against %.1f ms: %.1f times faster (CPU %.1f), target %g  %s\n",
		name, hookTime, stashTime, ratio, cpuRatio, target, verdict(ratio >= target))
	return ratio >= target
}

func verdict(met bool) string {
	if met {
		return "ok"
	}
	return "MISSED"
}
