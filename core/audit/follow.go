package audit

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"
)

// Follower finds the records that are added to the log.
//
// Each session has a file of its own, and files come and go, so the follower keeps how
// far it has read in each. A line is taken only once it is whole.
type Follower struct {
	folder  string
	scan    *scan
	offsets map[string]int64
}

// Follow starts at the end of the log, or at the query's Since if that is set.
func Follow(folder string, q Query) *Follower {
	f := &Follower{folder: folder, scan: newScan(folder, q), offsets: map[string]int64{}}
	for _, file := range f.scan.files {
		isTooOld := q.Since.IsZero() || file.day != "" && file.day < dayOf(q.Since)
		if info, err := os.Stat(file.path); err == nil && isTooOld {
			f.offsets[file.path] = info.Size()
		}
	}
	return f
}

// Poll visits the records that match and have not been visited, a day at a time and
// oldest first. It returns the count of the files and lines that it had to pass over.
func (f *Follower) Poll(visit func(Record)) (unreadable int) {
	files, unreadable := listFiles(f.folder)
	slices.Reverse(files)
	offsets := make(map[string]int64, len(files))
	var records []Record
	for i, file := range files {
		offset, err := readFrom(file.path, f.offsets[file.path], func(line []byte) {
			if r, ok := file.record(line, &unreadable); ok && f.scan.matches(&r) {
				records = append(records, r)
			}
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable++
		}
		offsets[file.path] = offset
		if i+1 < len(files) && files[i+1].day == file.day {
			continue
		}
		slices.SortStableFunc(records, func(a, b Record) int { return cmp.Compare(a.Time, b.Time) })
		for _, r := range records {
			visit(r)
		}
		records = records[:0]
	}
	f.offsets = offsets
	return unreadable
}

// PollInterval is how often a follower should look.
const PollInterval = 500 * time.Millisecond

// readFrom visits the whole lines of a file from an offset on, and returns where they end.
func readFrom(path string, offset int64, visit func(line []byte)) (int64, error) {
	info, err := os.Stat(path)
	if err != nil || info.Size() == offset {
		return offset, err
	}
	if info.Size() < offset { // It has been replaced.
		offset = 0
	}
	file, err := os.Open(path)
	if err != nil {
		return offset, err
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, offset, info.Size()-offset))
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return offset, nil
		} else if err != nil {
			return offset, err
		}
		offset += int64(len(line))
		line = bytes.TrimSpace(line)
		if len(line) > 0 {
			visit(line)
		}
	}
}
