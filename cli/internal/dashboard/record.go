package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"safety-net/core/audit"
	"safety-net/core/checkpoint/history"
	"safety-net/core/policy"
	"safety-net/core/policy/permit"
	"safety-net/core/redact"
	"safety-net/core/rule"
	"safety-net/core/support/version"
)

// activityRow is one record, with all that can be done about it.
type activityRow struct {
	audit.Record
	// Key is the same each time that the row is shown.
	Key string
	// Heading is set on the first row of a day.
	Heading string
	At      time.Time
	Place   project
	Stopped bool
	Suspect bool
	// Checkpoint is the number of the one that was taken before the call, or 0.
	Checkpoint int64
	// Granted is the permit that lets the call through now.
	Granted *permit.Permit
	Report  string
}

// IssueForm is the address at which a mistaken stop is reported. The user cannot
// edit it before it is sent, so it names no rule of their own.
func (r activityRow) IssueForm() string {
	title := "Mistaken stop"
	if rule.Find(r.Rule) != nil {
		title += " by " + r.Rule
	}
	return version.Repository + "/issues/new?" + query("title", title)
}

// rowMaker makes the rows of one page, and reads each project's checkpoints once.
type rowMaker struct {
	*Server
	now     time.Time
	suspect func(*audit.Entry) bool
	day     string
	taken   map[string][]history.Checkpoint
}

func (m *rowMaker) make(e *audit.Entry) (activityRow, error) {
	r, err := e.Record()
	if err != nil {
		return activityRow{}, err
	}
	r.Command, r.Segment = redact.Text(r.Command), redact.Text(r.Segment) // cc-safety-net masks less
	row := activityRow{Record: r, Key: digest(r.Line), At: e.Time.Local(), Stopped: e.Stopped(), Suspect: m.suspect(e)}
	if day := dayName(e.Time, m.now); day != m.day {
		m.day, row.Heading = day, day
	}
	row.Place = m.projects.add(e.Project)
	for _, c := range m.checkpointsOf(row.Place) {
		if c.Preceded(r.Session, r.CallID) {
			row.Checkpoint = c.Number
		}
	}
	if r.Fingerprint != "" {
		row.Granted = r.Permit(m.host, m.now)
	}
	if row.Stopped {
		row.Report = m.report(&r)
	}
	return row, nil
}

func (m *rowMaker) checkpointsOf(p project) []history.Checkpoint {
	if m.taken == nil {
		m.taken = map[string][]history.Checkpoint{}
	}
	if _, read := m.taken[p.ID]; !read {
		m.taken[p.ID] = nil
		if _, places, err := m.projects.open(p.ID); err == nil {
			m.taken[p.ID], _ = history.Of(m.host, places.Project, policy.Load(places)).List() // Checkpoints reports a damaged store
		}
	}
	return m.taken[p.ID]
}

// report describes a mistaken stop, without the paths that would name the user or the project.
func (s *Server) report(r *audit.Record) string {
	text := fmt.Sprintf("safety-net %s stopped a call that I think is safe.\n\nCall: %s\nStopped part: %s\nVerdict: %s, by %s, at level %s\nAgent: %s (%s)\n\nWhy it is safe:\n",
		r.Version, r.Command, r.Segment, r.Verdict, r.Rule, r.Level, r.Agent, r.Tool)
	for _, masked := range [][2]string{{cmp.Or(r.Project, r.Dir), "<project>"}, {s.host.Home, "~"}} {
		if len(masked[0]) > 1 {
			text = strings.NewReplacer(masked[0], masked[1], strings.ReplaceAll(masked[0], "/", `\`), masked[1]).Replace(text)
		}
	}
	return text
}

func (s *Server) allow(r *request) (reply, error) {
	lasting, err := time.ParseDuration(cmp.Or(r.FormValue("for"), "0s"))
	if err != nil || lasting < 0 || lasting > permit.MaxLifetime {
		return reply{}, errors.New("an exception lasts for a time such as 30m or 2h, of at most 168h")
	}
	refused, err := audit.Refusal(audit.Folder(s.host), r.FormValue("id"))
	if err != nil {
		return reply{}, fmt.Errorf("this call cannot be allowed: %w", err)
	}
	granted, err := refused.Allow(s.host, lasting, r.now)
	if granted.Once {
		return said("Allowed once. Ask the agent to make the same call again."), err
	}
	return said("Allowed until %s. Ask the agent to make the same call again.", granted.Expires.Format("Mon 15:04")), err
}
