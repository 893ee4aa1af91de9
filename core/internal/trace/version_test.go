package trace

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// A version's changes move into its tree at times that depend on its history, which must never show.
func TestEveryVersionKeepsItsBindings(t *testing.T) {
	type modelled struct {
		*version
		texts map[int][]string // sorted, with "" for absent
	}
	textsOf := func(b *Binding) (texts []string) {
		for _, v := range b.Values() {
			texts = append(texts, slices.Concat(v.Items, []string{""})[0])
		}
		slices.Sort(texts)
		return texts
	}
	slots := []int{0, 1, 8, 9, 17, 73, 600}
	rapid.Check(t, func(t *rapid.T) {
		all := []modelled{{texts: map[int][]string{}}}
		for _, slot := range slots {
			all[0].texts[slot] = []string{""}
		}
		recent := func() modelled { return all[max(0, len(all)-rapid.IntRange(1, 20).Draw(t, "age"))] }
		for range 100 {
			from := recent()
			next := modelled{texts: maps.Clone(from.texts)}
			if text := rapid.SampledFrom([]string{"a", "b", "c", "", "join"}).Draw(t, "change"); text == "join" {
				other := recent()
				next.version = from.join(other.version, from.version)
				for slot, texts := range other.texts {
					next.texts[slot] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(texts, from.texts[slot]))))
				}
			} else {
				var b *Binding
				if text != "" {
					b = &Binding{Choices: []Value{Scalar(text)}}
				}
				slot := rapid.SampledFrom(slots).Draw(t, "slot")
				next.version, next.texts[slot] = from.with(slot, b), []string{text}
			}
			all = append(all, next)
		}
		for i, m := range all {
			for slot, want := range m.texts {
				if got := textsOf(m.get(slot)); !slices.Equal(got, want) {
					t.Fatalf("version %d has %q in slot %d, and not %q", i, got, slot, want)
				}
			}
		}
	})
}
