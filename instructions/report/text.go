package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"safety-net/core/redact"
)

// Text is the whole report.
func (r *Report) Text() string { return r.text(math.MaxInt, math.MaxInt32/2) }

// AtStart is what the user is shown when a session starts: one line when nothing
// warns, and else the report in at most limit bytes.
func (r *Report) AtStart(limit int) string {
	rows := r.rows()
	if count(rows, Warn) > 0 {
		return r.Within(limit)
	}
	return "safety-net: protection is on (" + rows[0].line() + "), and nothing that loads has a warning."
}

// Within is the report in at most limit bytes, which must be 5,000 or more. Long
// sections lose rows, their warnings last, and say how many.
func (r *Report) Within(limit int) string {
	const width = 400
	longest := 1
	for _, section := range r.Sections {
		longest = max(longest, len(section.Rows))
	}
	for rows := min(longest, limit/20); rows > 1; rows -= max(1, rows/8) {
		if text := r.text(rows, width); len(text) <= limit {
			return text
		}
	}
	return r.text(1, width)
}

func (r *Report) text(maxRows, width int) string {
	var out strings.Builder
	fmt.Fprintf(&out, "safety-net report  (cwd: %s)\n", clip(r.Dir, width))
	cut := false
	for _, section := range r.Sections {
		if len(section.Rows) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n%s\n", section.Title)
		shown, hidden := choose(section.Rows, maxRows)
		for _, row := range shown {
			fmt.Fprintf(&out, "  %-7s %s\n", row.Status, clip(row.line(), width))
		}
		if len(hidden) > 0 {
			cut = true
			fmt.Fprintf(&out, "  and %d more: %s\n", len(hidden), tally(hidden))
		}
	}
	fmt.Fprintf(&out, "\nSummary: %s.", tally(r.rows()))
	if slices.ContainsFunc(r.Sections[:3], func(s Section) bool { return slices.ContainsFunc(s.Rows, Row.warns) }) {
		fmt.Fprintf(&out, " For help with the instruction files, run: %s lint", clip(r.program, width))
	}
	if cut {
		fmt.Fprintf(&out, "\nFor every row, run: %s report", clip(r.program, width))
	}
	return out.String() + "\n"
}

// clip makes text safe to show, and at most three bytes longer than limit.
func clip(text string, limit int) string {
	text = redact.Printable(text)
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return text
}

func (r Row) warns() bool { return r.Status == Warn }

func (r Row) line() string {
	line := strings.TrimSpace(r.Name + " " + r.Detail)
	if len(r.Warnings) > 0 {
		line += " - " + strings.Join(r.Warnings, "; ")
	}
	return line
}

// choose keeps at most limit rows in their order, and warnings before any other.
func choose(rows []Row, limit int) (shown, hidden []Row) {
	spare := limit - count(rows, Warn)
	for _, row := range rows {
		if !row.warns() {
			spare--
		}
		if len(shown) < limit && (row.warns() || spare >= 0) {
			shown = append(shown, row)
		} else {
			hidden = append(hidden, row)
		}
	}
	return shown, hidden
}

// rows lists every row, safety-net's own first, since they matter most.
func (r *Report) rows() []Row {
	var rows []Row
	for _, section := range r.Sections {
		if section.ID == ownSection {
			rows = slices.Concat(section.Rows, rows)
		} else {
			rows = append(rows, section.Rows...)
		}
	}
	return rows
}

func count(rows []Row, status Status) int {
	n := 0
	for _, row := range rows {
		if row.Status == status {
			n++
		}
	}
	return n
}

func tally(rows []Row) string {
	return fmt.Sprintf("%d OK, %d WARN, %d SKIPPED", count(rows, OK), count(rows, Warn), count(rows, Skipped))
}

// ForModel is the report in at most 300 tokens.
func (r *Report) ForModel() string {
	rows := r.rows()
	return conduct + "\nThe user has been shown a start-up report: " + tally(rows) + "." + briefWarnings(rows)
}

// Notice is what other agents get in place of a report: the first of the rows of
// [Protection], and those that warn.
func Notice(own []Row) (forUser, forModel string) {
	const most, width = 5, 400
	forUser = "safety-net: protection is on (" + own[0].line() + ")."
	warnings := slices.DeleteFunc(slices.Clone(own[1:]), func(row Row) bool { return !row.warns() })
	for _, row := range warnings[:min(len(warnings), most)] {
		forUser += "\nWARN " + clip(row.line(), width)
	}
	if len(warnings) > most {
		forUser += fmt.Sprintf("\nand %d more", len(warnings)-most)
	}
	return forUser, conduct + briefWarnings(own)
}

// conduct tells a model how to take a refusal.
const conduct = "safety-net: protection is on. " +
	"If it stops a tool call, tell the user why, and do not look for another way to the same effect."

// briefWarnings is a line for each of the first four rows that warn, short enough
// to keep within 300 tokens even when paths are random hex or Chinese.
func briefWarnings(rows []Row) string {
	const most, width, nameWidth = 4, 88, 42
	var out strings.Builder
	shown := 0
	for _, row := range rows {
		if row.warns() && shown < most {
			name := clip(strings.TrimSuffix(row.Name, ":"), nameWidth)
			out.WriteString("\nWARN " + clip(name+": "+strings.Join(row.Warnings, "; "), width))
			shown++
		}
	}
	return out.String()
}
