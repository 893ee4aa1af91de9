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
	Step   Step
	// Scan is set when the call may change more than its targets.
	Scan bool
	// OnlyTargets is set when the call has too little to do with the root to scan it at all.
	OnlyTargets bool
	// IsAway is set when the call acts only in other roots, and this one just lists it.
	IsAway  bool
	Targets []target.Target
	// Began, unless zero, is when the agent began to wait.
	Began time.Time
	// Elsewhere, unless nil, lists the other roots that the call is saved in. It is
	// given the links near the top of this one, which may lead to more.
	Elsewhere func(links []string) []string
}

// Take saves a checkpoint, and returns its number, or zero if it has made none. It never
// stops a call: trouble is kept for [Store.Health], and returned as a notice for the user
// when it is new.
func (s *Store) Take(request Request) (number int64, notice string) {
	if s.isInsideStores() {
		return 0, ""
	}
	arrived, told := time.Now(), s.problem()
	session, err := s.Open(s.patience(told))
	if err != nil {
		return 0, s.report(told, notSaved+err.Error())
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
	return session.taken, s.report(told, trouble)
}

func (s *Store) isInsideStores() bool {
	return s.places.Within(place.CheckpointFolder(s.places.Host), s.Root)
}

// patience is short once a holder of the store is known to be stuck.
func (s *Store) patience(told *problem) time.Duration {
	if told != nil && told.Text == notSaved+ErrBusy.Error() {
		return heartbeat * 3 / 2
	}
	return Patience
}

const (
	notSaved   = "no checkpoint was saved: "
	tooLarge   = "checkpoints leave some files out, since the project is too large for its store"
	unfinished = "the checkpoint is incomplete, since the scan ran out of time; the next call goes on with it"
	diskIsFull = "checkpoints leave some files out, since the disk is nearly full"
)

// take is for a call that began to wait for the store at the time arrived.
func (s *Session) take(request Request, arrived time.Time) (trouble string, err error) {
	s.began = request.Began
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
		p := s.paceOfCall(arrived)
		p.suspects = s.suspects(request.Targets)
		tree, err = s.scan(p)
		if err != nil {
			return "", err
		}
	}
	l := Line{Record: Record{Call: request.Before}, Step: request.Step}
	if request.IsAway {
		l.Event = Away
	}
	if request.Elsewhere != nil {
		l.Elsewhere = request.Elsewhere(tree.Links())
	}
	if tree == nil || !request.Scan {
		l.Reach = OnlyClaims
	}
	l.Claims, err = s.claims(request.Targets)
	if err != nil {
		return "", err
	}
	// The verdict has promised that the targets are saved, so a new generation takes them whatever their size.
	lost, err := s.save(&l, tree, request.Targets, hasGrown)
	s.taken = l.Number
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

// Begin makes the checkpoint before a step of the guard's own, from a scan, which may
// be nil, and the targets that it lacks. The step will leave the paths in claims as they
// are listed there. It also returns the entries of certain losses that could not be saved.
func (s *Session) Begin(
	l *Line, tree *scan.Tree, targets []target.Target, claims []object.Entry,
) ([]object.Entry, error) {
	var listing []byte
	for _, e := range claims {
		listing = e.Append(listing)
	}
	var err error
	l.Claims, err = s.objects.Put(listing)
	if err != nil {
		return nil, err
	}
	l.Reach, s.state.LastDigest = OnlyClaims, object.ID{} // It never shares its number.
	return s.save(l, tree, targets, false)
}

// Put saves contents that no file has yet.
func (s *Session) Put(data []byte) (object.ID, error) { return s.objects.Put(data) }

// save completes l and enters it. If it mayRotate, it fails with [object.ErrFull] when the generation is full.
func (s *Session) save(l *Line, tree *scan.Tree, targets []target.Target, mayRotate bool) ([]object.Entry, error) {
	l.Time, l.Branch = time.Now().UTC().Truncate(time.Millisecond), s.Branch()
	saver := targetSaver{Session: s, tree: tree, mayRotate: mayRotate}
	err := saver.saveAll(targets)
	if err != nil || tree == nil && saver.listing == nil && l.Event == "" {
		return nil, err
	}
	kinds := saver.kinds
	if tree != nil {
		l.Tree, l.Incomplete = tree.ID, tree.Kinds.Has(object.Pending) || tree.Kinds.Has(object.NoSpace)
		kinds |= tree.Kinds
	}
	if tree != nil && l.Git.IsZero() {
		l.Git, err = s.SaveGit()
	}
	l.HasUnsaved = kinds&unsavedKinds() != 0
	if err == nil && saver.listing != nil {
		l.Targets, err = s.objects.Put(saver.listing)
	}
	if err == nil {
		err = s.objects.Flush()
	}
	if err == nil {
		err = s.enter(l)
	}
	s.failed = s.failed || err != nil
	return saver.lost, err
}
