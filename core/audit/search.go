package audit

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
)

// Query selects records. Its zero value selects every stop, and every one
// that a trial spared a call.
type Query struct {
	// All includes the calls that were allowed.
	All bool
	// Observed keeps only the stops that a trial spared a call.
	Observed bool
	Since    time.Time
	// ID, Agent, Rule and Session must be equal, where they are set.
	ID, Agent, Rule, Session string
	// Project is a folder that the call ran in or below.
	Project string
	// Suspect keeps the stops that may be false: the guard's own failures, and
	// commands that one session tried again.
	Suspect bool
	// Keep, if set, is a further test.
	Keep func(*Record) bool
	// Limit is the most that Search returns, or zero for all.
	Limit int
}

// Search finds the newest records that match, newest first. Unreadable counts
// the files and lines that it had to pass over.
func Search(folder string, q Query) (records []Record, unreadable int) {
	s := newScan(folder, q)
	trim := func() {
		slices.SortStableFunc(records, func(a, b Record) int { return cmp.Compare(b.Time, a.Time) })
		if q.Limit > 0 && len(records) >= q.Limit {
			records = records[:q.Limit]
			s.floor, s.floorTaken = records[q.Limit-1].Time, true
		}
	}
	s.run(func(r *Record) {
		records = append(records, *r)
		// Trimming once for each Limit records keeps both memory and sorting in bounds.
		if q.Limit > 0 && (len(records) == q.Limit || len(records)-q.Limit == q.Limit) {
			trim()
		}
	})
	trim()
	return records, s.unreadable
}

// Each visits every record that matches, in no fixed order and without keeping
// them. It returns the count of what it could not read.
func Each(folder string, q Query, visit func(*Record)) (unreadable int) {
	s := newScan(folder, q)
	s.run(visit)
	return s.unreadable
}

// scan is one pass over the log, from the newest file to the oldest.
//
// Decoding JSON is most of the cost, so a line is first tested as plain bytes: by the
// time at its start, and for the words that any match must hold. Once a search has
// as many records as it wants, the oldest of them becomes the floor, and the scan
// ends at the first file that lies wholly below that.
type scan struct {
	Query
	files      []logFile
	unreadable int
	// floor is the time that a record must reach, or pass once floorTaken is set.
	floor      string
	floorTaken bool
	// needles are what a line must hold to be worth decoding.
	needles [][]byte
	seed    maphash.Seed
	// tries counts the stops of each signature, up to two.
	tries map[uint64]uint8
}

func newScan(folder string, q Query) *scan {
	s := &scan{Query: q, floor: stamp(q.Since), seed: maphash.MakeSeed()}
	s.files, s.unreadable = listFiles(folder)
	// JSON may spell these characters in more than one way.
	mayBeEscaped := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("-_./", r) }
	for _, text := range []string{q.ID, q.Agent, q.Rule, filepath.Base("/" + q.Project)} {
		if len(text) > 1 && !strings.ContainsFunc(text, mayBeEscaped) {
			s.needles = append(s.needles, []byte(text))
		}
	}
	if q.Suspect {
		tries, counting := map[uint64]uint8{}, *s
		counting.Suspect, counting.All, counting.Keep = false, false, nil
		counting.run(func(r *Record) {
			key := r.signature(s.seed)
			tries[key] = min(tries[key]+1, 2)
		})
		s.tries = tries
	}
	return s
}

// signature stands for a session, a program and its subcommand.
func (r *Record) signature(seed maphash.Seed) uint64 {
	var program, subcommand string
	for w := range strings.FieldsSeq(cmp.Or(r.Segment, r.Command)) {
		if program != "" {
			if w[0] >= 'a' && w[0] <= 'z' && strings.Trim(w, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" {
				subcommand = w
			}
			break
		}
		if !strings.Contains(w, "=") {
			program = effect.ProgramName(w)
		}
	}
	return maphash.Comparable(seed, [3]string{r.Session, program, subcommand})
}

func (s *scan) run(visit func(*Record)) {
	var reader backwardReader
	var r Record
	for _, f := range s.files {
		if f.day != "" && f.day < s.floor[:len(f.day)] {
			return
		}
		needles := s.needles
		if s.Session != "" && s.Session != f.session() {
			needles = append(slices.Clip(needles), []byte(sessionName(s.Session)))
		}
		err := reader.lines(f.path, func(line []byte) {
			if s.passesOver(line, needles) {
				return
			}
			var ok bool
			r, ok = f.record(line, &s.unreadable)
			if ok && s.matches(&r) {
				visit(&r)
			}
		})
		if err != nil {
			s.unreadable++
		}
	}
}

// passesOver rules out most lines without decoding them.
func (s *scan) passesOver(line []byte, needles [][]byte) bool {
	when := quickTime(line)
	if when == nil {
		return false
	}
	if string(when) < s.floor || s.floorTaken && string(when) == s.floor {
		return true
	}
	return slices.ContainsFunc(needles, func(needle []byte) bool { return !bytes.Contains(line, needle) }) ||
		!s.All && bytes.Contains(line, []byte(`decision":"allow"`)) &&
			!bytes.Contains(line, []byte(`"wouldBe":`)) && !bytes.Contains(line, []byte(`"leaked":`))
}

func (s *scan) matches(r *Record) bool {
	equal := func(wanted, got string) bool { return wanted == "" || wanted == got }
	switch {
	case r.Time < s.floor, r.Decision == "allow" && (!s.All && r.WouldBe == "" && len(r.Leaked) == 0 || s.Suspect):
		return false
	case s.Observed && r.WouldBe == "":
		return false
	case !equal(s.ID, r.ID) || !equal(s.Agent, r.Agent) || !equal(s.Rule, r.Rule):
		return false
	case s.Session != "" && s.Session != r.Session && sessionName(s.Session) != r.Session:
		return false
	case s.Project != "" && !paths.Within(s.Project, filepath.ToSlash(r.Dir)) && s.Project != r.Project:
		return false
	case s.Suspect && r.Stage == "" && s.tries[r.signature(s.seed)] < 2:
		return false
	}
	return s.Keep == nil || s.Keep(r)
}
