// Package audit keeps the log of decisions: one line of JSON for each, in
// cc-safety-net's layout, with credentials redacted.
package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/paths"
	"safety-net/core/place"
	"safety-net/core/redact"
	"safety-net/core/rule"
	"safety-net/core/version"
	"safety-net/core/word"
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
	Tool      string `json:"toolName,omitempty"`
	Command   string `json:"command"`
	Segment   string `json:"segment"`
	Truncated bool   `json:"truncated,omitempty"`
	Reason    string `json:"reason"`
	Rule      string `json:"ruleId,omitempty"`
	Intent    string `json:"intent,omitempty"`
	Stage     string `json:"failureStage,omitempty"`
	Dir       string `json:"cwd"`

	Format  int    `json:"format"`
	Verdict string `json:"verdict"` // "allow", "ask" or "deny"
	CallID  string `json:"callId,omitempty"`
}

// Folder is where the log lies. It is empty when logging is switched off.
func Folder(h *host.Host) string {
	moved, ok := h.LookupEnv("CC_SAFETY_NET_AUDIT_HOME")
	switch {
	case ok && paths.IsAbs(h.Path(moved)):
		return paths.Join(h.Path(moved), place.OwnFolder+"/logs")
	case moved != "" || h.Home == "":
		return ""
	}
	return place.StateFolder(h) + "/logs"
}

// Wanted reports whether a decision is logged: every stop, every allowed
// command, and every other call that a rule matched but let pass.
func Wanted(d *guard.Decision) bool {
	if d.Verdict != rule.Allow {
		return true
	}
	for _, finding := range d.Findings {
		if finding.Rule.Is(rule.Review) {
			return true
		}
	}
	return len(d.Call.Scripts) > 0 && d.Policy.LogAllowed
}

// New describes a decision.
func New(d *guard.Decision, now time.Time) Record {
	r := Record{
		Time:    now.UTC().Format("2006-01-02T15:04:05.000Z"),
		ID:      fmt.Sprintf("%016x", rand.Uint64()),
		Version: version.Number, Session: sessionName(d.Call.Session), Agent: d.Call.Agent,
		Decision: "allow", Reason: "allowed", Format: format, Verdict: d.Verdict.String(),
	}
	cut := func(text string, limit int) string {
		text, shortened := redact.Cut(text, limit)
		r.Truncated = r.Truncated || shortened
		return text
	}
	r.Tool, r.CallID, r.Dir = cut(d.Call.Tool, 256), d.Call.ID[:min(len(d.Call.ID), 256)], d.Call.Dir[:min(len(d.Call.Dir), 32768)]
	r.Command = cut(d.Call.Summary(), 10_000)
	r.Segment = r.Command
	if d.Policy != nil {
		r.Level = d.Policy.Level()
	}
	if d.Finding != nil {
		r.Decision, r.Reason, r.Rule, r.Intent = "deny", d.Reason(), d.Finding.Rule.ID, string(d.Finding.Rule.Intent)
		r.Segment = word.Show(d.Finding.Effect.Step.Text)
	}
	if d.Finding != nil || len(r.Segment) > 2000 {
		r.Segment = cut(r.Segment, 2000)
	}
	if d.Failure != nil {
		r.Stage = "command-analysis"
	}
	return r
}

func isAlphanumeric(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' }

func sessionName(id string) string {
	parts := strings.FieldsFunc(id, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("_.-", r) })
	if name := strings.Trim(strings.Join(parts, "_"), "._-"); name != "" {
		return name[:min(len(name), 128)]
	}
	return "no-session"
}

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

// Append adds a record to the log in folder. It writes once, in append mode, so
// that hooks which run together need no lock.
func Append(folder string, r Record) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	name := filepath.Join(folder, projectName(r.Dir), r.Time[:len("2006-01")], r.Time[:len("2006-01-02")]+"-"+r.Session+".jsonl")
	file, err := os.OpenFile(name, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(name), 0o700); err == nil {
			file, err = os.OpenFile(name, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
		}
	}
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}
