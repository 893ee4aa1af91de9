// Command features times every feature as a whole process, on a small and a
// large setup, beside an empty Go program and, if it is named, cc-safety-net.
//
//	CGO_ENABLED=0 go build -o bin/ ./cli/cmd/...
//	go run ./benchmarks/features -peer 'node PATH/cc-safety-net.js'
//
// The programs take turns in random order, and the figures are medians.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"

	"safety-net/benchmarks/internal/bench"
)

// feature is one thing to time.
type feature struct {
	name   string
	input  string
	ours   []string // the program, from the installed folder or PATH, and its arguments
	theirs []string // cc-safety-net's arguments; nil if it lacks the feature
	floor  []string // what to compare with, if not the empty Go program
	// expect is text that our output must hold, or else the timing means nothing.
	// Without it the output must be empty.
	expect string
	before func()
	// measure replaces ours, for what is not a process.
	measure func() bench.Cost
}

type runner struct {
	rounds int
	only   *regexp.Regexp
	peer   []string
	floor  string
}

func main() {
	bin := flag.String("bin", "bin", "the folder that holds both programs")
	rounds := flag.Int("rounds", 15, "runs of each feature")
	only := flag.String("only", "", "time only the features whose setup and name match this pattern")
	peer := flag.String("peer", "", "the command that starts cc-safety-net")
	flag.Parse()
	log.SetFlags(0)
	pattern, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	r := runner{rounds: *rounds, only: pattern, peer: strings.Fields(*peer)}
	for _, s := range []setup{{"small", 20, 100, 3, 1}, {"large", 10_000, 200_000, 1000, 100}} {
		if err := r.run(*bin, s); err != nil {
			log.Fatal(err)
		}
	}
}

func (r runner) run(bin string, s setup) error {
	p, err := bench.New(bin)
	if err != nil {
		return err
	}
	defer p.Remove()
	r.floor = p.BuildFloor()
	s.prepare(p)
	fmt.Printf("\n%s: %d files, %d log records, %d custom rules\n", s.name, s.files, s.records, s.rules)
	fmt.Printf("%-34s %9s %8s %14s\n", "", "ms", "x floor", "x cc-safety-net")
	stop := func() {}
	defer func() { stop() }()
	pages := func(p *bench.Project) (pages []feature) {
		pages, stop = dashboardPages(p)
		return pages
	}
	for _, features := range []func(*bench.Project) []feature{
		s.calls, s.events, s.commands, s.history, s.settings, pages, s.agents,
	} {
		for _, f := range features(p) {
			if r.only.MatchString(s.name+" "+f.name) && p.Err == nil {
				r.time(p, f)
			}
		}
	}
	return p.Err
}

func (r runner) time(p *bench.Project, f feature) {
	if f.floor == nil {
		f.floor = []string{r.floor}
	}
	contenders := [][]string{f.ours, f.floor}
	if f.theirs != nil && len(r.peer) > 0 {
		contenders = append(contenders, append(r.peer[:len(r.peer):len(r.peer)], f.theirs...))
	}
	refused := false
	times := make([][]time.Duration, len(contenders))
	for range r.rounds {
		for _, i := range rand.Perm(len(contenders)) {
			if i == 0 {
				times[i] = append(times[i], f.runOurs(p).Wall)
			} else {
				cost, _ := p.Try(f.input, contenders[i][0], contenders[i][1:]...) // the peer refuses some large inputs
				times[i] = append(times[i], cost.Wall)
				refused = refused || i == 2 && f.expect == "" && strings.Contains(cost.Output, "deny")
			}
		}
	}
	ours, lead := bench.Median(times[0]), ""
	if refused {
		lead = "it refuses"
	} else if len(times) > 2 {
		lead = fmt.Sprintf("%.1f", bench.Median(times[2])/ours)
	}
	fmt.Printf("%-34s %9.1f %8.1f %14s\n", f.name, ours, ours/bench.Median(times[1]), lead)
}

func (f feature) runOurs(p *bench.Project) (cost bench.Cost) {
	if f.before != nil {
		f.before()
	}
	if f.measure != nil {
		cost = f.measure()
	} else {
		cost, _ = p.Try(f.input, f.ours[0], f.ours[1:]...) // a finding is an exit status; the output tells
	}
	if !strings.Contains(cost.Output, f.expect) || f.expect == "" && cost.Output != "" {
		p.Check(fmt.Errorf("%s: expected %q, got %.500q", f.name, f.expect, cost.Output))
	}
	return cost
}
