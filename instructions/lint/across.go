package lint

import (
	"fmt"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
	"safety-net/instructions/loading"
	"safety-net/instructions/markdown"
)

// maxCompared bounds how many statements with the same words one is compared with.
const maxCompared = 64

// statement is a block or a clause, where it stands.
type statement struct {
	file    *loading.File
	section string
	block   markdown.Block
	text    string
}

func (a statement) place(s *loading.Session) string {
	return fmt.Sprintf("%s:%d", s.Show(a.file.Path), a.block.First)
}

// covers reports whether a is loaded wherever b is.
func covers(a, b *loading.File) bool {
	return (a.Covers == "" || paths.Within(a.Covers, b.Covers)) && (len(a.Globs) == 0 || slices.Equal(a.Globs, b.Globs))
}

func eachProse(files []*loading.File, visit func(statement)) {
	for _, f := range files {
		for _, s := range sections(f.Document) {
			for _, b := range s.blocks {
				if b.IsProse() {
					visit(statement{f, s.title, b, b.Text})
				}
			}
		}
	}
}

// duplicates finds a rule that a file repeats from another, which is loaded anyway.
func duplicates(s *loading.Session, files []*loading.File) []Finding {
	const minWords = 4
	files = slices.Clone(files)
	reach := func(f *loading.File) int { return 2*len(f.Covers) + min(len(f.Globs), 1) }
	slices.SortStableFunc(files, func(a, b *loading.File) int { return reach(a) - reach(b) })
	var findings []Finding
	originals := map[string][]statement{}
	eachProse(files, func(this statement) {
		list := words(this.text)
		isStep := this.block.Number > 0 && !hasAny(list, directives)
		if len(list) < minWords || this.block.Kind == markdown.Row || isStep || strings.HasSuffix(this.text, ":") {
			return
		}
		key := strings.Join(list, " ")
		at := slices.IndexFunc(originals[key], func(other statement) bool { return covers(other.file, this.file) })
		if at < 0 && len(originals[key]) < maxCompared {
			originals[key] = append(originals[key], this)
		}
		if at < 0 || originals[key][at].file == this.file {
			return
		}
		original := originals[key][at]
		message := quote(this.text) + " is already in " + original.place(s)
		finding := Finding{File: this.file, Line: this.block.First, Check: Duplicate, Message: message}
		// A shared file must keep what only this user's files repeat.
		othersKeepIt := original.file.Scope == this.file.Scope || this.file.Scope == loading.Local
		if othersKeepIt && this.block.Last == this.block.TextEnd {
			finding.edits = removal(this.block)
		}
		findings = append(findings, finding)
	})
	return findings
}

// contradictions finds something that one rule always wants and another never.
// The ban must be at least as wide: "never run tests in production" does not
// contradict "always run tests".
func contradictions(s *loading.Session, files []*loading.File) []Finding {
	type demand struct {
		statement
		subject []string
	}
	var demands []demand
	bans := map[string][]statement{}
	eachProse(files, func(this statement) {
		for _, sentence := range sentences(this.text) {
			for _, clause := range clauses(sentence) {
				this.text = clause
				subject, wanted := stance(words(clause))
				if key := strings.Join(subject, " "); len(subject) >= 2 && wanted {
					demands = append(demands, demand{this, subject})
				} else if len(subject) >= 2 && len(bans[key]) < maxCompared {
					bans[key] = append(bans[key], this)
				}
			}
		}
	})
	var findings []Finding
	for _, d := range demands {
		for n := len(d.subject); n >= 2; n-- {
			candidates := bans[strings.Join(d.subject[:n], " ")]
			if at := slices.IndexFunc(candidates, d.meets); at >= 0 {
				ban := candidates[at]
				message := fmt.Sprintf("%s contradicts %s in %s", quote(d.text), quote(ban.text), ban.place(s))
				findings = append(findings, Finding{File: d.file, Line: d.block.First, Check: Contradiction, Message: message})
				break
			}
		}
	}
	return findings
}

// meets reports whether two statements apply at once. Within a file, each heading may have rules of its own.
func (a statement) meets(b statement) bool {
	if a.file == b.file {
		return a.section == b.section && a.block.Depth <= 1 && b.block.Depth <= 1
	}
	return covers(a.file, b.file) || covers(b.file, a.file)
}

// clauses cuts "Always use pnpm, never use npm" in two, unless it has a condition.
func clauses(sentence string) []string {
	if !containsAny(strings.ToLower(sentence), "always", "never", "must", "don", "do not") {
		return nil
	}
	for _, aside := range []string{" — ", " - ", " ("} {
		sentence = strings.ReplaceAll(sentence, aside, ", ")
	}
	parts := split(sentence, ",")
	if first, _ := stance(words(parts[0])); first == nil || hasAny(words(sentence), "unless except if when until") {
		return nil
	}
	return parts
}

// stance reads a clause that starts with "always" or "never", or the like. The
// subject has no filler words, and is nil for any other clause.
func stance(list []string) (subject []string, wanted bool) {
	const (
		leads   = "important critical note rule you we please should but and"
		fillers = "a an the any all your our this these in for to of ever repo repository project codebase code here anywhere"
		longest = 12
	)
	for len(list) > 0 && word.In(list[0], leads) {
		list = list[1:]
	}
	switch {
	case len(list) < 2:
		return nil, false
	case word.In(list[0], "must do") && word.In(list[1], "not never always"):
		list, wanted = list[2:], list[1] == "always"
	case word.In(list[0], "always must never don't"):
		list, wanted = list[1:], word.In(list[0], "always must")
	default:
		return nil, false
	}
	subject = []string{}
	for _, w := range list {
		if !word.In(w, fillers) && len(subject) < longest {
			subject = append(subject, strings.TrimSuffix(w, "s"))
		}
	}
	return subject, wanted
}
