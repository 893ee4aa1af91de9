package disk

import (
	"math"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/background"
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

// Preload lists many folders at once, which is quicker than asking for them in turn.
func (v *View) Preload(folders []string, limit int) {
	const foldersPerHelper = 32
	folders = slices.DeleteFunc(slices.Clone(folders), func(dir string) bool { return !v.needsListing(dir) })
	lists := make([][]Item, len(folders))
	background.Each(len(folders), len(folders)/foldersPerHelper, func(i int) bool {
		lists[i], _ = v.readFolder(folders[i], limit)
		return true
	})
	for i, items := range lists {
		if items != nil {
			v.listings[folders[i]] = items
		}
	}
}

func (v *View) needsListing(dir string) bool {
	if _, known := v.listings[dir]; known {
		return false
	}
	found := v.lookup(dir)
	return found.stored && found.kind != File
}

// stored is what dir held before the call, unless that is more than limit names.
func (v *View) stored(dir string, limit int) ([]Item, bool) {
	if !v.needsListing(dir) {
		return v.listings[dir], true
	}
	items, ok := v.readFolder(dir, limit)
	if ok {
		v.listings[dir] = items
	}
	return items, ok
}

func (v *View) readFolder(dir string, limit int) (items []Item, ok bool) {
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
