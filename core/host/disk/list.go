package disk

import (
	"math"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// Item is a name in a folder. One whose kind is Link may turn out to be a file.
type Item struct {
	Name string
	Kind Kind
}

func byName(a, b Item) int { return strings.Compare(a.Name, b.Name) }

// List is what the real folder dir holds, in order.
func (v *View) List(dir string) []Item {
	items, _ := v.ListUpTo(dir, math.MaxInt-1)
	return items
}

// ListUpTo is [View.List], unless the folder holds more than limit names.
func (v *View) ListUpTo(dir string, limit int) (items []Item, ok bool) {
	items, ok = v.stored(dir, limit)
	if !ok {
		return nil, false
	}
	if added := v.planned[dir]; len(added) > 0 {
		isPlanned := func(item Item) bool { return v.Planned(paths.Child(dir, item.Name)) }
		items = slices.DeleteFunc(slices.Clone(items), isPlanned)
		for _, name := range added {
			items = append(items, Item{name, v.Kind(paths.Child(dir, name))})
		}
		slices.SortFunc(items, byName)
	}
	return items, len(items) <= limit
}

// stored is what dir held before the call, unless that is more than limit names.
func (v *View) stored(dir string, limit int) ([]Item, bool) {
	items, known := v.listings[dir]
	if found := v.lookup(dir); known || !found.stored || found.kind == File {
		return items, true
	}
	entries, _ := v.host.FS.ReadSome(dir, limit+1) // what cannot be listed matches nothing, as in a shell
	if len(entries) > limit {
		return nil, false
	}
	items = make([]Item, len(entries))
	for i, entry := range entries {
		items[i] = Item{word.Literal(entry.Name()), File}
		if entry.IsDir() {
			items[i].Kind = Folder
		} else if mayBeLink(entry.Type()) {
			items[i].Kind = Link
		}
	}
	slices.SortFunc(items, byName)
	v.listings[dir] = items
	return items, true
}

// listedAs spares a look at each file that a pattern has found.
func (v *View) listedAs(dir, name string) Kind {
	items := v.listings[dir]
	if at, found := slices.BinarySearchFunc(items, Item{Name: name}, byName); found {
		return items[at].Kind
	}
	return Missing
}
