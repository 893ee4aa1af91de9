package lint

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"safety-net/instructions/loading"
	"safety-net/instructions/markdown"
)

// maxShouts is how many words in capitals can still stand out.
const maxShouts = 3

var shout = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(IMPORTANT|ALWAYS|NEVER|CRITICAL)\b`) })

// emphasis finds capitals that are used so often that they mark nothing. The
// trimmed copy keeps the first few.
func emphasis(f *loading.File) []Finding {
	finding, count := Finding{File: f, Check: Emphasis}, 0
	calm := func(text string) string {
		return shout().ReplaceAllStringFunc(text, func(loud string) string {
			if count++; count <= maxShouts {
				return loud
			}
			if strings.HasPrefix(strings.TrimLeft(text, " \t#>-*_+0123456789."), loud) {
				return loud[:1] + strings.ToLower(loud[1:])
			}
			return strings.ToLower(loud)
		})
	}
	for _, n := range textLines(f.Document) {
		line := f.Document.Lines[n-1]
		if !containsAny(line, "IMPORTANT", "ALWAYS", "NEVER", "CRITICAL") || strings.Contains(line, "[!IMPORTANT]") {
			continue
		}
		if calmed := outsideCode(line, calm); calmed != line {
			finding.edits = append(finding.edits, edit{n, n, calmed})
		}
	}
	if len(finding.edits) == 0 {
		return nil
	}
	finding.Line = finding.edits[0].first
	finding.Message = fmt.Sprintf("IMPORTANT, ALWAYS, NEVER or CRITICAL %d times, so none stands out", count)
	return []Finding{finding}
}

// textLines numbers the lines that are neither code nor comments.
func textLines(d *markdown.Document) []int {
	var lines []int
	for _, b := range d.Blocks {
		for n := b.First; b.Kind != markdown.Code && n <= b.TextEnd; n++ {
			lines = append(lines, n)
		}
	}
	return lines
}

// platitude matches a whole sentence, so a rule that goes on to say how is left alone.
var platitude = sync.OnceValue(func() *regexp.Regexp {
	const (
		good = `(clean|good|great|nice|readable|maintainable|quality|high-quality|high quality|efficient|robust|` +
			`elegant|proper|appropriate|meaningful|simple|tidy|organi[sz]ed|well-\w+|idiomatic|consistent)`
		goods   = `(` + good + ` (and )?)*` + good
		thing   = `(the |your |all )?(code|codebase|files|things|it|everything|errors|exceptions|edge cases|changes|tests)`
		product = `(code|tests|comments|names|naming|documentation|error handling|formatting|code quality)`
		well    = `(properly|appropriately|correctly|nicely|well|thoroughly|carefully|right)`

		// These may stand before and after the advice, and add nothing to it.
		urging = `(important )?(please |always |try to |make sure to |be sure to |remember to |you should |you must )*`
		hedge  = `( (and|when|where|whenever|as|if) (possible|needed|appropriate|necessary|follow best practices))?`
	)
	advice := []string{
		`(write|produce|use|add|ensure|maintain) ` + goods + ` ` + product,
		`(follow|use|apply|adhere to|stick to) (the |all )?(\w+ )?(best|good) (\w+ )?practices`,
		`(keep|make|make sure|ensure) ` + thing + ` (is |are )?` + goods,
		`(format|handle|test|document|structure|organi[sz]e|name|do) ` + thing + ` ` + well,
		`(test|code|think) (thoroughly|carefully|well)`,
		`be (careful|thorough|smart|sensible|mindful|professional)`,
		`use (common sense|good judge?ment|your (best )?judge?ment)`,
		`do (the right thing|a good job|your best)`,
		`(don't|do not|never|avoid) (make |making |write |writing |introduce |introducing )?(mistakes|bugs|bad code)`,
		`test your changes`,
	}
	return regexp.MustCompile(`^` + urging + `(` + strings.Join(advice, "|") + `)` + hedge + `( at all times)?$`)
})

// vagueRules finds rules that nobody could check.
func vagueRules(f *loading.File) []Finding {
	const longest = 100
	var findings []Finding
	for _, b := range f.Document.Blocks {
		// What follows a label, or is nested in it, says what it means.
		if !b.IsProse() || b.Last > b.TextEnd || strings.HasSuffix(b.Text, ":") {
			continue
		}
		all := sentences(b.Text)
		vague := len(all) > 0
		for _, sentence := range all {
			vague = vague && len(sentence) <= longest && platitude().MatchString(strings.Join(words(sentence), " "))
		}
		if vague {
			findings = append(findings, Finding{File: f, Line: b.First, Check: Vague, edits: removal(b),
				Message: quote(b.Text) + " cannot be checked; name a command, a number or an example"})
		}
	}
	return findings
}
