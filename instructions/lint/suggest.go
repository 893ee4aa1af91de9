package lint

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"safety-net/instructions/loading"
	"safety-net/instructions/markdown"
)

// edit replaces whole lines.
type edit struct {
	first, last int
	text        string
}

// removal takes a block out, unless that would break up a table or renumber a list.
func removal(b markdown.Block) []edit {
	if b.Kind == markdown.Row || b.Number > 0 {
		return nil
	}
	return []edit{{b.First, b.Last, ""}}
}

// Suggestion is a file that the user may want to adopt.
type Suggestion struct {
	Name    string // a relative path, different for each
	Text    string
	From    *loading.File
	IsSkill bool // a draft of a procedure in From; otherwise a trimmed copy of it
}

// Suggest trims each file that has findings with a remedy, and drafts a skill
// for each procedure. The findings are those of [All].
func Suggest(s *loading.Session, findings []Finding) []Suggestion {
	var suggestions []Suggestion
	taken := names{}
	for _, skill := range s.Skills {
		taken[skill.Name]++
	}
	for len(findings) > 0 {
		f, moved := findings[0].File, 0
		var edits []edit
		for ; len(findings) > 0 && findings[0].File == f; findings = findings[1:] {
			edits = append(edits, findings[0].edits...)
			if p := findings[0].steps; p != nil && p.first > moved {
				name := taken.claim(slug(p.title))
				suggestions = append(suggestions, Suggestion{
					Name: "skills/" + name + "/SKILL.md", Text: draft(name, *p, f.Document), From: f, IsSkill: true,
				})
				pointer := "The steps are in the `" + name + "` skill." + lineEnd(f.Document)
				edits = append(edits, edit{p.first, p.last, pointer})
				moved = p.last
			}
		}
		if len(edits) > 0 {
			shown := strings.NewReplacer("~/", "home/", ":", "").Replace(s.Show(f.Path))
			name := taken.claim(path.Join("trimmed", shown))
			suggestions = append(suggestions, Suggestion{Name: name, Text: trim(f.Document, edits), From: f})
		}
	}
	return suggestions
}

// names counts how often each name has been asked for.
type names map[string]int

func (n names) claim(name string) string {
	if n[name]++; n[name] == 1 {
		return name
	}
	return n.claim(name + "-" + strconv.Itoa(n[name]))
}

// slug makes a skill's name, which may hold only a-z, 0-9 and hyphens.
func slug(title string) string {
	const longest = 48
	parts := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name := strings.Join(parts[:min(len(parts), 6)], "-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), longest)], "-"), "procedure")
}

func draft(name string, p steps, d *markdown.Document) string {
	title := cmp.Or(p.title, "Procedure")
	body := strings.ReplaceAll(strings.Join(d.Lines[p.first-1:p.last], ""), "\r\n", "\n")
	description := "The project's steps for this task: " + title + ". Use when doing it."
	front := fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n", name, strconv.Quote(description))
	return front + "\n# " + title + "\n\n" + strings.TrimRight(body, "\n") + "\n"
}

func lineEnd(d *markdown.Document) string {
	if strings.HasSuffix(d.Lines[0], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// trim applies the edits, of which the widest wins, and tidies up after them.
func trim(d *markdown.Document, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(a.first-b.first, b.last-a.last, len(a.text)-len(b.text))
	})
	lines, done := slices.Clone(d.Lines), 0
	for _, e := range edits {
		// An import would be lost with its line.
		at, _ := slices.BinarySearchFunc(d.Imports, e.first, func(i markdown.Import, line int) int { return i.Line - line })
		losesImport := e.text == "" && at < len(d.Imports) && d.Imports[at].Line <= e.last
		if e.first > done && !losesImport {
			clear(lines[e.first-1 : e.last])
			lines[e.first-1], done = e.text, e.last
		}
	}
	dropEmptiedHeadings(d, lines)
	var out strings.Builder
	wasBlank, removed := true, false
	for _, line := range lines {
		if line == "" {
			removed = true
			continue
		}
		isBlank := strings.TrimSpace(line) == ""
		if !isBlank || !wasBlank || !removed {
			out.WriteString(line)
		}
		wasBlank, removed = isBlank, removed && isBlank
	}
	return strings.TrimRight(out.String(), "\r\n") + lineEnd(d)
}

// dropEmptiedHeadings removes the headings under which the edits have left nothing.
func dropEmptiedHeadings(d *markdown.Document, lines []string) {
	end, nextLevel := len(lines), 0
	for _, b := range slices.Backward(d.Blocks) {
		if b.Kind != markdown.Heading || b.Depth > 0 || lines[b.First-1] == "" {
			continue
		}
		body := lines[b.Last:end]
		if nextLevel <= b.Level && slices.Contains(body, "") && strings.TrimSpace(strings.Join(body, "")) == "" {
			clear(lines[b.First-1 : end])
		} else {
			nextLevel = b.Level
		}
		end = b.First - 1
	}
}
