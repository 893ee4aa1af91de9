package lint

import (
	"slices"
	"strings"

	"safety-net/instructions/markdown"
)

// SkillFaults says what is wrong with a SKILL.md.
func SkillFaults(d *markdown.Document) []string {
	var faults []string
	if d.Front.Err != nil {
		faults = append(faults, "invalid front matter ("+d.Front.Err.Error()+")")
	} else {
		if d.Front.Text("name") == "" {
			faults = append(faults, "no name: Claude Code takes the folder's, but other agents need one")
		}
		if d.Front.Text("description") == "" {
			faults = append(faults, "no description, so Claude has only the first paragraph to tell when to use it")
		}
	}
	if d.Err == nil && len(d.Imports) == 0 && isSummary(d.Blocks) {
		faults = append(faults, "only a summary: it has no steps, and points to none")
	}
	return faults
}

func isSummary(blocks []markdown.Block) bool {
	const longest = 500 // bytes; more than that says something, in any language
	size := 0
	for _, b := range blocks {
		if b.Kind == markdown.Heading {
			continue
		}
		size += len(b.Text)
		list := words(b.Text)
		if b.Kind != markdown.Paragraph || b.HasLink || strings.ContainsAny(b.Text, "`$") || slices.ContainsFunc(list, isPath) ||
			hasAny(list, directives+" then") || slices.ContainsFunc(split(b.Text, ".!?;,"), startsWithAction) {
			return false
		}
	}
	return size <= longest
}
