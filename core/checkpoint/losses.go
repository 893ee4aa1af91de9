package checkpoint

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/host/paths"
	"safety-net/core/redact"
	"safety-net/core/support/show"
)

// Loss is a file that has been deleted or changed, and of which there is no copy.
type Loss struct {
	Path string // absolute
	Size int64  // before the loss
	Gone bool
	// Reason says why it had not been saved.
	Reason string

	modified int64
}

// unsavedKinds are the reasons for skipping a file that may be somebody's work.
func unsavedKinds() scan.Kinds {
	return scan.KindsOf(object.TooLarge, object.Unreadable, object.Pending, object.NoRoom, object.NoSpace)
}

// DescribeLosses is what to tell the user and the model. It is "" without any.
func DescribeLosses(losses []Loss) string {
	const mostNamed = 5
	if len(losses) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "safety-net: this call deleted or changed %s of which no checkpoint has a copy, "+
		"so undo cannot take that back:", show.Count(len(losses), "file"))
	for _, l := range losses[:min(len(losses), mostNamed)] {
		fate := "has changed"
		if l.Gone {
			fate = "is gone"
		}
		fmt.Fprintf(&text, "\n  %s (%d bytes) %s; it was not saved: %s",
			redact.Printable(l.Path), l.Size, fate, l.Reason)
	}
	if len(losses) > mostNamed {
		fmt.Fprintf(&text, "\n  and %d more", len(losses)-mostNamed)
	}
	return text.String()
}

// lossesSince lists what has been destroyed since a checkpoint that has no copy of it.
// The scan of the present may be nil.
func (s *Session) lossesSince(r Record, now *scan.Tree) ([]Loss, error) {
	finder := lossFinder{Session: s, copied: map[string]bool{}}
	err := finder.find(r, now)
	return finder.withoutMoves(), err
}

// lossFinder compares a checkpoint with a new scan, in the folders where they differ.
type lossFinder struct {
	*Session
	copied map[string]bool // the names that the checkpoint's targets settle
	added  []string
	losses []Loss
}

func (f *lossFinder) find(r Record, now *scan.Tree) error {
	targets, err := f.listing(r.Targets)
	if err != nil {
		return err
	}
	for _, e := range targets {
		f.check(e.Name, e)
		f.copied[e.Name] = true
	}
	if now == nil {
		return nil
	}
	return f.compare("", r.Tree, now.ID)
}

func (s *Session) listing(id object.ID) (map[string]object.Entry, error) {
	entries := map[string]object.Entry{}
	all, err := s.entries(id)
	for _, e := range all {
		entries[e.Name] = e
	}
	return entries, err
}

// compare takes two listings of a folder, either of which may be zero.
func (f *lossFinder) compare(at string, thenID, nowID object.ID) error {
	if thenID == nowID {
		return nil
	}
	then, thenErr := f.listing(thenID)
	now, nowErr := f.listing(nowID)
	err := errors.Join(thenErr, nowErr)
	for name, e := range then {
		if now[name] != e {
			f.check(path.Join(at, name), e)
			err = errors.Join(err, f.compare(path.Join(at, name), folderID(e), folderID(now[name])))
		}
	}
	for name, e := range now {
		if then[name] != e {
			f.added = append(f.added, path.Join(at, name))
		}
		if _, existed := then[name]; !existed {
			err = errors.Join(err, f.compare(path.Join(at, name), object.ID{}, folderID(e)))
		}
	}
	return err
}

func folderID(e object.Entry) object.ID {
	if e.Kind != object.Folder {
		return object.ID{}
	}
	return e.ID
}

func (f *lossFinder) check(name string, e object.Entry) {
	if !unsavedKinds().Has(e.Kind) || f.copied[name] {
		return
	}
	if _, saved := f.objects.LaterCopy(e.ID); saved {
		return
	}
	at := paths.Child(f.Root, name)
	if fate := e.FateAt(at); fate != object.Intact {
		was, _ := e.Unsaved()
		f.losses = append(f.losses, Loss{at, was.Size, fate == object.Gone, e.Kind.String(), was.Modified})
	}
}

// withoutMoves leaves out the files that have turned up under another name, with the same size and time.
func (f *lossFinder) withoutMoves() []Loss {
	if len(f.losses) == 0 {
		return nil
	}
	arrivals := map[[2]int64]int{}
	for _, name := range f.added {
		if info, err := os.Lstat(paths.Child(f.Root, name)); err == nil {
			arrivals[[2]int64{info.Size(), info.ModTime().UnixNano()}]++
		}
	}
	slices.SortFunc(f.losses, func(a, b Loss) int { return strings.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(f.losses, func(l Loss) bool {
		key := [2]int64{l.Size, l.modified}
		arrivals[key]--
		return arrivals[key] >= 0
	})
}
