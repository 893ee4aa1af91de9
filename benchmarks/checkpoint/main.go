// Command checkpoint times the whole hook, checkpoint included, against
// `git stash create` plus `git update-ref`. It exits 1 if a target is missed.
//
//	CGO_ENABLED=0 go build -o bin/ ./cli/cmd/... && go run ./benchmarks/checkpoint
//
// The two take turns as fresh processes on the same generated repository, which
// has uncommitted changes and one more before each call.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"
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
	loose := flag.Bool("loose", false, "leave the repository's objects unpacked")
	flag.Parse()
	log.SetFlags(0)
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
	if !met {
		os.Exit(1)
	}
}

func measure(bin string, s size, rounds int, loose bool) (met bool, err error) {
	home, err := os.MkdirTemp("", "checkpoint-benchmark-")
	if err != nil {
		return false, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	p := &project{home: home, dir: filepath.Join(home, "app")}
	if p.bin, err = filepath.Abs(bin); err != nil {
		return false, err
	}
	p.generate(s.files, loose)
	fmt.Printf("%d files, %d MB\n", s.files, p.bytes>>20)
	met = firstCall(p)
	met = race(p, "edit", s.edit, rounds, p.edit) && met
	met = race(p, "shell", s.shell, rounds, p.shell) && met
	return met, p.err
}

// firstCall also checks that its checkpoint brings back every file.
func firstCall(p *project) bool {
	before := p.digest()
	cost, disk := p.shell(), p.storeBytes()>>20
	p.check(os.Rename(filepath.Join(p.dir, "src"), filepath.Join(p.home, "moved")))
	undo := p.run("", filepath.Join(p.bin, "safety-net"), "undo", "1")
	complete := p.digest() == before
	met := complete && cost.wall <= firstCallTime && cost.memory>>20 < firstCallMB && disk < firstCallMB
	fmt.Printf("  first  %.2f s (CPU %.2f s), %d MB of memory, %d MB of disk; all restored in %.2f s: %t  %s\n",
		cost.wall.Seconds(), cost.cpu.Seconds(), cost.memory>>20, disk, undo.wall.Seconds(), complete, verdict(met))
	// Git would otherwise read every restored file in each call.
	time.Sleep(time.Second)
	p.git("status", "--short")
	p.shell()
	return met
}

func race(p *project, name string, target float64, rounds int, hook func() cost) bool {
	runners := []func() cost{hook, p.stash}
	var walls, cpus [2][]time.Duration
	for range rounds {
		p.change()
		for _, i := range rand.Perm(len(runners)) {
			c := runners[i]()
			walls[i], cpus[i] = append(walls[i], c.wall), append(cpus[i], c.cpu)
		}
	}
	ratio := median(walls[1]) / median(walls[0])
	fmt.Printf("  %-6s %.1f ms against %.1f ms: %.1f times faster (CPU %.1f), target %g  %s\n",
		name, median(walls[0]), median(walls[1]), ratio, median(cpus[1])/median(cpus[0]), target, verdict(ratio >= target))
	return ratio >= target
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

func verdict(met bool) string {
	if met {
		return "ok"
	}
	return "MISSED"
}
