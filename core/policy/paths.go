package policy

import (
	"path"
	"strings"

	"safety-net/core/host"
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

// pathFault says why an entry cannot be in a list of policy.json, or returns "".
func pathFault(h *host.Host, field, entry string) string {
	if FieldNamed(field) == nil {
		return ""
	}
	p := paths.Clean(expand(h, entry))
	switch {
	case !paths.IsAbs(p) && (field == DestructiveAllow || field == TrustedFolders):
		return "must be an absolute path or start with ~/"
	case field == TrustedFolders: // home is fine for these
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

type pathEntry struct {
	text string
	fold bool
	// folder is the part before any wildcard, with links resolved, and rest
	// matches what lies below it.
	folder string
	rest   *glob.Glob
	// whole is the entry as a plain path, for names such as app/[id].
	whole string
	// fixed is the file or folder that all its matches lie in, as spelled on disk.
	fixed string
	// anywhere is set when rest is a name, in any folder.
	anywhere bool
}

func (p *Policy) pathList(places *place.Map, field string) PathList {
	var list PathList
	for _, s := range p.Settings {
		if s.Field != field {
			continue
		}
		// What forbids ignores case everywhere, as the built-in secrets do.
		e := pathEntry{text: s.Value, fold: places.Host.FoldCase || field == SecretDeny || field == SecretGlobs}
		text := strings.TrimSuffix(expand(places.Host, s.Value), "/**")
		wildcard := strings.IndexAny(text, glob.Wildcards)
		byName := fieldNamed(GuardrailsFields, field) != nil || field == SecretDeny && wildcard >= 0
		switch {
		case byName && !strings.Contains(places.Host.Path(s.Value), "/") && !paths.IsAbs(text):
			e.folder, e.rest, e.anywhere = e.key(s.root), glob.Path(e.key(text)), true
			e.fixed = paths.Child(s.root, text) // the one match that is known without a search
		case !paths.IsAbs(text) && s.root == "":
			continue
		default:
			e.fixed = places.Disk.Real(paths.Abs(s.root, text), true)
			if e.whole = e.key(e.fixed); wildcard >= 0 && field != SecretAllow {
				cut := strings.LastIndexByte(text[:wildcard], '/') + 1
				e.fixed = places.Disk.Real(paths.Abs(s.root, text[:cut]), true)
				e.folder, e.rest = e.key(e.fixed), glob.Path(e.key(strings.TrimSuffix(text[cut:], "/")))
			}
		}
		list = append(list, e)
	}
	return list
}

func (e *pathEntry) key(p string) string {
	if e.fold {
		return strings.ToLower(p)
	}
	return p
}

func (e *pathEntry) covers(p string) bool {
	if p = e.key(p); paths.Within(e.whole, p) {
		return true
	}
	below, inside := paths.Rel(e.folder, p)
	switch {
	case e.rest == nil:
		return false
	case !inside:
		return e.anywhere && e.rest.Match(path.Base(p))
	}
	for ; below != "" && below != "." && below != "/"; below = path.Dir(below) {
		if e.anywhere && e.rest.Match(path.Base(below)) || !e.anywhere && e.rest.Match(below) {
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
