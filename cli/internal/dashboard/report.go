package dashboard

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"safety-net/core/audit"
	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/rule"
	"safety-net/core/support/version"
)

// IssueForm is the address at which a mistaken stop is reported, or "" in a build that
// has none. The user cannot edit it before it is sent, so it names no rule of their own.
func (r activityRow) IssueForm() string {
	if version.Address == "" {
		return ""
	}
	title := "Mistaken stop"
	if rule.Find(r.Rule) != nil {
		title += " by " + r.Rule
	}
	return version.Address + "/issues/new?" + query("title", title)
}

const reportForm = `safety-net %s stopped a call that I think is safe.

Call: %s
Stopped part: %s
Verdict: %s, by %s, at level %s
Agent: %s (%s)

Why it is safe:
`

// report describes a mistaken stop, without the paths that would name the user or the project.
func report(h *host.Host, r *audit.Record) string {
	call, part := r.Subject(), r.Segment
	for _, folder := range privateFolders(h, cmp.Or(r.Project, r.Dir), call+"\n"+part) {
		call, part = folder.mask(call), folder.mask(part)
	}
	return fmt.Sprintf(reportForm, r.Version, call, part, r.Verdict, r.Rule, r.Level, r.Agent, r.Tool)
}

// privateFolder is one path to the home folder or the project, and what a report says instead.
type privateFolder struct{ path, replacement string }

// privateFolders lists the paths to mask in a text, the longest first. One folder goes by
// several: as the user knows it, with its links resolved, and through any other link.
func privateFolders(h *host.Host, project, text string) []privateFolder {
	view := disk.New(h)
	replacements := map[string]string{}
	for _, folder := range []privateFolder{{project, "<project>"}, {h.Home, "~"}} {
		if paths.IsAbs(folder.path) && !paths.IsRoot(folder.path) {
			replacements[folder.path] = folder.replacement
			replacements[view.Real(folder.path, true)] = folder.replacement
		}
	}
	endsPath := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'=;,()<>|&`, r) }
	for _, word := range strings.FieldsFunc(text, endsPath) {
		for at := paths.Clean(h.Path(word)); paths.IsAbs(at) && !paths.IsRoot(at); at = paths.Dir(at) {
			if replacement := replacements[view.Real(at, true)]; replacement != "" {
				replacements[at] = replacement
			}
		}
	}
	var folders []privateFolder
	for name, replacement := range replacements {
		folders = append(folders, privateFolder{name, replacement})
	}
	slices.SortFunc(folders, func(a, b privateFolder) int {
		return cmp.Or(len(b.path)-len(a.path), cmp.Compare(a.path, b.path))
	})
	// Once every path to the home folder reads "~", the project may still be named below it.
	if below, _ := paths.Rel(view.Real(h.Home, true), view.Real(project, true)); below != "" && below != "." {
		for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
			folders = append(folders, privateFolder{home + below, "<project>"})
		}
	}
	return folders
}

// mask replaces the folder however its punctuation is spelled: with backslashes, escaped
// for a shell or an address, or as dashes, which is how Claude Code names a project's folder.
func (f privateFolder) mask(text string) string {
	var expression strings.Builder
	for i, c := range strings.ToValidUTF8(f.path, "?") {
		itself := regexp.QuoteMeta(string(c))
		switch {
		case c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)), i == 0 && c != '/':
			expression.WriteString(itself)
		case c == '/':
			expression.WriteString(`(?:\\?/|\\{1,2}|-|%2F|%5C)`)
		case c == ':': // Git Bash spells C:/ as /c/.
			expression.WriteString(`(?::|-|%3A)?`)
		default:
			expression.WriteString(`(?:\\?` + itself + `|-|(?:%[0-9A-F]{2})+)`)
		}
	}
	// The match must end with a name, or /home/ann would take the start of /home/anna.
	whole := regexp.MustCompile(`(?i)` + expression.String() + `($|[^\pL\pN])`)
	return whole.ReplaceAllString(text, f.replacement+"$1")
}
