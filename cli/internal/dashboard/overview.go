package dashboard

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"safety-net/core/audit"
	"safety-net/core/checkpoint/history"
	"safety-net/core/rule"
	"safety-net/installer"
)

const (
	overviewDays = 7
	topCount     = 5
)

type overviewView struct {
	frame
	Window                       int
	Total, Denied, Asked, Failed int
	// Spared counts the calls that only a trial let through. Masked and Leaked count outputs with a secret.
	Spared, Masked, Leaked int
	Stops, Calls           []bar
	Commands, Rules        []tally
	Agents                 []agentRow
	ActiveRules, AllRules  int
	Checkpoints            history.Status
	// Installed is the version that agents call, when that is not this one.
	Installed, Version string
}

// bar is one day of a chart. Its heights are percentages.
type bar struct {
	Day                 time.Time
	Count, Asked        int
	Height, AskedHeight float64
}

// Top is where the bar starts, counted down from the top of the chart.
func (b bar) Top() float64 { return 100 - b.Height }

// tally is one row of a list of the most frequent. Most is the count of the first row.
type tally struct {
	Name        string
	Count, Most int
}

// Digest identifies the row in an address, however long its name is.
func (t tally) Digest() string { return digest(t.Name) }

func (s *Server) overview(r *request) (reply, error) {
	v := overviewView{frame: s.frame(r, "Overview", "What your agents did in every project, and what protects this one.")}
	v.Window = min(overviewDays, v.Policy.RetentionDays)
	entries, _ := s.log.Since(midnight(r.now, v.Window-1)) // Activity reports what cannot be read.
	v.count(entries, r.now)
	for _, known := range rule.All() {
		v.AllRules++
		if v.Policy.Verdict(known) != rule.Allow {
			v.ActiveRules++
		}
	}
	v.Checkpoints = s.historyOf(r).Status()
	in, err := installer.New(s.host, s.agents, r.places.Project)
	if err != nil {
		return reply{}, err
	}
	v.Agents = slices.DeleteFunc(s.agentRows(in), func(a agentRow) bool { return !a.Present() })
	if installed := in.InstalledVersion(in.Site.Hook.Path); installed != in.Version {
		v.Installed, v.Version = installed, in.Version
	}
	return reply{"overview", v}, nil
}

// count takes the entries newest first, and so walks the days backwards.
func (v *overviewView) count(entries []*audit.Entry, now time.Time) {
	v.Stops, v.Calls = make([]bar, v.Window), make([]bar, v.Window)
	for i := range v.Window {
		day := midnight(now, v.Window-1-i)
		v.Stops[i].Day, v.Calls[i].Day = day, day
	}
	commands, rules, day := map[string]int{}, map[string]int{}, v.Window-1
	for _, e := range entries {
		for e.Time.Before(v.Calls[day].Day) {
			day--
		}
		if e.OfOutput {
			v.countOutput(e)
			continue
		}
		v.Total++
		v.Calls[day].Count++
		if e.Spared {
			v.Spared++
		}
		if !e.Stopped() {
			continue
		}
		v.Stops[day].Count++
		commands[e.Headline]++
		rules[e.Rule]++
		if e.Verdict == rule.Ask.String() {
			v.Asked++
			v.Stops[day].Asked++
		} else {
			v.Denied++
		}
		if e.Failed {
			v.Failed++
		}
	}
	v.Commands, v.Rules = top(commands), top(rules)
	scale(v.Stops)
	scale(v.Calls)
}

func (v *overviewView) countOutput(e *audit.Entry) {
	if e.Leaked {
		v.Leaked++
	} else {
		v.Masked++
	}
}

func scale(bars []bar) {
	most := 1
	for _, b := range bars {
		most = max(most, b.Count)
	}
	for i, b := range bars {
		bars[i].Height, bars[i].AskedHeight = float64(100*b.Count)/float64(most), float64(100*b.Asked)/float64(most)
	}
}

func top(counts map[string]int) (tallies []tally) {
	delete(counts, "")
	mostFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	names := slices.SortedFunc(maps.Keys(counts), mostFirst)
	for _, name := range names[:min(len(names), topCount)] {
		tallies = append(tallies, tally{name, counts[name], counts[names[0]]})
	}
	return tallies
}
