package checkpoint

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"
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
	// Event is empty for the state before a call. A line with one that is not known is
	// passed over, so a new kind of line needs no new version of the store.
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

// Lines reads the whole ledger, oldest first. It needs no lock.
func (s *Store) Lines() (lines []Line, err error) {
	if s.Folder == "" {
		return nil, nil
	}
	for _, generation := range []string{previous, current} {
		data, err := safefile.Read(s.Folder + "/" + generation + "/" + ledgerFile)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return lines, err
		}
		lines = slices.Grow(lines, bytes.Count(data, []byte("\n")))
		for text := range strings.Lines(string(data)) {
			var l Line
			if l.parse(text) {
				lines = append(lines, l)
			}
		}
	}
	return lines, nil
}

// Records lists the checkpoints, oldest first. It needs no lock.
func (s *Store) Records() ([]Record, error) {
	lines, err := s.Lines()
	return RecordsIn(lines), err
}

// RecordsIn lists the checkpoints among a ledger's lines.
func RecordsIn(lines []Line) (records []Record) {
	for i := range lines {
		switch r, last := lines[i].Record, len(records)-1; {
		case r.Event != "":
		case last >= 0 && records[last].Number == r.Number:
			r.Earlier = records[last].Earlier
			if r.Call.ID == "" || records[last].Call != r.Call { // One call may reach two of an agent's hooks.
				r.Earlier = append(r.Earlier, records[last].Call)
			}
			records[last] = r
		default:
			records = append(records, r)
		}
	}
	return records
}

// field is the text by which [Store.recentLines] knows the lines that have a value.
// For an empty value, which is not written, it is in every line.
func field(key, value string) []byte {
	if value == "" {
		return []byte(`"number":`)
	}
	return gjson.AppendJSONString([]byte(`"`+key+`":`), value)
}

// recentLines yields the lines that hold some text, the newest first. It looks only at
// the last few hundred, so that a hook takes no longer as the history grows.
func (s *Store) recentLines(mark []byte) iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		yielded := 0
		// What is wanted is nearly always in the first, short look.
		for _, length := range [...]int{4 << 10, 128 << 10} {
			rest := object.End(s.Folder+"/"+current+"/"+ledgerFile, length)
			isWhole, found := len(rest) < length, 0
			for at := bytes.LastIndex(rest, mark); at >= 0; at = bytes.LastIndex(rest, mark) {
				start := bytes.LastIndexByte(rest[:at], '\n') + 1
				text, _, _ := bytes.Cut(rest[start:], []byte("\n"))
				rest = rest[:start]
				var l Line
				if !l.parse(string(text)) {
					continue
				}
				found++
				if found > yielded && !yield(&l) {
					return
				}
			}
			if isWhole {
				return
			}
			yielded = found
		}
	}
}

// enter numbers a line and adds it to the ledger.
func (s *Session) enter(l *Line) error {
	next := s.state
	next.number(l)
	data := make([]byte, 0, 1024)
	if s.torn {
		data = append(data, '\n')
	}
	file, err := object.Open(s.file(ledgerFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = file.Write(l.appendTo(data))
	err = errors.Join(err, file.Close())
	if err == nil {
		s.state, s.torn = next, false
	}
	return err
}

// number gives a line its number, and moves the counters on. A call that finds the same
// state as the last one shares its number, unless that one is known to be still running
// or to have changed something. So a number stands for one step that changed anything.
func (s *state) number(l *Line) {
	digest := l.digest(l.Branch + l.Git.String())
	who := object.Sum([]byte(l.Session + "\x00" + cmp.Or(l.Call.ID, l.Key)))
	switch l.Event {
	case Prompt:
		s.Prompts++
		l.Prompt = s.Prompts
	case TurnEnd:
	case Result:
		if who == s.Running {
			s.Running = object.ID{}
		}
		if digest != s.LastDigest {
			s.LastDigest = object.ID{}
		}
	default:
		isBeside := s.HearsResults && !s.Running.IsZero() && s.Running != who
		if digest != s.LastDigest || isBeside {
			s.Last++
		}
		l.Number, s.LastDigest, s.Running = s.Last, digest, who
		if len(l.Elsewhere) > 0 { // What it changes there does not show here.
			s.LastDigest = object.ID{}
		}
	}
}
