package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/audit"
	"safety-net/core/rule"
)

const pageSize = 50

type activityView struct {
	frame
	Query   url.Values
	Days    int
	Windows []int
	// Kinds, Agents and Places are the filters, each counted under all the others.
	Kinds, Agents, Places []choice
	Rows                  []activityRow

	First, Last, Matching, Total, Unreadable int
	Page                                     int
}

type choice struct {
	Value, Label string
	Count        int
}

// With is the address of this view with some filters changed, from its first page.
func (v activityView) With(pairs ...any) string {
	return linkTo("activity", with(with(v.Query, "page", ""), pairs...))
}

// Turn is the address of a page before or after this one.
func (v activityView) Turn(pages int) string { return v.With("page", v.Page+pages) }

func (s *Server) activity(r *request) (reply, error) {
	v := activityView{frame: s.frame(r, "Activity", "Every logged call, in every project."), Query: with(r.Form, "project", "")}
	if err := v.chooseWindow(); err != nil {
		return reply{}, err
	}
	entries, unreadable := s.log.Since(midnight(r.now, v.Days-1))
	suspect := audit.Suspects(entries)
	matching := v.filter(entries, suspect)
	page, _ := strconv.Atoi(v.Query.Get("page")) // anything else is the first
	v.Page = max(min(page, (len(matching)+pageSize-1)/pageSize), 1)
	v.First, v.Last = (v.Page-1)*pageSize+1, min(v.Page*pageSize, len(matching))
	v.Matching, v.Total, v.Unreadable = len(matching), len(entries), unreadable

	rows := rowMaker{Server: s, now: r.now, suspect: suspect}
	for _, e := range matching[v.First-1 : v.Last] {
		if row, err := rows.make(e); err == nil {
			v.Rows = append(v.Rows, row)
		} else {
			v.Unreadable++
		}
	}
	return reply{"activity", v}, nil
}

func (v *activityView) chooseWindow() (err error) {
	retention := v.Policy.RetentionDays
	v.Days, err = strconv.Atoi(cmp.Or(v.Query.Get("days"), strconv.Itoa(retention)))
	if err != nil || v.Days < 1 || v.Days > retention {
		return fmt.Errorf("days must be a whole number from 1 to %d, which is how long the log is kept", retention)
	}
	windows := slices.DeleteFunc([]int{1, 7, 30, 90, 180, 365, retention, v.Days}, func(days int) bool { return days > retention })
	slices.Sort(windows)
	v.Windows = slices.Compact(windows)
	return nil
}

// filter selects the entries that the query asks for, and counts the choices.
func (v *activityView) filter(entries []*audit.Entry, suspect func(*audit.Entry) bool) (matching []*audit.Entry) {
	v.Kinds = []choice{
		{"", "All", 0}, {"stopped", "Stopped", 0}, {"deny", "Denied", 0}, {"ask", "Asked", 0}, {"allow", "Allowed", 0},
		{"error", "Guard errors", 0}, {"suspect", "Possibly mistaken", 0},
	}
	kind := max(slices.IndexFunc(v.Kinds, func(c choice) bool { return c.Value == v.Query.Get("show") }), 0)
	words := strings.Fields(strings.ToLower(v.Query.Get("q")))
	agent, place, session, ruleID := v.Query.Get("agent"), v.Query.Get("in"), v.Query.Get("session"), v.Query.Get("rule")
	agents, places := map[string]int{agent: 0}, map[string]int{place: 0}
	is := func(wanted, got string) bool { return wanted == "" || wanted == got }
	for _, e := range entries {
		if !is(session, e.Session) || !is(ruleID, e.Rule) || !e.Mentions(words) {
			continue
		}
		stopped, asked := e.Stopped(), e.Verdict == rule.Ask.String()
		kinds := [...]bool{true, stopped, stopped && !asked, asked, !stopped, e.Failed, suspect(e)}
		ofAgent, ofPlace := is(agent, e.Agent), is(place, e.Project)
		if kinds[kind] && ofPlace {
			agents[e.Agent]++
		}
		if kinds[kind] && ofAgent {
			places[e.Project]++
		}
		if !ofAgent || !ofPlace {
			continue
		}
		for i, isOfKind := range kinds {
			if isOfKind {
				v.Kinds[i].Count++
			}
		}
		if kinds[kind] {
			matching = append(matching, e)
		}
	}
	v.Agents, v.Places = choices(agents, v.AgentName), choices(places, v.Tilde)
	return matching
}

func choices(counts map[string]int, label func(string) string) (all []choice) {
	delete(counts, "")
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, choice{value, label(value), counts[value]})
	}
	return all
}
