package checkpoint

import (
	"errors"
	"os"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/target"
)

const (
	day     = 24 * time.Hour
	maxAge  = 7 * day  // of a generation
	maxIdle = 30 * day // of a store
)

// hasGrown reports whether a new generation would be much smaller than this one, and
// the disk has room to start one.
func (s *Session) hasGrown() bool {
	return s.state.Filled && s.state.Mark.Size-s.state.Baseline > s.limits.MaxProject/16 && s.canStartAnew()
}

func (s *Session) canStartAnew() bool {
	return s.space().ForScan() > min(s.state.Baseline, s.generationLimit())
}

func (s *Session) isDueToRotate() bool {
	isOld := time.Since(time.Unix(s.state.Born, 0)) > maxAge
	return isOld && s.canStartAnew() || s.state.Mark.Size > s.generationLimit() && s.hasGrown()
}

// rotate starts a new generation, and drops the one before the current.
func (s *Session) rotate() error {
	s.objects.Close()
	s.older.Close()
	defer s.openObjects()
	if err := dropGeneration(s.older.Folder); err != nil {
		return err
	}
	s.state = state{
		Format: Format, Phase: running, Born: time.Now().Unix(),
		Last: s.state.Last, Prompts: s.state.Prompts, HearsResults: s.state.HearsResults,
	}
	if err := errors.Join(s.writeState(), os.Rename(s.objects.Folder, s.older.Folder)); err != nil {
		return err
	}
	return os.Mkdir(s.objects.Folder, 0o700)
}

// dropGeneration deletes the ledger and the cache first, so that a kill leaves
// nothing that refers to missing objects.
func dropGeneration(folder string) error {
	return errors.Join(os.RemoveAll(folder+"/"+ledgerFile), os.RemoveAll(folder+"/"+cacheFile), os.RemoveAll(folder))
}

// makeRoom keeps the shelves within their limits, and from time to time all stores.
// Measuring those is slow, so it happens once a day, and whenever this one has grown
// by a good deal.
func (s *Session) makeRoom() error {
	var err error
	switch {
	case s.state.Kinds.Has(object.NoSpace):
		_, err = s.dropOldVersions()
	case s.objects.HasShelved():
		_, err = s.objects.TrimShelves(s.objects.ShelfLimit, target.CloneLimit(s.limits))
	}
	step := min(s.limits.MaxProject, s.limits.MaxTotal) / 64
	size := s.state.Mark.Size + s.objects.Growth()
	if err != nil || !s.isDueToTidy() && size-s.state.TidiedSize <= step {
		return err
	}
	s.state.Tidied, s.state.TidiedSize = time.Now().Unix(), s.state.Mark.Size
	return s.tidy(size)
}

func (s *Session) isDueToTidy() bool { return time.Since(time.Unix(s.state.Tidied, 0)) >= day }

// dropOldVersions empties the shelves of all but the newest versions.
func (s *Session) dropOldVersions() (freed int64, err error) {
	for _, objects := range s.Generations() {
		more, trouble := objects.TrimShelves(0, 0)
		freed, err = freed+more, errors.Join(err, trouble)
	}
	return freed, err
}

// tidy gives up what is worth least first: idle stores, this project's old versions of
// large files, its older checkpoints, and only then other projects' checkpoints.
func (s *Session) tidy(size int64) error {
	var others []Usage
	var own, total int64
	for _, u := range Usages(s.places) {
		isBloated := u.Bytes > 2*s.limits.MaxProject && time.Since(u.Used) > maxAge
		switch {
		case u.Folder == s.Folder:
			own = u.Bytes
		case (time.Since(u.Used) > maxIdle || isBloated) && remove(u.Folder, 0) == nil:
		default:
			// Packs that git has let go of can put a store far over its limit at a stroke.
			// That is for it to mend, and no reason to delete a third project's checkpoints.
			u.Bytes = min(u.Bytes, s.limits.MaxProject)
			others, total = append(others, u), total+u.Bytes
		}
	}
	room := min(s.limits.MaxProject, s.limits.MaxTotal-total)
	own, err := s.shrink(own, room, size)
	total += min(own, s.limits.MaxProject)
	for _, u := range others {
		if total > s.limits.MaxTotal && remove(u.Folder, 0) == nil {
			total -= u.Bytes
		}
	}
	return err
}

// shrink brings this store, which takes own bytes, towards its room. Its current
// generation has copied size bytes. It returns what the store takes then.
func (s *Session) shrink(own, room, size int64) (int64, error) {
	if own <= room {
		return own, nil
	}
	freed, err := s.dropOldVersions()
	own -= freed
	if err != nil || own <= room {
		return own, err
	}
	ledger, err := os.Stat(s.older.Folder + "/" + ledgerFile)
	if err != nil {
		if own > s.limits.MaxProject && own > 2*size {
			s.state.Born = 1 // It is mostly linked packs, so the next call starts a new generation.
		}
		return own, nil
	}
	// The last day's checkpoints are kept, unless another project's would have to go instead.
	if room == s.limits.MaxProject && own <= s.limits.MaxTotal && time.Since(ledger.ModTime()) < day {
		return own, nil
	}
	s.older.Close()
	return min(own, size), dropGeneration(s.older.Folder)
}
