package checkpoint

import (
	"errors"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/place"
)

// smallTree is the most entries that are scanned before an edit, too.
const smallTree = 5000

// Request is a call that needs a checkpoint.
type Request struct {
	Before Call
	// Scan is set when the call may change more than its targets.
	Scan bool
	// OnlyTargets is set when the call has too little to do with the root to scan it at all.
	OnlyTargets bool
	Targets     []target.Target
	// Elsewhere, unless nil, lists the other roots that the call is saved in. It is
	// given the links near the top of this one, which may lead to more.
	Elsewhere func(links []string) []string
}

// Take saves a checkpoint. It never stops a call: trouble is kept for
// [Store.Health], and returned as a notice for the user when it is new.
func (s *Store) Take(request Request) (notice string) {
	if s.places.Within(place.CheckpointFolder(s.places.Host), s.Root) {
		return ""
	}
	arrived, told := time.Now(), s.problem()
	patience := Patience
	if told != nil && told.Text == notSaved+ErrBusy.Error() {
		patience = heartbeat * 3 / 2
	}
	session, err := s.Open(patience)
	if err != nil {
		return s.report(told, notSaved+err.Error())
	}
	trouble, err := session.take(request, arrived)
	if err != nil {
		trouble, session.failed = notSaved+err.Error(), true
	}
	if err := session.Close(); err != nil && trouble == "" {
		trouble = "the checkpoint store cannot be written: " + err.Error()
	}
	if session.state.Kinds.Has(object.Pending) && s.finishInBackground() && trouble == unfinished {
		trouble = ""
	}
	return s.report(told, trouble)
}

const (
	notSaved   = "no checkpoint was saved: "
	tooLarge   = "checkpoints leave some files out, since the project is too large for its store"
	unfinished = "the checkpoint is incomplete, since the scan ran out of time; the next call goes on with it"
	diskIsFull = "checkpoints leave some files out, since the disk is nearly full"
)

// take is for a call that began to wait for the store at the time arrived.
func (s *Session) take(request Request, arrived time.Time) (trouble string, err error) {
	if s.isDueToRotate() {
		if err := s.rotate(); err != nil {
			return "", err
		}
	}
	trouble, err = s.attempt(request, arrived)
	if errors.Is(err, object.ErrFull) {
		if err := s.rotate(); err != nil {
			return "", err
		}
		trouble, err = s.attempt(request, time.Now())
	}
	if err == nil {
		err = s.makeRoom()
	}
	if s.Recovered != "" {
		trouble = s.Recovered
	}
	return trouble, err
}

func (s *Session) attempt(request Request, arrived time.Time) (trouble string, err error) {
	var tree *scan.Tree
	hasGrown := s.hasGrown()
	if request.Scan || !request.OnlyTargets && (!s.state.Filled || s.state.Entries <= smallTree) {
		tree, err = s.scan(s.paceOfCall(arrived))
		if err != nil {
			return "", err
		}
	}
	r := Record{Call: request.Before}
	if request.Elsewhere != nil && tree != nil {
		r.Elsewhere = request.Elsewhere(tree.Links())
	}
	// The verdict has promised that the targets are saved, so a new generation takes them whatever their size.
	lost, err := s.save(&r, tree, request.Targets, hasGrown)
	switch {
	case len(lost) > 0:
		trouble = lost[0].Name + " is not in the checkpoint: " + lost[0].Kind.String()
	case s.state.Kinds.Has(object.NoSpace):
		trouble = diskIsFull
	case s.state.Short:
		trouble = tooLarge
	case s.state.Kinds.Has(object.Pending):
		trouble = unfinished
	}
	return trouble, err
}

// Save makes a checkpoint of a scan, which may be nil, and of the targets that it
// lacks. It also returns the entries of certain losses that could not be saved.
func (s *Session) Save(before Call, tree *scan.Tree, targets []target.Target) (Record, []object.Entry, error) {
	r := Record{Call: before}
	lost, err := s.save(&r, tree, targets, false)
	return r, lost, err
}

// save completes r and enters it. If it mayRotate, it fails with [object.ErrFull] when the generation is full.
func (s *Session) save(r *Record, tree *scan.Tree, targets []target.Target, mayRotate bool) ([]object.Entry, error) {
	r.Time, r.Branch = time.Now().UTC().Truncate(time.Millisecond), s.Branch()
	saver := targetSaver{Session: s, tree: tree, mayRotate: mayRotate}
	err := saver.saveAll(targets)
	if err != nil || tree == nil && saver.listing == nil {
		return nil, err
	}
	kinds := saver.kinds
	if tree != nil {
		r.Tree, r.Incomplete = tree.ID, tree.Kinds.Has(object.Pending) || tree.Kinds.Has(object.NoSpace)
		kinds |= tree.Kinds
	}
	r.HasUnsaved = kinds&unsavedKinds() != 0
	if saver.listing != nil {
		r.Targets, err = s.objects.Put(saver.listing)
	}
	if err == nil {
		err = s.objects.Flush()
	}
	if err == nil {
		err = s.enter(r)
	}
	s.failed = s.failed || err != nil
	return saver.lost, err
}
