// Package lint finds what wastes context or misleads the model in instruction
// files, and suggests trimmed copies. The checks on wording know only English.
//
// Each check would rather miss a case than cry wolf, since some of them are
// shown at the start of every session.
package lint

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"safety-net/core/redact"
	"safety-net/core/support/word"
	"safety-net/instructions/loading"
	"safety-net/instructions/markdown"
)

// The checks, beside the kinds of [loading.Problem].
const (
	Length        = "length"
	Procedure     = "procedure"
	Layout        = "layout"
	Emphasis      = "emphasis"
	Vague         = "vague"
	Duplicate     = "duplicate"
	Contradiction = "contradiction"
	Skill         = "skill"
)

// maxLines is the length that Anthropic's guidance gives for one file.
const maxLines = 200

// Finding is one thing to improve.
type Finding struct {
	File    *loading.File
	Line    int
	Check   string
	Message string

	edits []edit
	steps *steps // of a procedure
}

// fileCheck looks at one file by itself.
type fileCheck func(*loading.File) []Finding

// crossCheck compares the files of a session with each other.
type crossCheck func(*loading.Session, []*loading.File) []Finding

// Faults makes the checks that a user should hear of without asking.
func Faults(s *loading.Session) []Finding {
	return run(s, []fileCheck{length, emphasis}, contradictions)
}

// All makes every check. The findings are in the order of the files and their lines.
func All(s *loading.Session) []Finding {
	return run(s, []fileCheck{length, emphasis, procedures, layouts, vagueRules}, contradictions, duplicates)
}

func run(s *loading.Session, each []fileCheck, across ...crossCheck) []Finding {
	var findings []Finding
	var prose []*loading.File
	order := map[*loading.File]int{}
	for i, f := range s.Files {
		order[f] = i
		for _, problem := range f.Problems {
			findings = append(findings, Finding{File: f, Line: problem.Line, Check: problem.Kind, Message: problem.Message})
		}
		switch {
		case !isProse(f):
		case path.Base(f.Path) == "SKILL.md" && f.Importer == nil:
			for _, fault := range SkillFaults(f.Document) {
				findings = append(findings, Finding{File: f, Line: 1, Check: Skill, Message: fault})
			}
		default:
			prose = append(prose, f)
			for _, check := range each {
				findings = append(findings, check(f)...)
			}
		}
	}
	for _, check := range across {
		findings = append(findings, check(s, prose)...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(order[a.File]-order[b.File], a.Line-b.Line) })
	return findings
}

// isProse tells instructions from an imported package.json or source file.
func isProse(f *loading.File) bool {
	ext := strings.ToLower(path.Ext(f.Path))
	return f.Document != nil && (f.Importer == nil || ext == "" || word.In(ext, ".md .txt .text"))
}

func length(f *loading.File) []Finding {
	if len(f.Document.Lines) <= maxLines {
		return nil
	}
	message := fmt.Sprintf("over %d lines (%d)", maxLines, len(f.Document.Lines))
	return []Finding{{File: f, Line: maxLines + 1, Check: Length, Message: message}}
}

// section is a heading and the blocks up to the next one. The first may have no heading.
type section struct {
	title  string
	blocks []markdown.Block
}

func sections(d *markdown.Document) []section {
	var all []section
	title, start := "", 0
	for i, b := range d.Blocks {
		if b.Kind == markdown.Heading && b.Depth == 0 {
			all = append(all, section{title, d.Blocks[start:i]})
			title, start = b.Text, i+1
		}
	}
	return append(all, section{title, d.Blocks[start:]})
}

func quote(text string) string { return `"` + redact.Excerpt(text, 70) + `"` }
