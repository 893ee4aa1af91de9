package dashboard

import (
	"slices"
	"strings"
	"time"

	"safety-net/core/audit"
	"safety-net/core/checkpoint/history"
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
	// Step is the call's number in the history, or 0.
	Step int64
	// Excepted is set when the policy now lets the call through for good.
	Excepted bool
	// Granted is the permit that lets the call through now.
	Granted *permit.Permit
	Report  string
}

// rowMaker makes the rows of one page, and reads each project's history once.
type rowMaker struct {
	*Server
	now     time.Time
	suspect func(*audit.Entry) bool
	day     string
	steps   map[string]map[history.CallKey]int64
	// exceptions are those of the policy in force.
	exceptions []string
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
	row.Step = m.stepsOf(row.Place)[history.CallKey{Session: r.Session, ID: r.CallID}]
	row.Excepted = m.isExcepted(&r)
	if r.Fingerprint != "" {
		row.Granted = r.Permit(m.host, m.now)
	}
	if row.Stopped {
		row.Report = report(m.host, &r)
	}
	return row, nil
}

func (m *rowMaker) stepsOf(p project) map[history.CallKey]int64 {
	if _, isRead := m.steps[p.ID]; !isRead {
		m.steps[p.ID] = nil
		if _, places, err := m.projects.open(p.ID); err == nil {
			m.steps[p.ID], _ = p.history(places).Numbers() // History reports a damaged store.
		}
	}
	return m.steps[p.ID]
}

// isExcepted reports whether the policy has all the exceptions that a refused call needs.
func (m *rowMaker) isExcepted(r *audit.Record) bool {
	isMissing := func(entry string) bool { return !slices.Contains(m.exceptions, entry) }
	return r.Exceptions != "" && !slices.ContainsFunc(strings.Split(r.Exceptions, "\n"), isMissing)
}
