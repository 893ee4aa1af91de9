package policy

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/glob"
)

// expand spells an entry of a list of paths as package paths does.
func expand(h *host.Host, entry string) string {
	entry = strings.TrimSpace(entry)
	for _, home := range []string{"$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(h.Path(entry), home); ok && (rest == "" || rest[0] == '/') {
			entry = "~" + rest
		}
	}
	return h.ExpandHome(entry)
}

// entryFault says why an entry cannot be in a list, or returns "".
func entryFault(h *host.Host, field, entry string) string {
	if field == Exceptions {
		if _, err := parseException(entry); err != nil {
			return err.Error()
		}
		return ""
	}
	if field == ProductionNames || field == ProductionExcept {
		return nameFault(entry)
	}
	choices := glob.Choices(entry)
	switch {
	case len(choices) == 0:
		return "has braces that stand for more than " + strconv.Itoa(glob.MaxChoices) + " entries"
	case FieldNamed(field) == nil: // The lists of guardrails.json may hold anything.
		return ""
	case strings.ContainsAny(strings.TrimSpace(entry), "\r\n\t"):
		return `holds a tab or a line break; write a backslash as \\ or use /`
	}
	for _, choice := range choices {
		if fault := pathFault(h, field, choice); fault != "" {
			return fault
		}
	}
	return ""
}

// pathFault says why a path cannot be in a list of policy.json, or returns "".
func pathFault(h *host.Host, field, entry string) string {
	p := paths.Clean(expand(h, entry))
	switch {
	case !paths.IsAbs(p) && (field == DestructiveAllow || field == TrustedFolders):
		return "must be an absolute path or start with ~/"
	case field == TrustedFolders: // The home folder may be trusted.
	case paths.IsRoot(p) || paths.Within(h.Key(p), h.Key(h.Home)):
		return "cannot be the home folder, or a folder above it"
	case field == SecretAllow && strings.ContainsAny(entry, "*?"):
		return "cannot hold * or ?; name the file or folder"
	case field == SecretAllow && paths.Within(h.Key(place.StateFolder(h)), h.Key(p)):
		return "cannot be in the guard's own folder"
	}
	return ""
}

// PathList is the entries of one list of paths. Each covers what it matches and
// all below that.
type PathList []pathEntry

// pathEntry is one reading of an entry.
//
// An entry may be meant in more than one way, and then has several readings. Braces
// give one for each choice, and a leading slash may mean the project's root. Within
// a reading, "app/[id]" is both a plain path and a pattern. A pattern is split at
// its first wildcard, so that links can be resolved in the part before it.
type pathEntry struct {
	// text is the entry as the user wrote it.
	text       string
	ignoreCase bool
	// plain is the entry as a plain path.
	plain string
	// folder is the part before any wildcard, with links resolved, and rest
	// matches what lies below it.
	folder string
	rest   *glob.Glob
	// anywhere is set when rest is a name, in any folder.
	anywhere bool
	// fixed is the file or folder that all its matches lie in, as spelled on disk.
	fixed string
	// exceptions are the paths that the pattern does not match after all.
	exceptions []string
}

func (p *Policy) pathList(places *place.Map, field string) PathList {
	var list PathList
	var exceptions map[string][]string
	if field == SecretDeny {
		exceptions = p.exceptionsByFile(places)
	}
	for _, s := range p.Settings {
		if s.Field != field {
			continue
		}
		for _, reading := range readingsOf(places, s) {
			e, ok := newPathEntry(places, s, reading)
			if strings.ContainsAny(reading, "*?") {
				e.exceptions = exceptions[s.File]
			}
			if ok {
				list = append(list, e)
			}
		}
	}
	return list
}

// exceptionsByFile lists the paths that each policy.json allows by name, in lower case.
// They beat the globs in that file's deny_paths, as ".env.example" does ".env.*", since
// one person wrote both. They do nothing to another file's globs.
func (p *Policy) exceptionsByFile(places *place.Map) map[string][]string {
	if p.Settings.Find(SecretDeny) == nil {
		return nil
	}
	exceptions := map[string][]string{}
	for _, s := range p.Settings {
		if s.Field != SecretAllow {
			continue
		}
		for _, reading := range readingsOf(places, s) {
			// A link of that name must not excuse the file that it points to.
			named := places.Disk.Real(paths.Join(s.root, expand(places.Host, reading)), false)
			exceptions[s.File] = append(exceptions[s.File], strings.ToLower(norm.NFC.String(named)))
		}
	}
	return exceptions
}

