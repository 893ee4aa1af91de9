package audit

import (
	"bytes"
	"cmp"
	"time"

	"github.com/tidwall/gjson"
)

// opening starts every record that either program has written.
const opening = `{"ts":"`

// quickTime is the time of a line that looks whole, without decoding it.
func quickTime(line []byte) []byte {
	const end = len(opening) + len("2006-01-02T15:04:05.000Z")
	startsWithTime := len(line) > end && bytes.HasPrefix(line, []byte(opening)) && string(line[end-1:end+1]) == `Z"`
	if startsWithTime && line[len(line)-1] == '}' && !bytes.Contains(line[1:], []byte(opening)) {
		return line[len(opening):end]
	}
	return nil
}

// decode reads a record of either layout.
func decode(line []byte) (r Record, ok bool) {
	r.Line = string(line)
	if !gjson.Valid(r.Line) {
		return r, false
	}
	gjson.Parse(r.Line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "command":
			r.Command, ok = value.Str, value.Type == gjson.String
		case "format":
			r.Format = int(value.Num)
		case "files":
			for _, file := range value.Array() {
				r.Files = append(r.Files, File{file.Get("action").Str, file.Get("path").Str, file.Get("to").Str})
			}
		case "masked":
			r.Masked = namesIn(value)
		case "leaked":
			r.Leaked = namesIn(value)
		case "truncated":
			r.Truncated = value.Bool()
		case "configFallback":
			r.Degraded = value.Bool()
		default:
			if field := r.text(key.Str); field != nil {
				*field = value.Str
			}
		}
		return true
	})
	r.Decision = cmp.Or(r.Decision, "deny")
	r.Verdict = cmp.Or(r.Verdict, r.Decision)
	when, err := time.Parse(time.RFC3339, r.Time)
	if err == nil && quickTime(line) == nil {
		r.Time = stamp(when)
	}
	return r, ok && err == nil
}

func namesIn(list gjson.Result) []string {
	var names []string
	for _, name := range list.Array() {
		names = append(names, name.Str)
	}
	return names
}

// text is the string field that has this key in the log, or nil.
func (r *Record) text(key string) *string {
	switch key {
	case "command":
		return &r.Command
	case "ts":
		return &r.Time
	case "id":
		return &r.ID
	case "v":
		return &r.Version
	case "sessionId":
		return &r.Session
	case "decision":
		return &r.Decision
	case "agent":
		return &r.Agent
	case "level":
		return &r.Level
	case "toolName":
		return &r.Tool
	case "segment":
		return &r.Segment
	case "reason":
		return &r.Reason
	case "ruleId":
		return &r.Rule
	case "intent":
		return &r.Intent
	case "failureStage":
		return &r.Stage
	case "errorCode":
		return &r.ErrorCode
	case "cwd":
		return &r.Dir
	case "verdict":
		return &r.Verdict
	case "shell":
		return &r.Shell
	case "kind":
		return &r.Kind
	case "wouldBe":
		return &r.WouldBe
	case "managedBy":
		return &r.ManagedBy
	case "user":
		return &r.User
	case "host":
		return &r.Host
	case "project":
		return &r.Project
	case "entry":
		return &r.Entry
	case "callId":
		return &r.CallID
	case "commandFingerprints":
		return &r.Commands
	case "exceptions":
		return &r.Exceptions
	case "liftedRule":
		return &r.LiftedRule
	case "liftedBy":
		return &r.LiftedBy
	case "fingerprint":
		return &r.Fingerprint
	case "allowedBy":
		return &r.AllowedBy
	}
	return nil
}

// When is the time of the decision.
func (r *Record) When() time.Time {
	when, _ := time.Parse(time.RFC3339, r.Time) // It was checked when it was read.
	return when
}
