package checkpoint

import (
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/host/paths"
)

// In a large project the agent waits for the scan before a call, since nothing else can
// save what the call destroys. It does not wait for the one after it. That hook only notes
// when the call ended, and the result is owed. A background process then scans and enters
// it. If any other process opens the store first, that one does, and the next call's
// checkpoint shares the scan. So the ledger stays in order.
//
// The files' change times tell the call's changes from those made after its end. The
// result lists the latter as [Line.Late].

// owedResult is the end of a call that has not been scanned yet. It is stored as it is declared.
type owedResult struct {
	Ended  int64    // in nanoseconds since 1970; zero if nothing is owed
	Key    [32]byte // the step's, padded with zeros
	Git    object.ID
	Failed bool
}

func (s *Session) isSlowToScan() bool { return s.state.Entries > smallTree && s.state.Monitor.IsZero() }

// postpone makes a call's result owed. It returns false if the scan cannot wait.
func (s *Session) postpone(begun *Line, failed bool, ended time.Time) bool {
	isPlain := begun.Targets.IsZero() && !begun.Incomplete && !s.state.Kinds.Has(object.Pending)
	if !isPlain || !scan.SharesClock(s.Root, s.Folder) || begun.HasUnsaved && s.mayHaveLost(begun) {
		return false
	}
	git, err := s.SaveGit()
	if err != nil || !s.awaitTick(ended) {
		return false
	}
	s.state.HearsResults, s.state.Owed = true, owedResult{Ended: ended.UnixNano(), Git: git, Failed: failed}
	copy(s.state.Owed.Key[:], begun.Key)
	return true
}

// mayHaveLost looks at the files of which a checkpoint has no copy. Their loss has to be
// reported at once, and only a scan tells a loss from a move.
func (s *Session) mayHaveLost(begun *Line) bool {
	last := scan.Last(s.file(cacheFile))
	defer last.Close()
	return last == nil || last.ID != begun.Tree || slices.ContainsFunc(last.Gaps(""), func(e object.Entry) bool {
		isUnknown := e.Kind == object.Folder
		return isUnknown || unsavedKinds().Has(e.Kind) && e.FateAt(paths.Child(s.Root, e.Name)) != object.Intact
	})
}

// awaitTick waits until the file system's clock, which lags by a few milliseconds, has passed
// a time. Whatever changes after the hook has returned then bears a later one.
func (s *Session) awaitTick(limit time.Time) bool {
	const tries, pause = 40, 500 * time.Microsecond
	for range tries {
		if s.writeState() == nil && scan.ChangedAfter(s.lock.Name(), limit) {
			return true
		}
		time.Sleep(pause)
	}
	return false
}

// Settle enters the result that is owed, if there is one and the store can be written.
// It is for readers, which take no lock otherwise.
func (s *Store) Settle() {
	if s.peekState().Owed.Ended == 0 {
		return
	}
	if session, err := s.Open(Patience); err == nil {
		_ = session.Close() // The step then counts as one without a result.
	}
}

// settle enters the result that is owed, unless it gives way first. If that fails, the step
// counts as one without a result.
func (s *Session) settle(givesWay func() bool) {
	owed := s.state.Owed
	if owed.Ended == 0 {
		return
	}
	p := s.paceAfter(time.Now())
	p.givesWay = givesWay
	err := s.enterOwed(owed, p)
	if !errors.Is(err, scan.ErrGaveWay) {
		s.state.Owed = owedResult{}
	}
	s.noteFailure(err)
}

func (s *Session) noteFailure(err error) {
	s.failed = s.failed || err != nil && !errors.Is(err, scan.ErrGaveWay)
}

func (s *Session) enterOwed(owed owedResult, p pace) error {
	// Nobody changes a file by hand this soon after a call has. Later they may.
	const atOnce = 2 * time.Second
	var begun *Line
	for begun = range s.recentLines(field("step", strings.TrimRight(string(owed.Key[:]), "\x00"))) {
		break
	}
	if begun == nil || begun.Event == Result {
		return nil
	}
	ended := time.Unix(0, owed.Ended)
	l := resultOf(begun, owed.Failed)
	l.Git, l.Overdue = owed.Git, time.Since(ended) > atOnce
	tree, err := s.scan(p)
	if err != nil || tree == nil {
		return err
	}
	late, err := s.appendLate(nil, ".", begun.Tree, tree.ID, ended)
	if err == nil && late != nil {
		l.Late, err = s.objects.Put(late)
	}
	if err == nil {
		_, err = s.save(l, tree, nil, false)
	}
	return err
}

// appendLate lists what differs between two listings of a folder and has changed after a
// time, and the folder itself if that has. It looks after the scan, so that it also sees
// a change that came between a file's stat and its reading.
func (s *Session) appendLate(late []byte, at string, thenID, nowID object.ID, limit time.Time) ([]byte, error) {
	if scan.ChangedAfter(path.Join(s.Root, at), limit) {
		late = object.Entry{Name: at}.Append(late)
	}
	if nowID.IsZero() || nowID == thenID {
		return late, nil
	}
	then, thenErr := s.listing(thenID)
	now, nowErr := s.entries(nowID)
	err := errors.Join(thenErr, nowErr)
	for _, e := range now {
		if err == nil && then[e.Name] != e {
			late, err = s.appendLate(late, path.Join(at, e.Name), folderID(then[e.Name]), folderID(e), limit)
		}
	}
	return late, err
}
