package checkpoint

import (
	"errors"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
)

const (
	// smallTree is the most entries that are scanned before an edit, too.
	smallTree = 5000
	scanTime  = 5 * time.Second
)

// Request is a call that needs a checkpoint.
type Request struct {
	Before Call
	// Scan is set when the call may change more than its targets.
	Scan    bool
	Targets []target.Target
}

// Take saves a checkpoint. It never stops a call: trouble is kept for
// [Store.Health], and returned as a notice for the user when it is new.
func (s *Store) Take(request Request) (notice string) {
	if s.places.Within(place.CheckpointFolder(s.places.Host), s.Root) {
		return ""
	}
	started, told := time.Now(), s.problem()
	patience := Patience
	if told != nil && told.Text == notSaved+ErrBusy.Error() {
		patience = heartbeat * 3 / 2
	}
	session, err := s.Open(patience)
	if err != nil {
		return s.report(told, notSaved+err.Error())
	}
	// Time spent waiting counts, but every call gets some work done.
	trouble, err := session.take(request, time.Now().Add(max(scanTime-time.Since(started), scanTime/5)))
	if err != nil {
		trouble, session.failed = notSaved+err.Error(), true
	}
	if err := session.Close(); err != nil && trouble == "" {
		trouble = "the checkpoint store cannot be written: " + err.Error()
	}
	return s.report(told, trouble)
}

const (
	notSaved = "no checkpoint was saved: "
	tooLarge = "checkpoints leave some files out, since the project is too large for its store"
)

func (s *Session) take(request Request, deadline time.Time) (trouble string, err error) {
	half := s.limits.MaxProject / 2
	if time.Since(time.Unix(s.state.Born, 0)) > maxAge || s.state.Mark.Size > half && s.hasGrown() {
		if err := s.rotate(); err != nil {
			return "", err
		}
	}
	trouble, err = s.attempt(request, deadline)
	if errors.Is(err, object.ErrFull) {
		if err = s.rotate(); err == nil {
			trouble, err = s.attempt(request, deadline.Add(scanTime/2))
		}
	}
	if err == nil {
		err = s.tidyIfDue()
	}
	if s.Recovered != "" {
		trouble = s.Recovered
	}
	return trouble, err
}

// hasGrown reports whether a new generation would be much smaller than this one.
func (s *Session) hasGrown() bool {
	return s.state.Filled && s.state.Mark.Size-s.state.Baseline > s.limits.MaxProject/16
}

func (s *Session) attempt(request Request, deadline time.Time) (trouble string, err error) {
	half, grown := s.limits.MaxProject/2, s.hasGrown()
	var tree *scan.Tree
	if request.Scan || !s.state.Filled || s.state.Entries <= smallTree {
		if tree, err = s.scan(deadline, half); err != nil {
			return "", err
		}
	}
	// The verdict has promised that the targets are saved, so a new generation takes them whatever their size.
	if grown {
		s.objects.Limit = half
	}
	_, lost, err := s.Save(request.Before, tree, request.Targets)
	switch {
	case len(lost) > 0:
		trouble = lost[0].Name + " is not in the checkpoint: " + lost[0].Kind.String()
	case tree != nil && tree.Unfinished == object.Pending:
		trouble = "the checkpoint is incomplete, since the scan ran out of time; the next call goes on with it"
	case tree != nil && tree.Unfinished == object.NoRoom:
		trouble = tooLarge
	}
	return trouble, err
}

// Scan saves the whole tree without making a checkpoint of it, however long that
// takes. It returns nil for a root that is not scanned. The tree is valid until
// the next scan, or the end of the session.
func (s *Session) Scan() (*scan.Tree, error) { return s.scan(time.Time{}, 0) }

func (s *Session) scan(deadline time.Time, limit int64) (*scan.Tree, error) {
	repository, objects := s.Repository(), s.objects
	if s.places.Within(repository.Top, s.places.Home) {
		repository = place.Repository{} // it holds dotfiles, and commonly ignores all else
	}
	defer func() { objects.Limit, objects.Reserve = 0, 0 }()
	if objects.Limit = limit; !s.state.Filled {
		// A first scan leaves room for changes.
		objects.Limit, objects.Reserve = s.limits.MaxProject/8*3, s.limits.MaxProject/16
		s.state.Wide = s.places.Within(s.Root, s.places.Home) || paths.IsRoot(s.Root) || repository.Top == "" && scan.TooWide(s.Root)
		if repository.Top != "" && s.objects.Lender == nil {
			s.objects.Lender = &object.Lender{Objects: repository.Common + "/objects"}
		}
	}
	if s.state.Wide {
		s.state.Filled = true
		return nil, nil
	}
	s.tree.Close()
	tree, err := scan.Run(scan.Config{
		Host: s.places.Host, Root: s.Root, Repository: repository,
		Exclude: s.places.Disk.Real(place.CheckpointFolder(s.places.Host), true),
		Objects: s.objects, Cache: s.file(cacheFile),
		MaxFile: s.limits.MaxFile, IgnoredRoom: s.limits.MaxProject / 8, Deadline: deadline, Filling: !s.state.Filled,
	})
	if s.tree = tree; err != nil {
		return nil, err
	}
	s.state.Short = s.state.Short || tree.Unfinished == object.NoRoom
	if s.state.Entries = int64(tree.Entries); !s.state.Filled && tree.Unfinished != object.Pending {
		s.state.Filled, s.state.Baseline = true, s.mark().Size
	}
	return tree, nil
}

// Save makes a checkpoint of a scan, which may be nil, and of the targets that it
// lacks. It also returns the entries of needed targets that could not be saved.
func (s *Session) Save(before Call, tree *scan.Tree, targets []target.Target) (r Record, lost []object.Entry, err error) {
	r = Record{Time: time.Now().UTC().Truncate(time.Millisecond), Branch: s.Branch(), Call: before}
	saver := targetSaver{Session: s, budget: target.Budget{Limits: s.limits}, seen: map[string]bool{}}
	for _, t := range targets {
		if err := saver.save(&t, tree); err != nil {
			return r, nil, err
		}
	}
	if tree != nil {
		r.Tree, r.Incomplete = tree.ID, tree.Unfinished != 0
	} else if saver.listing == nil {
		return r, nil, nil
	}
	if saver.listing != nil {
		if r.Targets, err = s.objects.Put(saver.listing); err != nil {
			return r, nil, err
		}
	}
	if err = s.objects.Flush(); err == nil {
		err = s.enter(&r)
	}
	s.failed = s.failed || err != nil
	return r, saver.lost, err
}
