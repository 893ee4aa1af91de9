package checkpoint

import (
	"errors"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/place"
	"safety-net/core/policy"
)

// A scan that runs out of time leaves a backlog. The hook then starts its own program
// again to work that off, and answers the agent. That process steps aside whenever
// another one waits for the store. If none can be started, or it is killed, each later
// call does a little of the work.
//
// The same process makes the scans that nobody needs to wait for: the one after a call in
// a large project (postpone.go), the one that checks on git's monitor (watching.go), and the
// one between a prompt and its first call (ahead.go).

// FinishFlag is the argument, followed by a root, on which a program must call [Finish].
const FinishFlag = "--finish-scan"

// ProgramFinishes is set by a program that does so. No other is started again.
var ProgramFinishes bool

// finishInBackground reports whether another process is now at work on the backlog.
func (s *Store) finishInBackground() bool {
	return ProgramFinishes && (s.isBeingFinished() || s.startFinisher())
}

func (s *Store) startFinisher() bool {
	program, err := os.Executable()
	if err != nil {
		return false
	}
	cmd := exec.Command(program, FinishFlag, s.Root)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.places.Host.Home, s.places.Host.Env, detached()
	return cmd.Start() == nil && cmd.Process.Release() == nil
}

// closeAndCatchUp is [Session.Close] for a hook after which no call is about to run. What a
// full scan finds at that time is not put down to a call.
func (s *Session) closeAndCatchUp(event string) error {
	err := s.Close()
	if err == nil && ProgramFinishes && (s.isDueToRecheck() || event == Prompt && s.isDueToScanAhead()) {
		s.startFinisher()
	}
	return err
}

// claimFinishing takes the lock that the finishing process holds. It is nil if that fails.
func (s *Store) claimFinishing() (release func()) {
	file, err := object.Open(s.Folder+"/"+finishingFile, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil
	}
	if got, _ := tryLock(file); !got {
		file.Close()
		return nil
	}
	return func() {
		unlock(file)
		file.Close()
	}
}

func (s *Store) isBeingFinished() bool {
	release := s.claimFinishing()
	if release != nil {
		release()
	}
	return release == nil
}

// Finish makes the scans of a root that hooks have left, and works off their backlog.
func Finish(h *host.Host, root string) error {
	const longest, pause = 10 * time.Minute, 50 * time.Millisecond
	places := place.New(h, disk.New(h), root, root)
	s := For(places, root, policy.Load(places).Checkpoints)
	hasBacklog, err := s.catchUp()
	if !hasBacklog {
		return err
	}
	release := s.claimFinishing()
	if release == nil {
		return nil
	}
	defer release()
	for end := time.Now().Add(longest); time.Now().Before(end); time.Sleep(pause) {
		done, err := s.finishSome(end)
		if done || err != nil && !errors.Is(err, ErrBusy) {
			return err
		}
	}
	return nil
}

// catchUp makes the scan that is owed or due, unless another process needs the store.
func (s *Store) catchUp() (hasBacklog bool, err error) {
	if s.isDeleted() {
		return false, nil
	}
	session, err := s.open(Patience)
	if err != nil {
		return errors.Is(err, ErrBusy), err
	}
	isAwaited := s.watchForWaiters()
	session.settle(isAwaited)
	session.recheck(isAwaited)
	if !isAwaited() {
		session.scanAhead()
	}
	return session.state.Kinds.Has(object.Pending), session.Close()
}

// isDeleted tells a background process not to open the store, which would make it again.
func (s *Store) isDeleted() bool { return !exists(s.Folder + "/" + rootFile) }

// watchForWaiters returns a function that reports whether another process has begun to wait for the store.
func (s *Store) watchForWaiters() func() bool {
	waiting := s.Folder + "/" + waitingFile
	_ = os.Remove(waiting) // Whoever still waits makes it again.
	var isAwaited atomic.Bool
	return func() bool {
		if !isAwaited.Load() && exists(waiting) {
			isAwaited.Store(true)
		}
		return isAwaited.Load()
	}
}

// finishSome works on the backlog until another process needs the store.
func (s *Store) finishSome(end time.Time) (done bool, err error) {
	if s.isDeleted() {
		return true, nil
	}
	session, err := s.Open(0)
	if err != nil {
		return false, err
	}
	interrupted := s.watchForWaiters()
	if session.state.Kinds.Has(object.Pending) {
		_, err = session.scan(pace{deadline: end, bulkDeadline: end, doesBacklog: true, interrupted: interrupted})
	}
	session.failed = err != nil
	return !session.state.Kinds.Has(object.Pending), errors.Join(err, session.Close())
}
