package checkpoint

import (
	"time"

	"safety-net/core/checkpoint/internal/monitor"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/place"
)

// Where a repository runs git's file-system monitor, a hook's scan looks only where that
// has seen a change. No monitor hears of everything: a write through a memory map makes no
// event, for example. So a call's targets are compared in any case, commands such as undo
// always scan in full, and a background process does so from time to time.

const (
	// recheckAfter is how old the last full scan is when the background process makes another.
	recheckAfter = time.Minute
	// longestTrust is how old it is when a hook does.
	longestTrust = 10 * time.Minute
)

// askMonitor has to come before the scan, so that its next report has all that the scan may miss.
func (s *Session) askMonitor(repository place.Repository, p pace) monitor.Report {
	if repository.Top != s.Root || s.IsReadOnly() {
		return monitor.Report{}
	}
	// Waiting for longer than a full scan takes would gain nothing.
	const leastPatience, scanOfEntry = 20 * time.Millisecond, time.Microsecond
	patience := leastPatience + time.Duration(s.state.Entries)*scanOfEntry
	report := monitor.Ask(s.places.Host, repository, s.state.Monitor, patience)
	report.IsComplete = report.IsComplete && p.trustsMonitor && !s.fullScanIsOlder(longestTrust)
	return report
}

func (s *Session) fullScanIsOlder(than time.Duration) bool {
	return time.Since(time.Unix(0, s.state.FullScan)).Abs() > than
}

// suspects lists the paths that a call may destroy, which no report is trusted with.
func (s *Session) suspects(targets []target.Target) (names []string) {
	if s.state.Monitor.IsZero() {
		return nil
	}
	for i := range targets {
		if t := &targets[i]; t.Risk != target.Touched {
			names = append(names, t.Below(t.Path))
		}
	}
	return names
}

func (s *Session) isDueToRecheck() bool {
	return !s.state.Monitor.IsZero() && s.fullScanIsOlder(recheckAfter)
}

// recheck makes a full scan if one is due.
func (s *Session) recheck(givesWay func() bool) {
	if s.isDueToRecheck() {
		p := s.paceAfter(time.Now())
		p.trustsMonitor, p.givesWay = false, givesWay
		_, err := s.scan(p)
		s.noteFailure(err)
	}
}

// WouldGainFromMonitor reports whether scans here are slow, and git's file-system monitor
// would spare them but does not run. It also returns how many files and folders they take.
func (s *Store) WouldGainFromMonitor() (entries int64, gains bool) {
	const slow = 20_000 // entries, which take about as many microseconds
	found, repository := s.peekState(), s.Repository()
	isPossible := monitor.IsSupported && repository.Top == s.Root
	return found.Entries, isPossible && found.Entries >= slow && !monitor.Runs(s.places.Host, repository)
}
