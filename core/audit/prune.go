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
	if info, err := os.Stat(marker); err == nil && info.ModTime().UTC().Format(time.DateOnly) == now.UTC().Format(time.DateOnly) {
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
		// Removing a folder fails, as it should, unless it is empty.
		if month := filepath.Dir(f.path); !f.legacy && os.Remove(month) == nil && filepath.Dir(month) != filepath.Clean(folder) {
			_ = os.Remove(filepath.Dir(month))
		}
	}
	return errors.Join(problems...)
}

func expired(f logFile, oldest time.Time) bool {
	if !f.legacy {
		return f.day != "" && f.day < oldest.UTC().Format(time.DateOnly)
	}
	info, err := os.Stat(f.path)
	old := err == nil && info.ModTime().Before(oldest)
	return old && new(backwardReader).lines(f.path, func(line []byte) {
		r, ok := decode(line)
		old = old && ok && r.Time < stamp(oldest)
	}) == nil && old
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
