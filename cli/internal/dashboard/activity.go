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
	"safety-net/core/checkpoint/history"
	"safety-net/core/policy"
	"safety-net/core/policy/proposal"
	"safety-net/core/rule"
)

const pageSize = 50

type activityView struct {
	frame
	Query   url.Values
	Days    int
	Windows []int
	// Shortened is set when the address asks for more days than the log keeps.
	Shortened bool
	// LogIsOff is set when the environment switches logging off.
	LogIsOff bool
	// Command is the stopped command that the list is narrowed to, if it is.
	Command string
	// Kinds, Agents and Places are the filters, each counted under all the others.
	Kinds, Agents, Places []choice
	Rows                  []activityRow
	// Grants are the permits and exceptions in force.
	Grants []proposal.Grant

	First, Last, Matching, Total, Unreadable int
	Page                                     int
}

// choice is one option of a filter or a setting.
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
	v := activityView{
		frame: s.frame(r, "Activity", "Every logged call, in every project."),
		Query: with(r.Form, "project", ""), LogIsOff: audit.Folder(s.host) == "",
	}
	if err := v.chooseWindow(); err != nil {
		return reply{}, err
	}
	entries, unreadable := s.log.Since(midnight(r.now, v.Days-1))
	suspect := audit.Suspects(entries)
	matching := v.filter(entries, suspect)
	page, _ := strconv.Atoi(v.Query.Get("page")) // Anything but a number is the first page.
	v.Page = max(min(page, (len(matching)+pageSize-1)/pageSize), 1)
	v.First, v.Last = (v.Page-1)*pageSize+1, min(v.Page*pageSize, len(matching))
	v.Matching, v.Total, v.Unreadable = len(matching), len(entries), unreadable

	v.Grants = proposal.Grants(r.places, r.now)

	rows := rowMaker{
		Server: s, now: r.now, suspect: suspect,
		steps: map[string]map[history.CallKey]int64{}, exceptions: v.Policy.Settings.List(policy.Exceptions),
	}
	for _, e := range matching[v.First-1 : v.Last] {
		if row, err := rows.make(e); err == nil {
			v.Rows = append(v.Rows, row)
		} else {
			v.Unreadable++
		}
	}
	return reply{"activity", v}, nil
}

// chooseWindow shortens a period that is too long, since a bookmark outlasts a change of the retention.
func (v *activityView) chooseWindow() error {
	kept := v.KeptDays()
	days, err := strconv.Atoi(cmp.Or(v.Query.Get("days"), strconv.Itoa(kept)))
	if err != nil || days < 1 {
		return fmt.Errorf("days must be a whole number from 1 to %d, which is how long the log is kept", kept)
	}
	v.Days, v.Shortened = min(days, kept), days > kept
	windows := slices.DeleteFunc([]int{1, 7, 30, 90, 180, 365, kept, v.Days}, func(days int) bool { return days > kept })
	slices.Sort(windows)
	v.Windows = slices.Compact(windows)
	return nil
}

// filter selects the entries that the query asks for, and counts the choices.
//
// A choice's count is the number of rows that choosing it would give. So each of the
// three counted filters is tallied under the other two, and not under itself.
func (v *activityView) filter(entries []*audit.Entry, suspect func(*audit.Entry) bool) (matching []*audit.Entry) {
	v.Kinds = []choice{
		{"", "All", 0}, {"stopped", "Stopped", 0}, {"deny", "Denied", 0}, {"ask", "Asked", 0},
		{"allow", "Allowed", 0}, {"error", "Guard errors", 0}, {"suspect", "Possibly mistaken", 0},
	}
	alwaysOffered := len(v.Kinds)
	v.Kinds = append(v.Kinds,
		choice{"spared", "Would be stopped", 0}, choice{"lifted", "Stop lifted", 0},
		choice{"masked", "Secret masked", 0}, choice{"leaked", "Secret leaked", 0})
	kind := max(slices.IndexFunc(v.Kinds, func(c choice) bool { return c.Value == v.Query.Get("show") }), 0)
	mentions := searchFor(v.Query.Get("q"), v.server.host.Home)
	agent, place := v.Query.Get("agent"), v.Query.Get("in")
	session, ruleID, command := v.Query.Get("session"), v.Query.Get("rule"), v.Query.Get("command")
	agents, places := map[string]int{agent: 0}, map[string]int{place: 0}
	is := func(wanted, got string) bool { return wanted == "" || wanted == got }
	for _, e := range entries {
		if !is(session, e.Session) || !is(ruleID, e.Rule) || !mentions(e) {
			continue
		}
		if command != "" {
			if !e.Stopped() || digest(e.Headline) != command {
				continue
			}
			v.Command = e.Headline
		}
		stopped, asked := e.Stopped(), e.Verdict == rule.Ask.String()
		// These are in the order of v.Kinds.
		kinds := [...]bool{
			true, stopped, stopped && !asked, asked, !stopped && !e.OfOutput, e.Failed, suspect(e),
			e.Spared, e.Lifted, e.OfOutput && !e.Leaked, e.Leaked,
		}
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
	isIdle := func(c choice) bool { return c.Count == 0 && c.Value != v.Query.Get("show") }
	v.Kinds = slices.Concat(v.Kinds[:alwaysOffered], slices.DeleteFunc(v.Kinds[alwaysOffered:], isIdle))
	v.Agents, v.Places = choices(agents, v.AgentName), choices(places, v.Tilde)
	return matching
}

// searchFor returns the test of whether an entry holds every word of a search. Pages
// show the home folder as "~", and a record may have it either way, so both are tried.
func searchFor(text, home string) func(*audit.Entry) bool {
	home = strings.ToLower(cmp.Or(home, "~")) + "/"
	var words [][]string
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		spellings := []string{strings.ReplaceAll(word, "~/", home), word, strings.ReplaceAll(word, home, "~/")}
		words = append(words, slices.Compact(spellings))
	}
	return func(e *audit.Entry) bool {
		isMentioned := func(spelling string) bool { return e.Mentions([]string{spelling}) }
		for _, spellings := range words {
			if !slices.ContainsFunc(spellings, isMentioned) {
				return false
			}
		}
		return true
	}
}

func choices(counts map[string]int, label func(string) string) (all []choice) {
	delete(counts, "")
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, choice{value, label(value), counts[value]})
	}
	return all
}
