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
	// A text of more bytes than this says something, in any language.
	const longest = 500
	size := 0
	for _, b := range blocks {
		if b.Kind == markdown.Heading {
			continue
		}
		size += len(b.Text)
		if b.Kind != markdown.Paragraph || b.HasLink || instructs(b.Text) {
			return false
		}
	}
	return size <= longest
}

// instructs reports whether text gives the model something to act on: code, a path, a rule or a step.
func instructs(text string) bool {
	list := words(text)
	return strings.ContainsAny(text, "`$") || slices.ContainsFunc(list, isPath) ||
		hasAny(list, directives+" then") || slices.ContainsFunc(split(text, ".!?;,"), startsWithAction)
}
