package checkpoint

import (
	"time"

	"safety-net/core/checkpoint/internal/scan"
)

// A scan is slow when it has much to save: the first in a project, and the one after the user
// has pulled or switched branches. But between a prompt and its first call, the model thinks
// for seconds. So a prompt has the background process scan ahead, and tidy the stores if that
// is due. This makes no checkpoint. The call still compares every file, and finds little to save.

// smallIndex is the size of git's index with about 150 files. So few are saved in less time
// than a process takes to start.
const smallIndex = 16 << 10

// isDueToScanAhead reports whether the next call would otherwise have slow work to do.
func (s *Session) isDueToScanAhead() bool {
	repository := s.Repository()
	index := repository.Git + "/index"
	if repository.Top != s.Root || s.state.Wide || s.places.Disk.Size(index) < smallIndex || s.isDueToRotate() {
		return false
	}
	return s.state.Entries == 0 || s.isDueToTidy() || scan.ChangedAfter(index, time.Unix(0, s.state.ScanStarted))
}

// scanAhead, once begun, does not give way to a call, which would only have to do the same.
func (s *Session) scanAhead() {
	if !s.isDueToScanAhead() {
		return
	}
	_, err := s.scan(s.paceAfter(time.Now()))
	if err == nil {
		err = s.makeRoom()
	}
	s.noteFailure(err)
}
