package audit

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"safety-net/core/support/background"
)

// Index keeps a digest of the log in memory, for a program that searches and
// counts it again and again. After the first time it reads only what is new.
//
// An entry holds what filters need, and where its line lies, so that the whole record
// is read only for the rows that are shown. What the records of one session repeat,
// such as the agent and the folder, is kept once, as their [Circumstances].
type Index struct {
	folder string
	seed   maphash.Seed

	mutex   sync.Mutex
	files   map[string]*indexedFile
	entries []*Entry // newest first
}

// NewIndex reads nothing yet.
func NewIndex(folder string) *Index {
	return &Index{folder: folder, seed: maphash.MakeSeed()}
}

// Entry is what an [Index] keeps of one record.
type Entry struct {
	*Circumstances
	Time time.Time
	// Headline is the record's [Record.Headline]. It is empty for an allowed call.
	Headline string

	words     string // in lower case
	signature uint64
	path      string
	offset    int64
	length    int
}

// Circumstances are what many records have in common.
type Circumstances struct {
	Verdict, Agent, Rule, Session string
	// Project is the call's folder where the record names no project.
	Project string
	// Failed is set when the guard could not check the call, and Ours when it
	// was not cc-safety-net that wrote the record.
	Failed, Ours bool
	// OfOutput is set for a record of credentials in a call's output, which is no call
	// itself. Leaked is set if they reached the model.
	OfOutput, Leaked bool
	// Spared is set for a call that only a trial let through, and Lifted for one that a fact did.
	Spared, Lifted bool

	where string // in lower case
}

// Stopped reports whether the call was denied or asked about.
func (c *Circumstances) Stopped() bool { return c.Verdict != "allow" }

// Mentions reports whether the record holds each of the lower-case words.
func (e *Entry) Mentions(words []string) bool {
	for _, w := range words {
		if !strings.Contains(e.words, w) && !strings.Contains(e.where, w) {
			return false
		}
	}
	return true
}

// Record reads the whole record from the log.
func (e *Entry) Record() (Record, error) {
	file, err := os.Open(e.path)
	if err != nil {
		return Record{}, err
	}
	defer file.Close()
	line := make([]byte, e.length)
	if _, err := file.ReadAt(line, e.offset); err != nil {
		return Record{}, err
	}
	r, ok := decode(line)
	r.Session = e.Session
	if !ok {
		return r, errors.New(e.path + " has been rewritten")
	}
	return r, nil
}

// Suspects returns the test of [Query.Suspect] for some entries.
func Suspects(entries []*Entry) func(*Entry) bool {
	tries := map[uint64]int{}
	for _, e := range entries {
		if e.Stopped() {
			tries[e.signature]++
		}
	}
	return func(e *Entry) bool { return e.Stopped() && (e.Failed || tries[e.signature] > 1) }
}

// Since lists the entries from a time on, newest first. The list must not be
// changed. Unreadable counts the files and lines that had to be passed over.
func (x *Index) Since(since time.Time) (entries []*Entry, unreadable int) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	listed, unreadable := listFiles(x.folder)
	files := make([]*indexedFile, len(listed))
	var readers background.Group
	for first, stride := 0, runtime.GOMAXPROCS(0); first < stride; first++ {
		readers.Go(func() {
			for i := first; i < len(listed); i += stride {
				files[i] = x.refresh(listed[i])
			}
		})
	}
	readers.Wait()

	known, changed := x.files, len(files) != len(x.files)
	x.files = make(map[string]*indexedFile, len(files))
	for i, f := range files {
		x.files[listed[i].path] = f
		unreadable += f.unreadable
		changed = changed || f != known[listed[i].path]
	}
	if changed {
		x.entries = make([]*Entry, 0, len(x.entries))
		for _, f := range files {
			for _, e := range slices.Backward(f.entries) {
				x.entries = append(x.entries, e)
			}
		}
		slices.SortFunc(x.entries, func(a, b *Entry) int {
			if order := b.Time.Compare(a.Time); order != 0 {
				return order
			}
			return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(b.offset, a.offset))
		})
	}
	end := sort.Search(len(x.entries), func(i int) bool { return x.entries[i].Time.Before(since) })
	return x.entries[:end], unreadable
}

