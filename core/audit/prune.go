package audit

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"safety-net/core/policy"
	"safety-net/core/support/safefile"
)

// Prune deletes the files that are older than the policy keeps. It does the
// work at most once in a UTC day.
func Prune(folder string, p *policy.Policy, now time.Time) error {
	if folder == "" || p == nil || p.RetentionUnsure || p.RetentionDays < 1 {
		return nil
	}
	marker := filepath.Join(folder, ".last-prune")
	if info, err := os.Stat(marker); err == nil && dayOf(info.ModTime()) == dayOf(now) {
		return nil
	}
	files, _ := listFiles(folder)
	if len(files) == 0 {
		return nil
	}
	problems := []error{safefile.Write(marker, nil, 0o600), os.Chtimes(marker, now, now)}
	oldest := now.Add(-time.Duration(p.RetentionDays) * 24 * time.Hour)
	for _, f := range files {
		if !expired(f, oldest) {
			continue
		}
		problems = append(problems, os.Remove(f.path))
		if !f.legacy {
			removeEmptyFolders(folder, filepath.Dir(f.path))
		}
	}
	return errors.Join(problems...)
}

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// removeEmptyFolders removes a month's folder and then its project's. Removing a
// folder fails, as it should, unless it is empty.
func removeEmptyFolders(log, month string) {
	err := os.Remove(month)
	if project := filepath.Dir(month); err == nil && project != filepath.Clean(log) {
		_ = os.Remove(project)
	}
}

// expired reports whether all of a file is older than oldest. A legacy file has no
// date in its name, so it must be read, and a line that cannot be dated keeps it.
func expired(f logFile, oldest time.Time) bool {
	if !f.legacy {
		return f.day != "" && f.day < dayOf(oldest)
	}
	if info, err := os.Stat(f.path); err != nil || !info.ModTime().Before(oldest) {
		return false
	}
	allOld := true
	err := new(backwardReader).lines(f.path, func(line []byte) {
		r, ok := decode(line)
		allOld = allOld && ok && r.Time < stamp(oldest)
	})
	return err == nil && allOld
}

// LegacyPruning is what [PruneLegacy] removed, or would remove.
type LegacyPruning struct {
	Files    int
	Bytes    int64
	Failures []error
}

// PruneLegacy deletes every log file of the old layout, whatever its age.
func PruneLegacy(folder string, dryRun bool) (result LegacyPruning) {
	files, _ := listFiles(folder)
	for _, f := range files {
		if !f.legacy {
			continue
		}
		info, err := os.Lstat(f.path)
		if err == nil && !dryRun {
			err = os.Remove(f.path)
		}
		if err != nil {
			result.Failures = append(result.Failures, err)
			continue
		}
		result.Files++
		result.Bytes += info.Size()
	}
	return result
}
