package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"safety-net/core/audit"
	"safety-net/core/checkpoint/history"
	"safety-net/core/policy"
	"safety-net/core/policy/permit"
	"safety-net/core/redact"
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
	r.Command, r.Segment = redact.Text(r.Command), redact.Text(r.Segment) // cc-safety-net masks less.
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
		row.Report = report(m.host, &r)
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
			// The Checkpoints view reports a damaged store.
			m.taken[p.ID], _ = history.Of(m.host, places.Project, policy.Load(places)).List()
		}
	}
	return m.taken[p.ID]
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
	until := granted.Expires.Format("Mon 15:04")
	return said("Allowed until %s. Ask the agent to make the same call again.", until), err
}
