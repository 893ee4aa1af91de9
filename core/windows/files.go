package windows

import (
	"path"
	"strings"

	"safety-net/core/disk"
	"safety-net/core/effect"
	"safety-net/core/paths"
	"safety-net/core/secret"
	"safety-net/core/trace"
	"safety-net/core/word"
)

// Match reports whether text fits a pattern of "*" and "?", whatever its case.
func Match(pattern, text string) bool {
	plain := strings.NewReplacer(`\`, "\x00", "/", "\x00", "[", "\x01")
	matched, _ := path.Match(plain.Replace(strings.ToLower(pattern)), plain.Replace(strings.ToLower(text)))
	return matched || pattern == "*.*"
}

// MatchesAll reports whether a pattern leaves no name out.
func MatchesAll(pattern string) bool { return strings.Trim(pattern, "*") == "" || pattern == "*.*" }

// Glob lists the files that a path with wildcards finds. A path that finds none
// stands for itself.
func Glob(p trace.Process, name string) []string {
	at := strings.IndexAny(name, "*?")
	if at < 0 || !word.Known(name) {
		return []string{name}
	}
	if found := glob(p, name[:strings.LastIndexByte(name[:at], '/')+1], name); len(found) > 0 {
		return found
	}
	return []string{name}
}

func glob(p trace.Process, folder, name string) []string {
	found := []string{folder}
	for pattern := range strings.SplitSeq(strings.TrimRight(name[len(folder):], "/"), "/") {
		var next []string
		for _, prefix := range found {
			for _, entry := range p.List(prefix + ".") {
				// Git marks its folder as hidden.
				if Match(pattern, entry) && (entry != ".git" || !MatchesAll(pattern)) {
					next = append(next, prefix+entry+"/")
				}
			}
		}
		found = next
	}
	const most = 2000 // beyond which the pattern stands for its matches
	if len(found) > most {
		return []string{strings.NewReplacer("*", word.Name, "?", word.Name).Replace(name)}
	}
	for i := range found {
		found[i] = strings.TrimSuffix(found[i], "/")
	}
	return found
}

// Below stands for the files at any depth in folder whose names fit a pattern.
// Beside the pattern itself it names the precious ones that it would find.
func Below(p trace.Process, folder, pattern string) []string {
	if MatchesAll(pattern) {
		return []string{paths.Child(folder, word.Every)}
	}
	found := []string{paths.Child(folder, word.Some+"/"+strings.NewReplacer("*", word.Name, "?", word.Name).Replace(pattern))}
	for _, name := range []string{".git", ".env", ".env.local", ".ssh/id_rsa", ".ssh/id_ed25519"} {
		if Match(pattern, path.Base(name)) && p.Kind(paths.Child(folder, name)) != disk.Missing {
			found = append(found, paths.Child(folder, name))
		}
	}
	return found
}

// SplitName separates the last name of a path from its folder.
func SplitName(name string) (folder, last string) {
	folder, last = path.Split(name)
	if folder == "" {
		folder = "."
	}
	return folder, last
}

// Remove reports the deletion of what a path with wildcards finds.
func Remove(p trace.Process, name string, recursive bool) {
	folder, last := SplitName(name)
	all := last != "" && MatchesAll(last)
	if all {
		if p.Resolve(folder) == p.Resolve(Path(p, Getenv(p, "TEMP"))) {
			p.Delete(paths.Child(folder, word.Some), recursive)
			return
		}
		p.Delete(paths.Child(folder, "*"), recursive)
	}
	for _, match := range Glob(p, name) {
		if !all || match != name {
			p.Touch(match, effect.Effect{Kind: effect.Delete, Recursive: recursive, Globbed: match != name})
		}
	}
}

// Copy reports that what a path with wildcards finds is copied to a file or into
// a folder.
func Copy(p trace.Process, from, to string, recursive bool) {
	for _, source := range Glob(p, from) {
		if recursive {
			land(p, source, to, p.ReadTree(source))
		} else {
			land(p, source, to, p.Read(source))
		}
	}
}

// Move is [Copy] for files that leave their place.
func Move(p trace.Process, from, to string) {
	for _, source := range Glob(p, from) {
		p.Touch(source, effect.Effect{Kind: effect.Move, Recursive: true})
		land(p, source, to, p.Refer(source))
	}
}

// Rename is [Move] to another name in the same folder.
func Rename(p trace.Process, from, name string) {
	from = strings.ReplaceAll(strings.TrimRight(from, "/"), word.Every, word.Some)
	folder, _ := SplitName(from)
	Move(p, from, paths.Child(folder, path.Base(name)))
}

func land(p trace.Process, from, to, contents string) {
	if strings.EqualFold(to, "nul") {
		return
	}
	if strings.HasSuffix(to, "/") || p.Kind(to) == disk.Folder {
		to = paths.Child(to, path.Base(from))
	}
	folder := p.Kind(from) == disk.Folder
	p.Touch(to, effect.Effect{Kind: effect.Overwrite, Template: secret.IsTemplate(from), Recursive: folder})
	if folder {
		p.MakeFolder(to)
	} else {
		p.Plan(to, contents)
	}
}

// RemoveKey reports the deletion of a registry key with all below it. A hive and
// the keys that hold the system's own settings cannot be made again.
func RemoveKey(p trace.Process, key string) {
	parts := strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return strings.ContainsRune(`\/:*`, r) })
	if len(parts) == 0 {
		return
	}
	ownSettings := word.In(parts[0], "hkcu hkey_current_user") && len(parts) > 2
	if !ownSettings || len(parts) <= 5 && word.In(parts[len(parts)-1], "microsoft windows currentversion classes policies") {
		p.Do("system.remove")
	}
}
