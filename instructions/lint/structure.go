package lint

import (
	"fmt"
	"slices"
	"strings"

	"safety-net/instructions/loading"
	"safety-net/instructions/markdown"
)

const (
	minSteps = 4
	minPaths = 5
)

// steps is a procedure that could move into a skill.
type steps struct {
	title       string
	first, last int
}

// procedures finds sequences of steps, which cost context in every session
// though they are needed in few.
func procedures(f *loading.File) []Finding {
	var findings []Finding
	found := func(p steps, count int) {
		const advice = "a procedure of %d steps (%s); as a skill it would load only when needed"
		message := fmt.Sprintf(advice, count, quote(p.title))
		findings = append(findings, Finding{File: f, Line: p.first, Check: Procedure, Message: message, steps: &p})
	}
	for _, s := range sections(f.Document) {
		for at := 0; at < len(s.blocks); at++ {
			items, end := numberedRun(s.blocks[at:])
			if len(items) == 0 {
				continue
			}
			p := steps{s.title, items[0].First, items[len(items)-1].Last}
			if next := at + end; next < len(s.blocks) && s.blocks[next].Kind == markdown.Code {
				p.last = s.blocks[next].Last
			}
			intro := ""
			if at > 0 && introducesList(s.blocks[at-1]) {
				p.first, intro = s.blocks[at-1].First, strings.TrimSuffix(s.blocks[at-1].Text, ":")
				if s.title == "" || at > 1 && len(intro) < 60 {
					p.title = intro
				}
			}
			if isProcedure(s.title+" "+intro, items) {
				found(p, len(items))
			}
			at += end - 1
		}
	}
	stepHeadings(f.Document, found)
	return findings
}

func introducesList(b markdown.Block) bool {
	return b.Depth == 0 && b.Kind == markdown.Paragraph && strings.HasSuffix(b.Text, ":")
}

// numberedRun is the items 1, 2, 3... that blocks start with, and how many
// blocks they span. Unindented code between two items does not end the run.
func numberedRun(blocks []markdown.Block) (items []markdown.Block, end int) {
	for i, b := range blocks {
		switch {
		case b.Depth == 1 && b.Number == len(items)+1:
			items, end = append(items, b), i+1
		case len(items) > 0 && b.First <= items[len(items)-1].Last:
			end = i + 1
		case len(items) == 0 || b.Kind != markdown.Code:
			return items, end
		}
	}
	return items, end
}

// isProcedure tells steps from numbered rules, and from an account of how the program works.
func isProcedure(title string, items []markdown.Block) bool {
	const notForOneTask = "rules principles guidelines conventions constraints priorities " +
		"architecture flow pipeline lifecycle works algorithm every always task"
	acts, rules := 0, 0
	for _, item := range items {
		_, afterLabel, _ := strings.Cut(item.Text, ": ")
		if list := words(item.Text); hasAny(list[:min(len(list), 2)], directives) {
			rules++
		} else if startsWithAction(item.Text) || startsWithAction(afterLabel) || startsWithCommand(item.Text) {
			acts++
		}
	}
	return len(items) >= minSteps && 2*acts > len(items) && 4*rules <= len(items) && !hasAny(words(title), notForOneTask)
}

// startsWithCommand reports whether text opens with a code span of several words.
func startsWithCommand(text string) bool {
	rest, isCode := strings.CutPrefix(text, "`")
	code, _, _ := strings.Cut(rest, "`")
	return isCode && strings.Contains(code, " ")
}

