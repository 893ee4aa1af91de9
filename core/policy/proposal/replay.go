package proposal

import (
	"time"

	"safety-net/core/audit"
	"safety-net/core/guard"
	"safety-net/core/host/place"
	"safety-net/core/policy"
)

// The part of the log that is replayed.
const (
	ReplayDays = 7
	maxRecords = 2000
)

// Replay is how a proposal would judge the recent calls.
type Replay struct {
	Calls int    `json:"calls"` // the distinct ones that were judged again
	Flips []Flip `json:"flips"`
}

// Flip is a call whose verdict would change.
type Flip struct {
	Command string `json:"command"`
	Before  string `json:"before"`
	After   string `json:"after"`
	Rule    string `json:"ruleId"`
	Times   int    `json:"times"`
}

// Replay judges the newest logged calls twice, with the files as they are now:
// under the policy in force, and under the proposal. Nothing is run.
func (p *Proposal) Replay(now time.Time) Replay {
	h := p.places.Host
	query := audit.Query{All: true, Since: now.AddDate(0, 0, -ReplayDays), Limit: maxRecords}
	if p.Scope == policy.Project {
		query.Project = p.Before.Files.Root
	}
	records, _ := audit.Search(audit.Folder(h), query) // The logs command reports what is unreadable.
	keyOf := func(r audit.Record) [3]string { return [3]string{r.Dir, r.Tool, r.Subject()} }
	times := map[[3]string]int{}
	for _, r := range records {
		times[keyOf(r)]++
	}
	replay := Replay{Flips: []Flip{}}
	current, proposed := remembered(policy.Load), remembered(p.options.Load)
	for _, r := range records {
		count := times[keyOf(r)]
		delete(times, keyOf(r)) // Each distinct call is judged once.
		c, whole := r.Call()
		if !whole || count == 0 || p.Scope == policy.Project && policy.Root(guard.Locate(h, c)) != query.Project {
			continue
		}
		replay.Calls++
		before, after := guard.CheckWith(h, c, current), guard.CheckWith(h, c, proposed)
		if before.Verdict == after.Verdict {
			continue
		}
		stop := after.Finding
		if stop == nil {
			stop = before.Finding
		}
		replay.Flips = append(replay.Flips, Flip{
			Command: r.Subject(), Before: before.Verdict.String(), After: after.Verdict.String(),
			Rule: stop.Rule.ID, Times: count,
		})
	}
	return replay
}

// remembered loads each project's policy once.
func remembered(load func(*place.Map) *policy.Policy) func(*place.Map) *policy.Policy {
	loaded := map[string]*policy.Policy{}
	return func(places *place.Map) *policy.Policy {
		if loaded[places.Project] == nil {
			loaded[places.Project] = load(places)
		}
		return loaded[places.Project]
	}
}
