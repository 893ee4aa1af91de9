package gitstate

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/internal/git"
)

// Kind is a sort of thing in git's state.
type Kind string

// The kinds, each with the name and the value that a [Move] has for it. The value of
// something that does not exist is "".
const (
	// Head has no name. Its value is the name of a ref, or the id of a commit.
	Head Kind = "head"
	// Ref has the full name of a branch or tag, and an object's id.
	Ref Kind = "ref"
	// Stash has the id of a stash, and the rest of its line in git's log of stashes.
	Stash Kind = "stash"
	// Index has a path, and a line "mode id stage" for each of its entries.
	Index Kind = "index"
	// Operation has no name. Its value is the listing of git's files for a merge or rebase.
	Operation Kind = "operation"
)

// Intended stands for the stage of an entry that `git add --intent-to-add` has made.
const Intended = 4

// Move is one difference between two states.
type Move struct {
	Kind          Kind
	Name          string
	Before, After string
}

// State is a stored state. Its parts are read when they are asked for.
type State struct {
	parts map[string]object.ID
	read  func(object.ID) (string, error)
	// Err is the trouble with reading so far.
	Err error
}

// Load opens the state with an id.
func Load(id object.ID, read func(object.ID) (string, error)) *State {
	s := &State{parts: map[string]object.ID{}, read: read}
	for _, e := range object.Entries(s.text(id)) {
		s.parts[e.Name] = e.ID
	}
	return s
}

func (s *State) text(id object.ID) string {
	if id.IsZero() {
		return ""
	}
	text, err := s.read(id)
	s.Err = errors.Join(s.Err, err)
	return text
}

func (s *State) part(name string) string { return s.text(s.parts[name]) }

// Head is the ref that is checked out, or else the commit.
func (s *State) Head() string {
	return strings.TrimPrefix(strings.TrimSpace(s.part(headPart)), "ref: ")
}

// Elsewhere is the same for each of the repository's other work trees.
func (s *State) Elsewhere() []string {
	return strings.Fields(strings.ReplaceAll(s.part(elsewherePart), "ref: ", ""))
}

// Refs has the branches and tags.
func (s *State) Refs() map[string]string {
	return git.ParseRefs(s.part(packedPart) + s.part(loosePart))
}

// Operation is the value of that kind.
func (s *State) Operation() string { return s.part(operationPart) }

// Stashed is one stash.
type Stashed struct{ ID, Rest string }

// Stashes lists the stashes, oldest first.
func (s *State) Stashes() (stashes []Stashed) {
	for line := range strings.Lines(s.part(stashPart)) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3); len(fields) == 3 {
			stashes = append(stashes, Stashed{fields[1], fields[2]})
		}
	}
	return stashes
}

func (s *State) stashesByID() map[string]string {
	byID := map[string]string{}
	for _, stash := range s.Stashes() {
		byID[stash.ID] = stash.Rest
	}
	return byID
}

// HasIndex reports whether the index could be read.
func (s *State) HasIndex() bool { return !s.parts[indexPart].IsZero() }

// Index has the value of each path.
func (s *State) Index() map[string]string { return s.indexWithout(nil) }

func (s *State) runs() map[object.ID]bool {
	runs := map[object.ID]bool{}
	for _, e := range object.Entries(s.part(indexPart)) {
		runs[e.ID] = true
	}
	return runs
}

// indexWithout leaves out the paths in some runs.
func (s *State) indexWithout(shared map[object.ID]bool) map[string]string {
	index := map[string]string{}
	for _, run := range object.Entries(s.part(indexPart)) {
		if shared[run.ID] {
			continue
		}
		for rest := s.text(run.ID); len(rest) > entryHead; {
			mode, stage, idEnd := uint16(rest[0])|uint16(rest[1])<<8, rest[2], entryHead+int(rest[3])
			name, after, _ := strings.Cut(rest[idEnd:], "\x00")
			index[name] += fmt.Sprintf("%06o %s %d\n", mode, hex.EncodeToString([]byte(rest[entryHead:idEnd])), stage)
			rest = after
		}
	}
	return index
}

// entryHead is the size of an entry's mode, its stage and the length of its id.
const entryHead = 4

func appendEntry(run []byte, e git.Entry) []byte {
	stage := e.Stage
	if e.IntentToAdd {
		stage = Intended
	}
	run = append(binary.LittleEndian.AppendUint16(run, e.Mode), stage, byte(len(e.ID)))
	return append(append(append(run, e.ID...), e.Name...), 0)
}

// Compare lists what has moved from one state to another.
func Compare(then, now *State) ([]Move, error) {
	var moves []Move
	differ := func(part string) bool { return then.parts[part] != now.parts[part] }
	add := func(kind Kind, before, after map[string]string) {
		all := maps.Clone(before)
		maps.Copy(all, after)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			if before[name] != after[name] {
				moves = append(moves, Move{kind, name, before[name], after[name]})
			}
		}
	}
	if differ(headPart) {
		moves = append(moves, Move{Head, "", then.Head(), now.Head()})
	}
	if differ(loosePart) || differ(packedPart) {
		add(Ref, then.Refs(), now.Refs())
		// Work trees share their branches, and git moves a branch only where it is checked out.
		elsewhere := now.Elsewhere()
		moves = slices.DeleteFunc(moves, func(m Move) bool { return m.Before != "" && slices.Contains(elsewhere, m.Name) })
	}
	if differ(stashPart) {
		add(Stash, then.stashesByID(), now.stashesByID())
	}
	if differ(indexPart) && then.HasIndex() && now.HasIndex() {
		add(Index, then.indexWithout(now.runs()), now.indexWithout(then.runs()))
	}
	if differ(operationPart) {
		moves = append(moves, Move{Operation, "", then.Operation(), now.Operation()})
	}
	return moves, errors.Join(then.Err, now.Err)
}
