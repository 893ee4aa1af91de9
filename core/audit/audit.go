// Package audit keeps the log of decisions: one line of JSON for each, in
// cc-safety-net's layout, with credentials redacted.
package audit

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/judge"
	"safety-net/core/internal/trace"
	"safety-net/core/redact"
	"safety-net/core/rule"
	"safety-net/core/support/version"
	"safety-net/core/support/word"
)

// format is the version of the fields that safety-net adds to a record.
const format = 1

// Record is one decision.
type Record struct {
	Time      string `json:"ts"`
	ID        string `json:"id"`
	Version   string `json:"v"`
	Session   string `json:"sessionId"`
	Decision  string `json:"decision"` // "allow" or "deny"; an ask is a deny
	Agent     string `json:"agent"`
	Level     string `json:"level,omitempty"`
	Degraded  bool   `json:"configFallback,omitempty"`
	Tool      string `json:"toolName,omitempty"`
	Command   string `json:"command"`
	Segment   string `json:"segment"`
	Truncated bool   `json:"truncated,omitempty"`
	Reason    string `json:"reason"`
	Rule      string `json:"ruleId,omitempty"`
	Intent    string `json:"intent,omitempty"`
	Stage     string `json:"failureStage,omitempty"`
	ErrorCode string `json:"errorCode,omitempty"`
	Dir       string `json:"cwd"`

	Format  int    `json:"format"`
	Verdict string `json:"verdict"`        // "allow", "ask" or "deny"
	Kind    string `json:"kind,omitempty"` // the dialect of Command, or what a file tool did to it
	// Shell is the program that would run Command, if the agent uses the user's own.
	Shell string `json:"shell,omitempty"`
	// WouldBe is the verdict that a trial spared the call. Rule and Reason are then about that.
	WouldBe string `json:"wouldBe,omitempty"`
	// ManagedBy is the administrator's file that the stop comes from.
	ManagedBy string `json:"managedBy,omitempty"`
	User      string `json:"user,omitempty"`
	Host      string `json:"host,omitempty"`
	Project   string `json:"project,omitempty"`
	CallID    string `json:"callId,omitempty"`
	// Entry stands for the hook entry that heard of a call which has no id.
	Entry string `json:"entry,omitempty"`
	// Fingerprint is set when the user may allow the call, and AllowedBy, the
	// id of an earlier refusal, when they have.
	Fingerprint string `json:"fingerprint,omitempty"`
	AllowedBy   string `json:"allowedBy,omitempty"`
	// Commands are the fingerprints of the stopped commands, with spaces between them.
	// Exceptions are the lines that would allow the call for good.
	Commands   string `json:"commandFingerprints,omitempty"`
	Exceptions string `json:"exceptions,omitempty"`
	// LiftedRule would have stopped the call, but for the fact in LiftedBy.
	LiftedRule string `json:"liftedRule,omitempty"`
	LiftedBy   string `json:"liftedBy,omitempty"`
	// Files lists every path of a call that Command alone does not describe.
	Files []File `json:"files,omitempty"`

	// Masked names the credentials that were hidden in the call's output, and Leaked
	// those that could not be.
	Masked []string `json:"masked,omitempty"`
	Leaked []string `json:"leaked,omitempty"`

	// Line is the record as it was read, with any fields that are not listed here.
	Line string `json:"-"`
}

// Folder is where the log lies. It is empty when logging is switched off. Under a
// managed policy it can be neither moved nor switched off.
func Folder(h *host.Host) string {
	moved := h.Getenv("CC_SAFETY_NET_AUDIT_HOME")
	if moved != "" && place.ManagedFolder(h) != "" {
		moved = ""
	}
	switch {
	case paths.IsAbs(h.Path(moved)):
		return paths.Join(h.Path(moved), place.OwnFolder+"/logs")
	case moved != "" || h.Home == "":
		return ""
	}
	return place.StateFolder(h) + "/logs"
}

// Wanted reports whether a decision is logged: every stop, every allowed command
// or call of an MCP tool, and every other call that a rule matched but let pass.
func Wanted(d *guard.Decision) bool {
	if d.Verdict != rule.Allow || d.Permit != nil || d.Observed != nil {
		return true
	}
	for _, finding := range d.Findings {
		if finding.Rule.Is(rule.Review) || finding.Lifted {
			return true
		}
	}
	return (len(d.Call.Scripts) > 0 || isMCP(&d.Call)) && d.Policy.LogAllowed
}

