package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/support/safefile"
)

// Call is what a checkpoint preceded.
type Call struct {
	Agent   string `json:"agent"`
	Tool    string `json:"tool"`
	Summary string `json:"summary"` // redacted
	ID      string `json:"callId,omitempty"`
	Session string `json:"sessionId,omitempty"`
}

// Record is one checkpoint.
type Record struct {
	// Number counts from 1, and is not given again until the store is cleared.
	Number int64     `json:"number"`
	Time   time.Time `json:"time"`
	Branch string    `json:"branch,omitempty"`
	// Tree lists the top folder, if there was a scan. Targets lists, by path, the
	// call's targets that Tree lacks.
	Tree       object.ID `json:"tree,omitzero"`
	Targets    object.ID `json:"targets,omitzero"`
	Incomplete bool      `json:"incomplete,omitempty"`
	// HasUnsaved is set if it knows of files that it has no copy of.
	HasUnsaved bool `json:"hasUnsaved,omitempty"`
	// Elsewhere lists the other roots that have a checkpoint for the same call.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// Event is empty for the state before a call. Lines with another are left for
	// whoever knows it, so a new kind of line needs no new version of the store.
	Event string `json:"event,omitempty"`
	// Call is the last call that found the project in this state, at Time.
	Call
	// Earlier has the others, oldest first.
	Earlier []Call `json:"-"`
}

// ID is the same for checkpoints of the same state.
func (r *Record) ID() string { return r.digest("").String()[:12] }

func (r *Record) digest(salt string) object.ID {
	return object.Sum(append(append([]byte(salt), r.Tree[:]...), r.Targets[:]...))
}

// appendLine writes what json.Marshal would, whose first use of a type takes as
// long as scanning a small project.
func (r *Record) appendLine(line []byte) []byte {
	line = strconv.AppendInt(append(line, `{"number":`...), r.Number, 10)
	text := func(key, value string) {
		if value != "" {
			line = gjson.AppendJSONString(append(append(append(line, `,"`...), key...), `":`...), value)
		}
	}
	id := func(key string, value object.ID) {
		if !value.IsZero() {
			text(key, value.String())
		}
	}
	text("time", r.Time.Format(time.RFC3339Nano))
	text("event", r.Event)
	text("branch", r.Branch)
	id("tree", r.Tree)
	id("targets", r.Targets)
	text("agent", r.Agent)
	text("tool", r.Tool)
	text("summary", r.Summary)
	text("callId", r.Call.ID)
	text("sessionId", r.Session)
	if r.Incomplete {
		line = append(line, `,"incomplete":true`...)
	}
	if r.HasUnsaved {
		line = append(line, `,"hasUnsaved":true`...)
	}
	if len(r.Elsewhere) > 0 {
		line = append(line, `,"elsewhere":[`...)
		for _, root := range r.Elsewhere {
			line = append(gjson.AppendJSONString(line, root), ',')
		}
		line[len(line)-1] = ']'
	}
	return append(line, "}\n"...)
}

// Records lists the checkpoints, oldest first. It needs no lock.
func (s *Store) Records() (records []Record, err error) {
	if s.Folder == "" {
		return nil, nil
	}
	for _, generation := range []string{previous, current} {
		data, err := safefile.Read(s.Folder + "/" + generation + "/" + ledgerFile)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return records, err
		}
		for line := range bytes.Lines(data) {
			var r Record
			switch last := len(records) - 1; {
			case json.Unmarshal(line, &r) != nil || r.Number < 1: // a line that a kill has torn
			case r.Event != "":
			case last >= 0 && records[last].Number == r.Number:
				r.Earlier = records[last].Earlier
				r.Earlier = append(r.Earlier, records[last].Call)
				records[last] = r
			default:
				records = append(records, r)
			}
		}
	}
	return records, nil
}

// enter adds a line to the ledger. A state that equals the last one keeps its number.
func (s *Session) enter(r *Record) error {
	digest := r.digest(r.Branch)
	r.Number = s.state.Last
	if digest != s.state.LastDigest {
		r.Number++
	}
	line := make([]byte, 0, 1024)
	if s.torn {
		line = append(line, '\n')
	}
	file, err := object.Open(s.file(ledgerFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = file.Write(r.appendLine(line))
	err = errors.Join(err, file.Close())
	if err == nil {
		s.state.Last, s.state.LastDigest, s.torn = r.Number, digest, false
	}
	return err
}
