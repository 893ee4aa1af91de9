package installer

import (
	"slices"

	"safety-net/core/agent"
	"safety-net/installer/internal/settings"
)

// sweep clears the agent's other lists of stray entries of ours, and on
// installing of cc-safety-net's.
func (p *plan) sweep() error {
	for _, list := range p.setup.Elsewhere {
		if list.Keep {
			p.mentionKept(list.File)
			continue
		}
		f, unreadable := p.openSettings(list.File)
		if unreadable != nil { // then the agent cannot read it either
			continue
		}
		found := slices.DeleteFunc(f.handlers(list.Path), func(h handler) bool {
			return h.owner == rival && !p.installing || h.owner == us && p.installing && p.isMain(h)
		})
		if err := p.clear(f, list, found); err != nil {
			return err
		}
	}
	return nil
}

// mentionKept tells the user who uninstalls of a hook of ours in a file that we never edit.
func (p *plan) mentionKept(file string) {
	advice := file + " also registers safety-net. Remove the hook there yourself."
	if file == p.setup.Shared.Project {
		advice = file + " also registers safety-net. To remove it there, run: " + p.Command("uninstall", "--project")
	}
	if !p.installing && slices.ContainsFunc(p.status.handlers, func(h handler) bool { return h.File == file }) &&
		!slices.Contains(p.result.Next, advice) {
		p.result.Next = append(p.result.Next, advice)
	}
}

func (p *plan) clear(f *settingsFile, list agent.List, found []handler) error {
	var emptied [][]string
	// cc-safety-net's own uninstall leaves an empty list under its name.
	husk := settings.Below([]string{rivalName}, list.Path[1:]...)
	if p.installing && list.Path[0] == "*" && settings.At(f.Value(), husk...) != nil {
		emptied = append(emptied, husk)
	}
	for _, h := range found {
		emptied = append(emptied, h.item[:len(h.item)-1])
		if h.owner == rival {
			p.note("Removed cc-safety-net from %s.", list.File)
		}
	}
	if err := f.dropAll(found); err != nil || len(emptied) == 0 {
		return err
	}
	return p.restore(f, emptied, slices.Contains(p.setup.Superseded, list.File))
}

// isMain reports whether a handler is in a list that [plan.register] looks after.
func (p *plan) isMain(h handler) bool {
	return h.File == p.setup.Settings.Path && slices.ContainsFunc(p.setup.Settings.Entries, func(e agent.Entry) bool {
		return slices.Equal(e.Path, h.item[:len(h.item)-1])
	})
}