// New describes a decision.
func New(d *guard.Decision, now time.Time) Record {
	r := Record{
		Time:    stamp(now),
		ID:      hex.EncodeToString(binary.BigEndian.AppendUint64(nil, rand.Uint64())),
		Version: version.Number, Session: sessionName(d.Call.Session), Agent: d.Call.Agent,
		Decision: "allow", Reason: "allowed", Format: format, Verdict: d.Verdict.String(),
	}
	cut := func(text string, limit int) string {
		text, shortened := redact.Cut(text, limit)
		r.Truncated = r.Truncated || shortened
		return text
	}
	r.Tool = cut(d.Call.Tool, 256)
	if len(d.Call.Scripts) > 0 {
		r.Shell = d.Call.Shell[:min(len(d.Call.Shell), 256)]
	}
	r.CallID = d.Call.ID[:min(len(d.Call.ID), 256)]
	r.Dir = d.Call.Dir
	if d.Places != nil && d.Call.Folder() != "" {
		r.Dir = d.Places.Host.Abs(d.Places.Host.Path(d.Call.Dir), d.Call.Folder())
	}
	r.Dir = r.Dir[:min(len(r.Dir), 32768)]
	r.Command = cut(d.Call.Summary(), 10_000)
	if r.Command == "" && isMCP(&d.Call) { // Its inputs may hold anything, and are left out.
		r.Command = r.Tool
	}
	r.Segment = r.Command
	r.listFiles(&d.Call)
	if d.Policy != nil {
		r.Level, r.Degraded = d.Policy.Level(), d.Policy.Degraded()
	}
	if d.Places != nil {
		r.Project = d.Places.Project
	}
	if o := d.Observed; o != nil {
		r.WouldBe, r.Rule, r.ManagedBy = o.Verdict.String(), o.RuleID, o.Managed
		r.Reason, r.Segment = o.Reason, o.Segment
	}
	if len(d.Call.Scripts) > 0 {
		r.Kind = dialects[d.Call.Scripts[0].Dialect]
	} else if len(d.Call.Files) > 0 {
		r.Kind = actions[d.Call.Files[0].Action]
	}
	if d.Permit != nil {
		r.AllowedBy = d.Permit.LogID
	}
	if d.Finding != nil {
		r.Decision, r.Reason, r.Rule, r.Intent = "deny", d.Reason(), d.Finding.Rule.ID, string(d.Finding.Rule.Intent)
		r.Segment, r.Fingerprint = word.Show(d.Finding.Effect.Step.Text), d.Fingerprint
		r.ManagedBy = d.Finding.Managed
		r.Commands, r.Exceptions = strings.Join(d.Commands, " "), strings.Join(d.Exceptions(), "\n")
	}
	if at := slices.IndexFunc(d.Findings, func(f judge.Finding) bool { return f.Lifted }); at >= 0 && d.Finding == nil {
		r.LiftedRule, r.LiftedBy = d.Findings[at].Rule.ID, redact.Text(d.Findings[at].Waived)
	}
	if d.Finding != nil || len(r.Segment) > 2000 {
		r.Segment = cut(r.Segment, 2000)
	}
	if d.Failure != nil && d.Finding != nil {
		r.Stage, r.ErrorCode = "command-analysis", "unexpected-error"
		if errors.As(d.Failure, new(trace.LimitError)) {
			r.ErrorCode = "structural-shell-syntax-limit"
		}
	}
	return r
}

// stamp writes a time so that later ones sort after it.
func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func isAlphanumeric(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' }

// sessionName makes a session's id fit for the name of a file.
func sessionName(id string) string {
	parts := strings.FieldsFunc(id, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("_.-", r) })
	if name := strings.Trim(strings.Join(parts, "_"), "._-"); name != "" {
		return name[:min(len(name), 128)]
	}
	return "no-session"
}

// projectName is the log's folder for the calls that run in dir.
func projectName(dir string) string {
	name := strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return r
		}
		return '-'
	}, dir)
	if name == "" {
		return "no-cwd"
	}
	return name[:min(len(name), 180)]
}
