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

	"github.com/tidwall/gjson"
)

// logFile is one *.jsonl below the log's folder.
type logFile struct {
	path string
	// day is the date in its name. A legacy file, in the folder itself, has none.
	day    string
	legacy bool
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
		if start > 0 { // the first line may begin in the block before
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
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			visit(line)
		}
	}
}

// opening starts every record that either program has written.
const opening = `{"ts":"`

// quickTime is the time of a line that looks whole, without decoding it.
func quickTime(line []byte) []byte {
	const end = len(opening) + len("2006-01-02T15:04:05.000Z")
	if len(line) > end && line[end] == '"' && line[end-1] == 'Z' && line[len(line)-1] == '}' && bytes.HasPrefix(line, []byte(opening)) &&
		!bytes.Contains(line[1:], []byte(opening)) {
		return line[len(opening):end]
	}
	return nil
}

// decode reads a record of either layout.
func decode(line []byte) (r Record, ok bool) {
	r.Line = string(line)
	if !gjson.Valid(r.Line) {
		return r, false
	}
	gjson.Parse(r.Line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "command":
			r.Command, ok = value.Str, value.Type == gjson.String
		case "format":
			r.Format = int(value.Num)
		case "truncated":
			r.Truncated = value.Bool()
		case "configFallback":
			r.Degraded = value.Bool()
		default:
			if field := r.text(key.Str); field != nil {
				*field = value.Str
			}
		}
		return true
	})
	r.Decision = cmp.Or(r.Decision, "deny")
	r.Verdict = cmp.Or(r.Verdict, r.Decision)
	when, err := time.Parse(time.RFC3339, r.Time)
	if err == nil && quickTime(line) == nil {
		r.Time = stamp(when)
	}
	return r, ok && err == nil
}

func (r *Record) text(key string) *string {
	switch key {
	case "command":
		return &r.Command
	case "ts":
		return &r.Time
	case "id":
		return &r.ID
	case "v":
		return &r.Version
	case "sessionId":
		return &r.Session
	case "decision":
		return &r.Decision
	case "agent":
		return &r.Agent
	case "level":
		return &r.Level
	case "toolName":
		return &r.Tool
	case "segment":
		return &r.Segment
	case "reason":
		return &r.Reason
	case "ruleId":
		return &r.Rule
	case "intent":
		return &r.Intent
	case "failureStage":
		return &r.Stage
	case "errorCode":
		return &r.ErrorCode
	case "cwd":
		return &r.Dir
	case "verdict":
		return &r.Verdict
	case "kind":
		return &r.Kind
	case "project":
		return &r.Project
	case "callId":
		return &r.CallID
	case "fingerprint":
		return &r.Fingerprint
	case "allowedBy":
		return &r.AllowedBy
	}
	return nil
}

// When is the time of the decision.
func (r *Record) When() time.Time {
	when, _ := time.Parse(time.RFC3339, r.Time) // checked when it was read
	return when
}
