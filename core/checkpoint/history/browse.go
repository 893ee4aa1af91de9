package history

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"safety-net/core/checkpoint"
	"safety-net/core/host/paths"
	"safety-net/core/redact"
	"safety-net/core/support/show"
)

// Window picks a part of a long list of changes. Only that part's files are read for
// their patches, so a page costs little more for a step that changed thousands.
type Window struct {
	// Search keeps the paths whose [History.Label] has this text, in any case.
	Search      string
	Skip, Limit int
}

// Page is the part of a list of changes that a [Window] picks.
type Page struct {
	Changes []Changed
	// Total counts the whole list, and Matching those of it that the search keeps.
	Total, Matching int
	// Skipped is less than the window asks for if the list is too short for that.
	Skipped int
}

// Label names a path for a person: from the root if it lies in this history's, and with
// the bytes that are not UTF-8 spelled out, so that no two names look the same.
func (h *History) Label(root, name string) string {
	if root != h.Root() {
		name = strings.TrimSuffix(show.Path(h.places.Host, root), "/") + "/" + name
	}
	var label strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&label, `\x%02x`, name[0])
		} else {
			label.WriteRune(r)
		}
		name = name[size:]
	}
	return label.String()
}

// FullPath is where the path lies, as [Revert.Paths] and [Undo.Paths] take it.
func (c Changed) FullPath() string { return paths.Child(c.Root, strings.TrimSuffix(c.Path, "/")) }

func (h *History) matching(changes []Changed, search string) []Changed {
	search = strings.ToLower(search)
	return slices.DeleteFunc(slices.Clone(changes), func(c Changed) bool {
		return search != "" && !strings.Contains(strings.ToLower(h.Label(c.Root, c.Path)), search)
	})
}

func (h *History) page(changes []Changed, w Window) Page {
	found := h.matching(changes, w.Search)
	if w.Skip < 0 || w.Skip >= len(found) {
		w.Skip = 0
	}
	return Page{found[w.Skip:min(w.Skip+w.Limit, len(found))], len(changes), len(found), w.Skip}
}

// addPatches describes a page's files again, with their contents. Those are only for
// reading, so a credential in an ordinary file is masked.
func (all *stores) addPatches(p Page) {
	for i, c := range p.Changes {
		v := all.view
		if c.Root != v.Root() {
			v = all.others[c.Root]
		}
		if v != nil && c.source.name != "" {
			file := v.describeFile(c.source, true)
			file.Patch, _ = redact.Detector{}.Masked(file.Patch)
			p.Changes[i].File = file
		}
	}
}

// StepPage is a step with a page of what it changed.
type StepPage struct {
	Step Step
	Page
	// HasCheckpoint is not set for a step that acted only in other roots.
	HasCheckpoint bool
}

// ShowPage is [History.Show] for a part of the step's paths.
func (h *History) ShowPage(number int64, w Window) (shown StepPage, err error) {
	err = h.follow(toRead, func(all *stores) error {
		shown.Step, err = all.show(number, nil, false)
		if err != nil {
			return err
		}
		shown.Page = h.page(shown.Step.Changes, w)
		all.addPatches(shown.Page)
		shown.HasCheckpoint = slices.ContainsFunc(all.timeline().steps, func(s *step) bool {
			return s.Number == number && s.Event != checkpoint.Away
		})
		return nil
	})
	return shown, err
}

// DiffPage is [History.Diff] for a part of the paths that have changed.
func (h *History) DiffPage(which string, w Window) (p Page, err error) {
	err = h.openCheckpoints(toScan, func(v *view) error {
		return v.look(func() error {
			difference, err := v.diff(which, nil, false)
			if err != nil {
				return err
			}
			changes := make([]Changed, len(difference.Files))
			for i, file := range difference.Files {
				changes[i] = Changed{Root: h.Root(), File: file}
			}
			p = h.page(changes, w)
			(&stores{view: v}).addPatches(p)
			return nil
		})
	})
	return p, err
}

// Summary is what several steps have changed between them, without the contents of files.
type Summary struct {
	// Page has each path once, with the status that the steps give it together.
	Page
	// StepsOf has the numbers of the steps that changed a path, by its [Changed.FullPath].
	StepsOf map[string][]int64
	Git     []GitChange
	Prompts []Prompt
	// Steps counts those that changed something, and Reverted those of them that are taken back.
	Steps, Reverted int
}

// Summarize sums up a prompt, a session, or whatever else a filter chooses.
func (h *History) Summarize(filter Filter, w Window) (Summary, error) {
	listing, err := h.Steps(filter)
	sum := Summary{StepsOf: map[string][]int64{}, Prompts: listing.Prompts}
	byPath := map[string]Changed{}
	for _, prompt := range listing.Prompts {
		for _, s := range prompt.Steps {
			sum.Steps++
			if s.RevertedBy != 0 {
				sum.Reverted++
			}
			sum.Git = append(sum.Git, s.Git...)
			for _, c := range s.Changes {
				at := c.FullPath()
				byPath[at] = c.after(byPath[at])
				sum.StepsOf[at] = append(sum.StepsOf[at], s.Number)
			}
		}
	}
	var changes []Changed
	for _, at := range slices.Sorted(maps.Keys(byPath)) {
		changes = append(changes, byPath[at])
	}
	sum.Page = h.page(changes, w)
	return sum, err
}

// after joins a change with an earlier one to the same path, which may be the zero value.
func (c Changed) after(earlier Changed) Changed {
	c.Uncertain = c.Uncertain || earlier.Uncertain
	switch {
	case earlier.Status == "" || c.Status == "deleted":
	case earlier.Status == "added":
		c.Status = "added"
	default:
		c.Status = "modified"
	}
	return c
}

// CallKey identifies a call of an agent.
type CallKey struct{ Session, ID string }

// Numbers has the number of each call's step. It reads only the ledger.
func (h *History) Numbers() (map[CallKey]int64, error) {
	lines, err := h.store.Lines()
	numbers := map[CallKey]int64{}
	for i := range lines {
		if l := &lines[i]; l.Call.ID != "" && (l.Event == "" || l.Event == checkpoint.Away) {
			numbers[CallKey{l.Session, l.Call.ID}] = l.Number
		}
	}
	return numbers, err
}
