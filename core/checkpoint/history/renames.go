package history

import (
	"maps"
	"slices"
	"strings"

	"safety-net/core/checkpoint/internal/object"
)

// followRenames takes what others have changed in a renamed file back to its old name.
// Without such changes, a rename needs no more than one path's removal and another's return.
func (p *filePlanner) followRenames() {
	var gone, made []string
	for _, name := range slices.Sorted(maps.Keys(p.chains)) {
		chain := p.chains[name]
		first, last := chain[0], chain[len(chain)-1]
		switch {
		case last.before.Kind == object.File && last.after.Kind == object.Absent:
			gone = append(gone, name)
		case first.before.Kind == object.Absent && first.after.Kind == object.File && p.hasOthersChanges(name):
			made = append(made, name)
		}
	}
	for _, name := range made {
		at := p.likest(name, gone)
		if at >= 0 && p.carryBack(name, gone[at]) {
			gone = slices.Delete(gone, at, at+1)
		}
	}
}

func (p *filePlanner) hasOthersChanges(name string) bool {
	chain := p.chains[name]
	for i := 1; i < len(chain); i++ {
		if !p.isSame(chain[i-1].after, chain[i].before) {
			return true
		}
	}
	return !p.isSame(chain[len(chain)-1].after, p.current(name))
}

// likest finds the deleted file that a new one was made from, or returns -1. As in git,
// at least half of it must be the same.
func (p *filePlanner) likest(name string, gone []string) int {
	const mostCompared = 200
	made := p.chains[name][0].after
	lastOf := func(old string) object.Entry { return p.chains[old][len(p.chains[old])-1].before }
	best := slices.IndexFunc(gone, func(old string) bool { return lastOf(old).ID == made.ID })
	text, err := p.textOf(name, made)
	if best >= 0 || err != nil || len(gone) > mostCompared {
		return best
	}
	highest := 0.5
	for i, old := range gone {
		other, _ := p.textOf(old, lastOf(old)) // What is no text is like nothing.
		if score := likeness(text, other); score > highest {
			best, highest = i, score
		}
	}
	return best
}

// likeness is the share of the longer text that lies in lines which both have.
func likeness(a, b string) float64 {
	lines, shared := map[string]int{}, 0
	for line := range strings.Lines(a) {
		lines[line]++
	}
	for line := range strings.Lines(b) {
		if lines[line] > 0 {
			lines[line]--
			shared += len(line)
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}

// carryBack plans the return of a file to its old name, and reports whether that is
// clean. If not, each name is taken on its own, which reports the trouble.
func (p *filePlanner) carryBack(name, old string) bool {
	now, oldNow := p.current(name), p.current(old)
	if p.isWritten(old, oldNow) && p.isWritten(name, object.Entry{}) { // An earlier try has got halfway.
		p.set(name, object.Entry{}, now)
		delete(p.chains, name)
		return true
	}
	isGuards := p.isGuards(name, p.chosen) || p.isGuards(old, p.chosen)
	if now.Kind != object.File || oldNow.Kind != object.Absent || p.isTooLarge(name) || isGuards {
		return false
	}
	whole := slices.Concat(p.chains[old], p.chains[name][1:])
	whole[len(p.chains[old])-1].after = p.chains[name][0].after
	want, isClean, err := p.rewind(name, now, whole)
	if err != nil || !isClean || want.Kind != object.File {
		return false
	}
	if _, _, err := p.holder(want.ID); err != nil {
		return false
	}
	p.set(old, want, oldNow)
	p.set(name, object.Entry{}, now)
	return true
}
