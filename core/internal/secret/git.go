package secret

import (
	"path"
	"slices"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/ignore"
)

// scope is git's view of a folder.
func (f *Finder) scope(folder string) *ignore.Scope {
	scope := f.scopes[folder]
	if scope != nil {
		return scope
	}
	isTop := f.Disk.Kind(paths.Child(folder, ".git")) != disk.Missing || paths.IsRoot(folder)
	if isTop || !paths.IsAbs(folder) {
		scope = ignore.For(f.Host, "", folder)
	} else {
		scope = f.scope(paths.Dir(folder)).In(path.Base(folder))
	}
	if f.scopes == nil {
		f.scopes = map[string]*ignore.Scope{}
	}
	f.scopes[folder] = scope
	return scope
}

// Tracked reports whether git's index has the file at a real path.
func (f *Finder) Tracked(p string) bool { return f.scope(paths.Dir(p)).Tracks(path.Base(p)) }

// Ignored reports whether an ignore rule names the entry at a real path, or one that
// the call itself adds, as in `echo .env >> .gitignore && git add -A`.
func (f *Finder) Ignored(p string, isFolder bool) bool {
	if f.scope(paths.Dir(p)).Ignores(path.Base(p), isFolder) {
		return true
	}
	if !f.Disk.HasPlans() {
		return false
	}
	top := place.FindRepository(f.Disk, paths.Dir(p)).Top
	return slices.ContainsFunc([]string{paths.Dir(p), top, f.Project}, func(folder string) bool {
		rules := paths.Child(folder, ignore.File)
		if !f.Disk.Planned(rules) || !paths.Below(folder, p) {
			return false
		}
		text, _ := f.Disk.Text(rules) // It is in memory.
		return ignore.Names(text, relativeTo(folder, p), isFolder)
	})
}