type indexedFile struct {
	info       fs.FileInfo // nil if it could not be read
	entries    []*Entry
	unreadable int
	// whole is set when the last line was complete, so reading can go on from there.
	whole bool
}

// refresh returns what is known of a file if that still holds, and else reads it.
func (x *Index) refresh(f logFile) *indexedFile {
	info, err := os.Stat(f.path)
	if err != nil {
		return &indexedFile{unreadable: 1}
	}
	next, start := &indexedFile{}, int64(0)
	if known := x.files[f.path]; known != nil && known.info != nil && os.SameFile(known.info, info) {
		if known.info.Size() == info.Size() && known.info.ModTime().Equal(info.ModTime()) {
			return known
		} else if known.whole && known.info.Size() < info.Size() {
			*next, start = *known, known.info.Size()
		}
	}
	if err := x.read(f, next, start, info.Size()); err != nil {
		return &indexedFile{unreadable: 1}
	}
	next.info = info
	return next
}

func (x *Index) read(f logFile, into *indexedFile, offset, end int64) error {
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	shared := map[circumstancesKey]*Circumstances{}
	lines := bufio.NewScanner(io.NewSectionReader(file, offset, end-offset))
	lines.Buffer(make([]byte, min(end-offset+1, blockSize)), maxLine)
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		length, _, err := bufio.ScanLines(data, atEnd)
		if length == 0 {
			return 0, nil, err
		}
		return length, data[:length], err // The line keeps its end, so that offsets add up.
	})
	for lines.Scan() {
		line := lines.Bytes()
		offset += int64(len(line))
		into.whole = line[len(line)-1] == '\n'
		line = bytes.TrimLeft(line, "\uFEFF \t\r\n")
		if len(line) == 0 {
			continue
		}
		if r, ok := f.record(line, &into.unreadable); ok {
			e := x.digest(&r, shared)
			e.path, e.offset, e.length = f.path, offset-int64(len(r.Line)), len(r.Line)
			into.entries = append(into.entries, e)
		}
	}
	return lines.Err()
}

// digest copies what it keeps, since a record's strings are parts of its whole line.
func (x *Index) digest(r *Record, shared map[circumstancesKey]*Circumstances) *Entry {
	e := &Entry{Time: r.When()}
	c := Circumstances{
		Verdict: r.Verdict, Agent: r.Agent, Rule: r.Rule, Session: r.Session, Project: cmp.Or(r.Project, r.Dir),
		Failed: r.Stage != "", Ours: r.Format > 0, OfOutput: r.IsOfOutput(), Leaked: len(r.Leaked) > 0,
	}
	if !c.OfOutput {
		c.Spared, c.Lifted = r.WouldBe != "", r.LiftedRule != ""
	}
	if c.Stopped() {
		e.Headline, e.signature = strings.Clone(r.Headline()), r.signature(x.seed)
	}
	e.words = strings.ToLower(r.Subject() + "\n" + e.Headline + "\n" + r.ID + "\n" + r.CallID + "\n" + r.LiftedRule)
	key := circumstancesKey{c, r.Dir, r.Reason}
	e.Circumstances = shared[key]
	if e.Circumstances == nil {
		kept := c
		for _, text := range []*string{&kept.Verdict, &kept.Agent, &kept.Rule, &kept.Session, &kept.Project} {
			*text = strings.Clone(*text)
		}
		kept.where = strings.ToLower(strings.Join([]string{r.Rule, r.Reason, r.Dir, r.Agent, r.Session}, "\n"))
		e.Circumstances, shared[key] = &kept, &kept
	}
	return e
}

type circumstancesKey struct {
	Circumstances
	dir, reason string
}