// readingsOf lists the paths and patterns that an entry may be meant as.
func readingsOf(places *place.Map, s Setting) []string {
	// Text that is pasted from a web page has no-break spaces.
	readings := glob.Choices(strings.ReplaceAll(s.Value, "\u00a0", " "))
	if !slices.Contains(readings, s.Value) { // A name may really hold those, or braces.
		readings = append(readings, s.Value)
	}
	for _, reading := range readings {
		if mayStartAtProject(places, s, reading) {
			readings = append(readings, "."+reading)
		}
	}
	return readings
}

// mayStartAtProject reports whether a leading slash may mean the project's root, as it
// does in .gitignore. It may when the machine has no such path. In a project's own
// list of what is protected it always may, since a second reading only protects more.
func mayStartAtProject(places *place.Map, s Setting, entry string) bool {
	if !strings.HasPrefix(entry, "/") || s.root == "" || s.Field == DestructiveAllow || s.Field == TrustedFolders {
		return false
	}
	if s.Scope == Project && s.Field != SecretAllow && s.Field != AllowPaths {
		return true
	}
	fixed := paths.Clean(entry[:fixedLength(entry)])
	return paths.IsRoot(fixed) || places.Disk.Kind(places.Disk.Real(fixed, true)) == disk.Missing
}

// fixedLength is the length of the folders that come before a text's first wildcard,
// or of all of it if it has none.
func fixedLength(text string) int {
	if wildcard := strings.IndexAny(text, glob.Wildcards); wildcard >= 0 {
		return strings.LastIndexByte(text[:wildcard], '/') + 1
	}
	return len(text)
}

// newPathEntry compiles one reading of a setting. It is false for a relative path
// where there is no project.
func newPathEntry(places *place.Map, s Setting, reading string) (pathEntry, bool) {
	h := places.Host
	// What forbids ignores case everywhere, as the built-in secrets do.
	e := pathEntry{text: s.Value, ignoreCase: h.FoldCase || s.Field == SecretDeny || s.Field == SecretGlobs}
	text := strings.TrimSuffix(expand(h, reading), "/**")
	isPattern := strings.ContainsAny(text, glob.Wildcards) && s.Field != SecretAllow
	takesNames := fieldNamed(GuardrailsFields, s.Field) != nil || s.Field == SecretDeny && isPattern
	if takesNames && !strings.Contains(h.Path(reading), "/") && !paths.IsAbs(text) {
		e.folder, e.rest, e.anywhere = e.key(s.root), glob.Path(e.key(text)), true
		e.fixed = paths.Child(s.root, text) // This is the one match that is known without a search.
		return e, true
	}
	if !paths.IsAbs(text) && s.root == "" {
		return e, false
	}
	e.fixed = places.Disk.Real(paths.Abs(s.root, text), true)
	e.plain = e.key(e.fixed)
	if isPattern {
		cut := fixedLength(text)
		e.fixed = places.Disk.Real(paths.Abs(s.root, text[:cut]), true)
		e.folder, e.rest = e.key(e.fixed), glob.Path(e.key(strings.TrimSuffix(text[cut:], "/")))
	}
	return e, true
}

// key is the form in which paths are compared. An accent may be stored as one character
// or as two, depending on what typed the entry and what made the file.
func (e *pathEntry) key(p string) string {
	p = norm.NFC.String(p)
	if e.ignoreCase {
		return strings.ToLower(p)
	}
	return p
}

func (e *pathEntry) covers(p string) bool {
	p = e.key(p)
	switch {
	case slices.Contains(e.exceptions, p):
		return false
	case paths.Within(e.plain, p):
		return true
	case e.rest == nil:
		return false
	}
	below, inside := paths.Rel(e.folder, p)
	if !inside {
		return e.anywhere && e.rest.Match(path.Base(p))
	}
	// A match covers all below it, so each folder on the way is tried too.
	for ; below != "" && below != "." && below != "/"; below = path.Dir(below) {
		subject := below
		if e.anywhere {
			subject = path.Base(below)
		}
		if e.rest.Match(subject) && !slices.Contains(e.exceptions, paths.Child(e.folder, below)) {
			return true
		}
	}
	return false
}

// Covering is the first entry, as written, that covers the clean path p, or "".
func (l PathList) Covering(p string) string {
	for i := range l {
		if l[i].covers(p) {
			return l[i].text
		}
	}
	return ""
}

// Inside is the first entry that names something which exists in folder, or "".
func (l PathList) Inside(folder string, exists func(string) bool) string {
	for i := range l {
		if e := &l[i]; paths.Within(e.key(folder), e.key(e.fixed)) && exists(e.fixed) {
			return e.text
		}
	}
	return ""
}
