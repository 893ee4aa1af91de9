package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"sync/atomic"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/support/background"
)

// ErrBusy is returned when another process does not let go of a store.
var ErrBusy = errors.New("another safety-net process holds the checkpoint store and does not finish")

const (
	// A holder touches the state file this often, which tells a long scan from a stuck one.
	heartbeat = 200 * time.Millisecond
	// Patience is how long a holder may show no sign of life.
	Patience = 1500 * time.Millisecond
	// longestWait leaves a hook time to answer, however lively the holder is.
	longestWait = 8 * time.Second
)

// lock is the system's lock on a store's state file, which a kill releases.
type lock struct {
	*os.File
	released atomic.Bool
}

func acquire(folder string, patience time.Duration) (*lock, error) {
	name := folder + "/" + stateFile
	for range 10 {
		file, err := object.Open(name, os.O_RDWR|os.O_CREATE)
		if errors.Is(err, fs.ErrNotExist) {
			err = os.MkdirAll(folder, 0o700)
			if err == nil {
				file, err = object.Open(name, os.O_RDWR|os.O_CREATE)
			}
		}
		if err != nil {
			return nil, err
		}
		if err := await(file, patience); err != nil {
			file.Close()
			return nil, err
		}
		// The last holder may have deleted the store.
		if isAt(name, file) {
			l := &lock{File: file}
			l.beat()
			return l, nil
		}
		file.Close()
	}
	return nil, ErrBusy
}

func isAt(name string, file *os.File) bool {
	named, err := os.Stat(name)
	open, openErr := file.Stat()
	return err == nil && openErr == nil && os.SameFile(named, open)
}

func await(file *os.File, patience time.Duration) error {
	var lastSign time.Time
	started := time.Now()
	for alive, pause := started, 200*time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		if got, err := tryLock(file); got || err != nil {
			return err
		}
		if info, err := file.Stat(); err == nil && !info.ModTime().Equal(lastSign) {
			if !lastSign.IsZero() {
				patience = Patience
			}
			lastSign, alive = info.ModTime(), time.Now()
		}
		if patience == 0 || time.Since(alive) > patience || time.Since(started) > longestWait {
			return ErrBusy
		}
		_ = object.WriteFile(path.Dir(file.Name())+"/"+waitingFile, "") // See [Store.finishSome].
		time.Sleep(pause)
	}
}

func (l *lock) beat() {
	background.After(heartbeat, func() {
		if !l.released.Load() {
			_ = os.Chtimes(l.Name(), time.Time{}, time.Now()) // at worst a waiter gives up
			l.beat()
		}
	})
}

func (l *lock) release() {
	l.released.Store(true)
	unlock(l.File)
	l.Close()
}
