package checkpoint

import (
	"time"

	"safety-net/core/checkpoint/internal/gitstate"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
)

// pace is how long a scan may take. The zero value has all the time it needs for
// what has changed, and leaves the backlog.
type pace struct {
	// notBefore, unless zero, lets a scan that began later stand for this one.
	notBefore              time.Time
	deadline, bulkDeadline time.Time
	doesBacklog            bool
	// mayRotate makes the scan fail with [object.ErrFull] when the generation is full.
	mayRotate   bool
	interrupted func() bool
	givesWay    func() bool
	// trustsMonitor lets the scan look only where git's monitor has seen a change, and at the suspects.
	trustsMonitor bool
	suspects      []string
}

// paceOfCall keeps the agent waiting for about a second and a half at a generation's
// first scan, and after that only for as long as changed source files take.
func (s *Session) paceOfCall(arrived time.Time) pace {
	source, bulk := 4*time.Second, 100*time.Millisecond
	if s.state.Entries == 0 {
		source, bulk = 1300*time.Millisecond, 800*time.Millisecond
	}
	hasBacklog := s.state.Kinds.Has(object.Pending) || s.state.Kinds.Has(object.NoSpace)
	return pace{
		notBefore: arrived, deadline: time.Now().Add(source), bulkDeadline: arrived.Add(bulk),
		doesBacklog: hasBacklog && !s.isBeingFinished(), mayRotate: true, trustsMonitor: true,
	}
}

// Scan saves what has changed without making a checkpoint of it, however long that
// takes. It returns nil for a root that is not scanned. The tree is valid until
// the next scan, or the end of the session.
func (s *Session) Scan() (*scan.Tree, error) { return s.scan(pace{}) }

func (s *Session) scan(p pace) (*scan.Tree, error) {
	repository := s.Repository()
	if s.places.Within(repository.Top, s.places.Home) {
		repository = place.Repository{} // it holds dotfiles, and commonly ignores all else
	}
	if s.state.Entries == 0 && !s.state.Filled {
		isVast := s.places.Within(s.Root, s.places.Home) || paths.IsRoot(s.Root)
		s.state.Wide = isVast || repository.Top == "" && scan.TooWide(s.Root)
	}
	if s.state.Wide {
		s.state.Filled = true
		return nil, nil
	}
	if !s.state.Filled && repository.Top != "" && s.objects.Lender == nil && !s.IsReadOnly() {
		s.objects.Lender = &object.Lender{Objects: repository.Common + "/objects"}
	}
	started, space := time.Now(), s.space()
	s.objects.Disk = object.Allow(space.ForScan())
	config := scan.Config{
		Host: s.places.Host, Root: s.Root, Repository: repository,
		Exclude: s.places.Disk.Real(place.CheckpointFolder(s.places.Host), true),
		Objects: s.objects, Cache: s.file(cacheFile), Filling: !s.state.Filled,
		MaxFile: s.limits.MaxFile, Limit: s.sourceLimit(), BulkLimit: s.bulkLimit(),
		Deadline: p.deadline, BulkDeadline: p.bulkDeadline, Interrupted: p.interrupted, GivesWay: p.givesWay,
		Suspects: p.suspects,
	}
	// Calls that have waited together share the first scan that began after they all came.
	last := time.Unix(0, s.state.ScanStarted)
	isShared := !p.notBefore.IsZero() && last.After(p.notBefore) && last.Before(started)
	config.CacheIsFresh = isShared && len(p.suspects) == 0
	if s.state.Filled && !p.mayRotate {
		config.Limit = 0
	}
	if p.doesBacklog {
		config.Backlog = scan.KindsOf(object.Pending)
	}
	if p.doesBacklog && space.ForScan() > object.Trifle {
		config.Backlog |= scan.KindsOf(object.NoSpace)
	}
	if !config.CacheIsFresh {
		config.Report = s.askMonitor(repository, p)
	}
	s.tree.Close()
	var err error
	s.tree, err = scan.Run(config)
	if err != nil {
		return nil, err
	}
	if !s.tree.Shared {
		s.state.Monitor = config.Report.Token
	}
	if s.tree.IsFull {
		s.state.FullScan = started.UnixNano()
	}
	if !s.tree.Shared && p.interrupted == nil { // A scan that gives way cannot stand for a call's.
		s.state.ScanStarted = started.UnixNano()
	}
	s.state.Entries, s.state.Kinds, s.state.Ceiling = int64(s.tree.Entries), s.tree.Kinds, config.BulkLimit
	s.state.Short = s.tree.Kinds.Has(object.NoRoom)
	if !s.state.Filled && !s.tree.Kinds.Has(object.Pending) {
		s.state.Filled, s.state.Baseline = true, s.mark().Size
	}
	return s.tree, nil
}

// SaveGit saves git's own state, and returns its id. That is zero unless the root is
// the top of a work tree.
func (s *Session) SaveGit() (object.ID, error) {
	repository := s.Repository()
	if repository.Top != s.Root || repository.Git == "" {
		return object.ID{}, nil
	}
	return gitstate.Save(s.places.Host, repository, s.objects, &s.state.Git)
}

// generationLimit is the size at which a generation is replaced. A store holds two.
func (s *Store) generationLimit() int64 { return s.limits.MaxProject / 2 }

// sourceLimit is the size up to which a scan takes source files. A first scan leaves room for changes.
func (s *Session) sourceLimit() int64 {
	if s.state.Filled {
		return s.generationLimit()
	}
	return s.generationLimit() / 8 * 7
}

// bulkLimit is the size up to which a scan takes large and ignored files. What arrives
// at one time gets half of the room that is left. So a new data set cannot push out the
// history, and there is always room for the next small file.
func (s *Session) bulkLimit() int64 {
	switch size := s.state.Mark.Size; {
	case !s.state.Filled:
		return max(s.generationLimit()/4*3, min(size+s.generationLimit()/128, s.sourceLimit()))
	case s.state.Kinds.Has(object.Pending):
		return s.state.Ceiling // The same files are still being saved.
	default:
		return size + max((s.generationLimit()-size)/2, s.generationLimit()/128)
	}
}
