package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/redact"
	"safety-net/core/support/safefile"
)

// problem is what went wrong in the last checkpoint.
type problem struct {
	Text string
	Time time.Time
}

func (s *Store) problem() *problem {
	name := s.Folder + "/" + problemFile
	info, err := os.Lstat(name)
	if err != nil || s.Folder == "" {
		return nil
	}
	text, _ := safefile.Read(name)
	return &problem{string(text), info.ModTime()}
}

// report keeps trouble, or forgets the last if there is none, and returns a
// notice unless the user has had one for it.
func (s *Store) report(told *problem, trouble string) (notice string) {
	name := s.Folder + "/" + problemFile
	if trouble == "" {
		if told != nil {
			_ = os.Remove(name) // the next call tries again
		}
		return ""
	}
	if s.Folder != "" && (told == nil || told.Text != trouble || trouble != tooLarge) {
		_ = object.WriteFile(name, trouble) // a full disk may leave it empty, which counts too
	}
	if told != nil && (told.Text == trouble || told.Text == "" && strings.HasPrefix(trouble, notSaved)) {
		return ""
	}
	return "safety-net: " + redact.Printable(trouble) + ". The call is not stopped."
}

// Health lists what is wrong with the store. It changes nothing.
func (s *Store) Health() []string {
	if s.Folder == "" {
		return []string{errNoHome.Error()}
	}
	var problems []string
	if p := s.problem(); p != nil && p.Text != tooLarge {
		if p.Text == "" {
			p.Text = notSaved + "the disk is full"
		}
		problems = append(problems, fmt.Sprintf("%s (%s)", p.Text, p.Time.Format(time.DateTime)))
	}
	file, err := object.Open(s.Folder+"/"+stateFile, os.O_RDWR)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, "the checkpoint store cannot be used: "+err.Error())
		}
		return problems
	}
	defer file.Close()
	free, _ := tryLock(file)
	found, intact := readState(file)
	if free { // a store that is being written may look damaged
		defer unlock(file)
		if trouble := s.trouble(found, intact); trouble != "" {
			problems = append(problems, trouble)
		}
	}
	if found.Short {
		problems = append(problems, tooLarge)
	}
	return problems
}

// Scanned reports whether checkpoints here hold the whole tree, or only the targets of calls.
func (s *Store) Scanned() bool {
	file, err := object.Open(s.Folder+"/"+stateFile, os.O_RDONLY)
	if err != nil {
		return s.Root != s.places.Home
	}
	defer file.Close()
	found, _ := readState(file)
	return !found.Wide
}