// stepHeadings finds procedures that are written as "Step 1", "Step 2"... headings.
func stepHeadings(d *markdown.Document, found func(steps, int)) {
	var p steps
	count, level := 0, 0
	for _, b := range append(slices.Clip(d.Blocks), markdown.Block{Kind: markdown.Heading}) {
		if b.Kind != markdown.Heading || count > 0 && b.Level > level {
			p.last = max(p.last, b.Last)
			continue
		}
		if list := words(b.Text); len(list) > 1 && list[0] == "step" && list[1] == fmt.Sprint(count+1) {
			if count++; count == 1 {
				p.first, level = b.First, b.Level
			}
			p.last = b.Last
			continue
		}
		if count >= minSteps-1 {
			found(p, count)
		}
		p, count = steps{title: b.Text}, 0
	}
}

// layouts finds descriptions of the tree, path by path, which Claude can get by
// listing it. An entry that states a rule or says much stays in the trimmed copy.
func layouts(f *loading.File) []Finding {
	var findings []Finding
	found := func(line, count int, edits []edit) {
		findings = append(findings, Finding{File: f, Line: line, Check: Layout, edits: edits,
			Message: fmt.Sprintf("describes %d paths one by one, which Claude can see for itself", count)})
	}
	for _, s := range sections(f.Document) {
		var entries []markdown.Block
		for _, b := range s.blocks {
			if count := treeEntries(b); count >= minPaths {
				var edits []edit
				if !hasAny(words(b.Text), directives) {
					edits = removal(b)
				}
				found(b.First, count, edits)
			} else if (b.Kind == markdown.Item || b.Kind == markdown.Row) && describesPath(b.Text) {
				entries = append(entries, b)
			}
		}
		if len(entries) >= minPaths {
			found(entries[0].First, len(entries), removeEntries(s.blocks, entries))
		}
	}
	return findings
}

func describesPath(text string) bool {
	const longest = 15
	first, _, _ := strings.Cut(text, " ")
	list := words(text)
	// A path with spaces in its code span is a command; /name is a route or a slash command.
	isCommand := strings.Count(first, "`") == 1
	name := strings.Trim(first, "`:")
	isRoute := strings.HasPrefix(name, "/") && !strings.HasSuffix(name, "/")
	if !isPath(first) || isCommand || isRoute {
		return false
	}
	return len(list) <= longest && !hasAny(list, directives+" read see when before")
}

// treeEntries counts the paths in a block of code that is a directory listing.
func treeEntries(b markdown.Block) int {
	if b.Kind != markdown.Code {
		return 0
	}
	lines, entries, folders := 0, 0, 0
	for line := range strings.Lines(b.Text) {
		fields := strings.Fields(strings.TrimLeft(line, " \t\u00a0│├└─|+-`\\"))
		if len(fields) == 0 {
			continue
		}
		lines++
		isFolder, drawn := strings.HasSuffix(fields[0], "/"), strings.ContainsAny(line, "├└")
		if isFolder || drawn && isPath(fields[0]) {
			folders++
		}
		if isPath(fields[0]) && !strings.HasPrefix(fields[0], "./") || isFolder {
			entries++
		}
	}
	if folders == 0 || 3*entries < 2*lines {
		return 0
	}
	return entries
}

// removeEntries takes entries out of a section, and a table's head with its last row.
func removeEntries(blocks, entries []markdown.Block) []edit {
	var edits []edit
	listed := map[int]bool{}
	for _, entry := range entries {
		listed[entry.First] = true
		if entry.Last == entry.TextEnd {
			edits = append(edits, edit{entry.First, entry.Last, ""})
		}
	}
	for head := 0; head < len(blocks); head++ {
		end, kept := head+1, false
		for ; end < len(blocks) && inOneTable(blocks[end-1], blocks[end]); end++ {
			kept = kept || !listed[blocks[end].First]
		}
		if end > head+1 && !kept {
			edits = append(edits, edit{blocks[head].First, blocks[head].First + 1, ""})
		}
		head = end - 1
	}
	return edits
}

// inOneTable allows one line between two rows, since a line of dashes follows a table's head.
func inOneTable(row, next markdown.Block) bool {
	return row.Kind == markdown.Row && next.Kind == markdown.Row && next.First <= row.Last+2
}
