package audit

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// logFile is one *.jsonl below the log's folder.
type logFile struct {
	path string
	// day is the date in its name. A legacy file, in the folder itself, has none.
	day    string
	legacy bool
}

// session is the one that a legacy file is named after. Its records name none.
func (f logFile) session() string {
	if !f.legacy {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(f.path), ".jsonl")
}

// record reads one of the file's lines, and counts it if it is damaged.
func (f logFile) record(line []byte, unreadable *int) (Record, bool) {
	r, ok := decode(line)
	if !ok { // cc-safety-net appends to a line that was cut short, so its end may be a whole record.
		*unreadable++
		r, ok = decode(line[max(bytes.LastIndex(line, []byte(opening)), 0):])
	}
	r.Session = cmp.Or(r.Session, f.session())
	return r, ok
}

// listFiles lists the log's files: the undated ones, then the newest first.
func listFiles(folder string) (files []logFile, unreadable int) {
	if folder == "" {
		return nil, 0
	}
	// The separator makes the walk follow a link to the folder itself.
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable++
		}
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, ".jsonl") {
			f, name := logFile{path: path, legacy: filepath.Dir(path) == filepath.Clean(folder)}, entry.Name()
			if day := name[:min(len(name), len(time.DateOnly))]; !f.legacy && isDay(day) {
				f.day = day
			}
			files = append(files, f)
		}
		return nil
	})
	slices.SortStableFunc(files, func(a, b logFile) int { return cmp.Compare(cmp.Or(b.day, "z"), cmp.Or(a.day, "z")) })
	return files, unreadable
}

func isDay(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

// backwardReader reads files from the last line to the first, since the newest
// records are the ones that are wanted. It holds one block at a time.
type backwardReader struct{ buffer []byte }

const (
	blockSize = 256 << 10
	maxLine   = 16 << 20
)

// lines visits each line that is not blank. The line is valid during the call only.
func (r *backwardReader) lines(path string, visit func(line []byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	size := int64(blockSize)
	for end := info.Size(); end > 0; {
		start := max(end-size, 0)
		r.buffer = slices.Grow(r.buffer[:0], int(end-start))[:end-start]
		if _, err := file.ReadAt(r.buffer, start); err != nil {
			return err
		}
		block := r.buffer
		if start > 0 { // The first line may begin in the block before.
			cut := bytes.IndexByte(block, '\n')
			if cut < 0 && size < maxLine {
				size *= 2
				continue
			}
			block, start = block[cut+1:], start+int64(max(cut, 0))
		}
		visitBackwards(block, visit)
		end = start
	}
	return nil
}

func visitBackwards(block []byte, visit func([]byte)) {
	// Searching forwards is many times faster than bytes.LastIndexByte.
	for _, line := range slices.Backward(bytes.Split(block, []byte{'\n'})) {
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		if len(line) > 0 {
			visit(line)
		}
	}
}
