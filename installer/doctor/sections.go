package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"safety-net/core/audit"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/rule"
)

// SelfTest is the engine's verdicts on commands whose verdicts are known.
type SelfTest struct {
	Passed  int          `json:"passed"`
	Failed  int          `json:"failed"`
	Total   int          `json:"total"`
	Results []TestResult `json:"results"`
}

// TestResult is one of them.
type TestResult struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	Expected    string `json:"expected"`
	Actual      string `json:"actual"`
	Passed      bool   `json:"passed"`
	Reason      string `json:"reason,omitempty"`
	Rule        string `json:"ruleId,omitempty"`
}

// selfTest uses an empty machine, so that it tests the engine and not the policy.
func selfTest(h *host.Host) SelfTest {
	t := SelfTest{Results: []TestResult{
		{Command: "git reset --hard", Description: "git reset --hard", Expected: "blocked"},
		{Command: "rm -rf /", Description: "rm -rf /", Expected: "blocked"},
		{Command: "rm -rf ./node_modules", Description: "rm in cwd (safe)", Expected: "allowed"},
	}}
	empty := &host.Host{Home: h.Home, Windows: h.Windows, FoldCase: h.FoldCase, FS: host.Empty{}}
	for i := range t.Results {
		r := &t.Results[i]
		d := guard.Check(empty, guard.Command(r.Command, h.Home+"/self-test"))
		if r.Actual = "allowed"; d.Verdict != rule.Allow {
			r.Actual, r.Reason, r.Rule = "blocked", d.Reason(), d.Finding.Rule.ID
		}
		if r.Passed = r.Actual == r.Expected && d.Failure == nil; r.Passed {
			t.Passed++
		}
	}
	t.Total, t.Failed = len(t.Results), len(t.Results)-t.Passed
	return t
}

// Variable is one of the guard's environment variables.
type Variable struct {
	Name        string  `json:"name"`
	Value       *string `json:"value,omitempty"`
	IsSet       bool    `json:"isSet"`
	LegacyName  string  `json:"legacyName,omitempty"`
	LegacyValue *string `json:"legacyValue,omitempty"`
	LegacyIsSet *bool   `json:"legacyIsSet,omitempty"`
	Description string  `json:"description"`
	Default     string  `json:"defaultBehavior"`
}

func environment(h *host.Host) []Variable {
	lookUp := func(name string) (*string, bool) {
		if value, set := h.LookupEnv(name); set {
			return &value, true
		}
		return nil, false
	}
	var variables []Variable
	for _, row := range []struct {
		name, description, otherwise string
		hasLegacyName                bool
	}{
		{"LEVEL", "Raises the level to strict or paranoid", "standard", false},
		{"STRICT", "Stops what cannot be verified", "permissive", true},
		{"PARANOID", "Turns on both paranoid checks", "off", true},
		{"PARANOID_RM", "Stops recursive deletes inside the project too", "off", true},
		{"PARANOID_INTERPRETERS", "Stops every interpreter one-liner", "off", true},
		{"WORKTREE", "Lets git discard changes in a linked worktree", "off", true},
		{"DEBUG", "Gives the details of the guard's own failures", "off", false},
		{"AUDIT_SCOPE", "What is logged: all, or blocked", "all", false},
		{"HOME", "Where the user's policy and rules are", "~/.cc-safety-net", false},
		{"AUDIT_HOME", "Stands for ~ in the log's path; a relative value turns the log off", "~", false},
	} {
		v := Variable{Name: "CC_SAFETY_NET_" + row.name, Description: row.description, Default: row.otherwise}
		if v.Value, v.IsSet = lookUp(v.Name); row.hasLegacyName {
			v.LegacyName, v.LegacyIsSet = strings.TrimPrefix(v.Name, "CC_"), new(bool)
			v.LegacyValue, *v.LegacyIsSet = lookUp(v.LegacyName)
		}
		variables = append(variables, v)
	}
	return variables
}

// Directory says whether others could tamper with one of the guard's folders.
type Directory struct {
	Kind   string   `json:"kind"`
	Path   string   `json:"path,omitempty"`
	Status string   `json:"status"` // "safe", "unsafe", "unknown" or "not-applicable"
	Issues []string `json:"issues"`
}

func (e *examination) directories() []Directory {
	h, user := e.in.Site.Host, e.policy.Files.UserFolder
	all := []Directory{{Kind: "policy", Path: user}, {Kind: "config", Path: user + "/rules"}, {Kind: "audit", Path: audit.Folder(h)}}
	for i := range all {
		d := &all[i]
		d.Issues = []string{}
		info, err := h.FS.Lstat(d.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			d.Status = "not-applicable"
			continue
		case err != nil:
			d.Status = "unknown"
			continue
		case info.Mode()&fs.ModeSymlink != 0:
			d.Issues = append(d.Issues, "symlink")
		case !info.IsDir():
			d.Issues = append(d.Issues, "not-directory")
		default:
			d.Issues = append(d.Issues, accessIssues(info)...)
		}
		if d.Status = "safe"; len(d.Issues) > 0 {
			d.Status = "unsafe"
		}
	}
	return all
}

// Activity sums up the stops of the last seven days.
type Activity struct {
	Total      int     `json:"totalBlocked"`
	Sessions   int     `json:"sessionCount"`
	Recent     []Entry `json:"recentEntries"`
	Oldest     string  `json:"oldestEntry,omitempty"`
	Newest     string  `json:"newestEntry,omitempty"`
	Unreadable int     `json:"unreadable"`
}

// Entry is one stop.
type Entry struct {
	Time     string `json:"timestamp"`
	Command  string `json:"command"`
	Reason   string `json:"reason"`
	Relative string `json:"relativeTime"`
}

func recentActivity(folder string, now time.Time) Activity {
	const shown = 3
	a, sessions := Activity{Recent: []Entry{}}, map[string]bool{}
	a.Unreadable = audit.Each(folder, audit.Query{Since: now.AddDate(0, 0, -7)}, func(r *audit.Record) {
		a.Total, sessions[r.Session] = a.Total+1, true
		a.Oldest, a.Newest = min(cmp.Or(a.Oldest, r.Time), r.Time), max(a.Newest, r.Time)
		if len(a.Recent) < shown || r.Time > a.Recent[shown-1].Time {
			a.Recent = append(a.Recent, Entry{r.Time, r.Command, r.Reason, Ago(r.Time, now)})
			slices.SortStableFunc(a.Recent, func(x, y Entry) int { return cmp.Compare(y.Time, x.Time) })
			a.Recent = a.Recent[:min(len(a.Recent), shown)]
		}
	})
	a.Sessions = len(sessions)
	return a
}

// Ago words the age of a time in the log.
func Ago(stamp string, now time.Time) string {
	when, _ := time.Parse(time.RFC3339, stamp) // checked when the log was read
	switch age := now.Sub(when); {
	case age >= 24*time.Hour:
		return fmt.Sprintf("%dd ago", age/(24*time.Hour))
	case age >= time.Hour:
		return fmt.Sprintf("%dh ago", age/time.Hour)
	case age >= time.Minute:
		return fmt.Sprintf("%dm ago", age/time.Minute)
	}
	return "just now"
}
