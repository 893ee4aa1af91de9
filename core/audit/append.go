package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lookBack is how much of the log, some fifteen records, may lie between two deliveries of a call.
	lookBack = 8 << 10
	// redelivery is how long that may take. Some agents use an id again later.
	redelivery = 30 * time.Second
	lockWait   = 200 * time.Millisecond
)

// Appended says what became of a record.
type Appended struct {
	// ID is the record's, or that of the same call's earlier one.
	ID string
	// First is set for a session's first record of the day.
	First bool
}

// Append adds a record to the log in folder, unless that call is there already.
// It writes once, in append mode, so no record is lost when hooks run together.
func Append(folder string, r Record) (Appended, error) {
	month, day := r.Time[:len("2006-01")], r.Time[:len(time.DateOnly)]
	file, err := openForAppend(filepath.Join(folder, projectName(r.Dir), month, day+"-"+r.Session+".jsonl"))
	if err != nil {
		return Appended{}, err
	}
	defer file.Close()
	data, tailSize := r.encode(), 1
	if mayRepeat := r.CallID != "" || r.Entry != ""; mayRepeat {
		defer lock(folder)()
		tailSize = len(data) + lookBack
	}
	tail, err := tailOf(file, tailSize)
	if err != nil {
		return Appended{}, err
	}
	if id := earlierDelivery(tail, r); id != "" {
		return Appended{ID: id}, nil
	}
	if len(tail) > 0 && tail[len(tail)-1] != '\n' { // A line that was cut short must not swallow this one.
		data = append([]byte{'\n'}, data...)
	}
	_, err = file.Write(data)
	return Appended{r.ID, len(tail) == 0}, err
}

func openForAppend(name string) (*os.File, error) {
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE | syscall.O_NONBLOCK
	file, err := os.OpenFile(name, flags, 0o600)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(name, flags, 0o600)
}

// lock keeps two deliveries of one call apart. Without it the worst is a
// repeated line, so it gives up quickly.
func lock(folder string) (unlock func()) {
	guard := flock.New(filepath.Join(folder, ".lock"), flock.SetFlag(os.O_CREATE|os.O_RDONLY|syscall.O_NONBLOCK))
	for start := time.Now(); time.Since(start) < lockWait; time.Sleep(time.Millisecond) {
		if held, err := guard.TryLock(); held || err != nil {
			break
		}
	}
	return func() { _ = guard.Close() } // Ending the process releases it too.
}

// tailOf reads the end of a file.
func tailOf(file *os.File, most int) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", file.Name())
	}
	size := min(info.Size(), int64(most))
	tail := make([]byte, size)
	_, err = file.ReadAt(tail, info.Size()-size)
	return tail, err
}

// earlierDelivery is the id under which the same call has just been logged, or "". A call
// reaches the guard twice when an agent has it in two places, such as a project's settings and the user's.
func earlierDelivery(tail []byte, r Record) string {
	if r.CallID == "" && r.Entry == "" {
		return ""
	}
	now, _ := time.Parse(time.RFC3339, r.Time) // New has written it.
	for line := range bytes.Lines(tail) {
		if !mayBeSameCall(line, r) {
			continue
		}
		old, ok := decode(bytes.TrimSpace(line))
		isSame := ok && old.CallID == r.CallID && old.Subject() == r.Subject() && old.Decision == r.Decision &&
			old.IsOfOutput() == r.IsOfOutput() // A call and its output each have a record.
		if isSame && old.Time >= stamp(now.Add(-redelivery)) {
			return old.ID
		}
	}
	return ""
}

// mayBeSameCall tests a line without decoding it. A call with no id is told from the
// same command tried again by where it arrives: every call reaches each entry once, so
// of all the entries that hear a command, the first to log it goes on logging it.
func mayBeSameCall(line []byte, r Record) bool {
	if r.CallID != "" {
		return bytes.Contains(line, []byte(r.CallID))
	}
	_, entry, hasEntry := bytes.Cut(line, []byte(`,"entry":"`))
	return hasEntry && !bytes.HasPrefix(entry, []byte(r.Entry))
}
