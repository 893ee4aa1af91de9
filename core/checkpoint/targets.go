package checkpoint

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/place"
)

// targetSaver saves the parts of a call's targets that its scan lacks.
type targetSaver struct {
	*Session
	budget  target.Budget
	seen    map[string]bool
	listing []byte
	lost    []object.Entry
}

func (s *targetSaver) save(t *target.Target, tree *scan.Tree) error {
	for _, at := range t.Paths(s.places.Host.FS) {
		gaps := []object.Entry{{Name: t.Below(at)}}
		if tree != nil {
			gaps = tree.Gaps(t.Below(at))
		}
		for _, gap := range gaps {
			if gap.Name == "" || isBuilt(gap, t.Below(at)) {
				continue
			}
			if err := s.saveAll(gap.Name, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// isBuilt reports whether a gap is or lies in a build folder below a target. The
// verdict has left those out, so they must not take the room that it counted on.
func isBuilt(gap object.Entry, top string) bool {
	names := strings.Split(strings.TrimPrefix(gap.Name, top), "/")
	if gap.Kind != object.Generated && gap.Kind != object.Crowded {
		names = names[:len(names)-1]
	}
	return slices.ContainsFunc(names, place.IsBuildFolder)
}

func (s *targetSaver) saveAll(name string, t *target.Target) (err error) {
	files, exists := s.places.Host.FS, false
	for at, info := range target.Walk(files, s.Root+"/"+name) {
		e := object.Describe(info.Mode())
		if e.Name, exists = at[len(s.Root)+1:], true; s.seen[e.Name] || place.IsHistory(info.Name()) {
			continue
		}
		if !s.budget.Admit(info) {
			e.Kind = object.TooLarge
		} else if e.Kind == object.File || e.Kind == object.Link {
			if e.ID, err = scan.Save(s.objects, at, e.Kind, info.Size()); errors.Is(err, object.ErrUnreadable) {
				e.Kind = object.Unreadable
			} else if err != nil {
				return err
			}
		}
		if s.add(e); t.Needed && e.Kind.Skipped() && e.Kind != object.Special {
			s.lost = append(s.lost, e)
		}
		if s.budget.Exhausted() {
			break
		}
	}
	if exists {
		return nil
	}
	// The folders that a new file needs are new too.
	for ; path.Dir(name) != "."; name = path.Dir(name) {
		if _, err := files.Lstat(s.Root + "/" + path.Dir(name)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	s.add(object.Entry{Name: name, Kind: object.Absent})
	return nil
}

func (s *targetSaver) add(e object.Entry) {
	if !s.seen[e.Name] {
		s.seen[e.Name], s.listing = true, e.Append(s.listing)
	}
}
