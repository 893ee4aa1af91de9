package history

import (
	"fmt"
)

// Status sums up a store.
type Status struct {
	Enabled bool        `json:"enabled"`
	Root    string      `json:"root"`
	Store   string      `json:"store"`
	Count   int         `json:"count"`
	Latest  *Checkpoint `json:"latest"`
	// Scanned is false where only the known targets of calls are saved.
	Scanned  bool     `json:"scanned"`
	Problems []string `json:"problems"`
}

// Status is quick, and changes nothing.
func (h *History) Status() Status {
	s := Status{
		Enabled: h.policy.Checkpoints.Enabled, Root: h.Root(), Store: h.store.Folder,
		Scanned: h.store.Scanned(), Problems: []string{},
	}
	list, err := h.List()
	s.Count = len(list)
	if s.Count > 0 {
		s.Latest = &list[s.Count-1]
	}
	if !s.Enabled {
		return s
	}
	s.Problems = append(s.Problems, h.store.Health()...)
	if err != nil && len(s.Problems) == 0 {
		s.Problems = append(s.Problems, "the checkpoints cannot be read: "+err.Error())
	}
	return s
}

// Verify reads all that new checkpoints would build on, which can take seconds.
// It returns an error if any is damaged; the next checkpoint then saves that anew.
func (h *History) Verify() error {
	if records, err := h.store.Records(); len(records) == 0 {
		return err
	}
	return h.open(toWrite, func(v *view) error {
		damaged, err := v.repair()
		if err == nil && damaged > 0 {
			err = fmt.Errorf("%d saved files or folders are damaged, so older checkpoints are incomplete", damaged)
		}
		return err
	})
}
