// Package regenerable tells which folders a tool can make again, so that checkpoints
// may leave them out. That takes two pieces of evidence: git ignores the folder, and
// it bears a tool's mark. A name such as "out" or "data" is none, since people keep
// their results under any name, and neither is a number of files.
package regenerable

import (
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/paths"
	"safety-net/core/internal/ignore"
)

// Folder is a folder in a work tree, with what the folders above it say about it.
type Folder struct {
	Path    string
	Ignored bool
	// Regenerable is set if a tool can make again all in it that git does not track.
	Regenerable bool

	files        host.FS
	scope        *ignore.Scope
	inRepository bool
}

// Top is the folder that a store is for. It lies in the work tree with the given top, or in none.
func Top(h *host.Host, workTree, path string) Folder {
	return Folder{Path: path, files: h.FS, scope: ignore.For(h, workTree, path), inRepository: workTree != ""}
}

// In is a subfolder.
func (f Folder) In(name string) Folder {
	sub := f
	sub.Path, sub.scope = paths.Child(f.Path, name), f.scope.In(name)
	if sub.scope.IsRepository() { // It has rules of its own, and history that no tool makes again.
		sub.Ignored, sub.Regenerable, sub.inRepository = false, false, true
		return sub
	}
	// Many tools put a .gitignore with a lone "*" into the folders that they make.
	sub.Ignored = f.Ignored || f.scope.Ignores(name, true) || sub.scope.IgnoresAll()
	switch {
	case f.Regenerable:
	case sub.Ignored:
		sub.Regenerable = f.isMarked(name) || f.isOutput(name) && !f.Tracks(name)
	case !f.inRepository: // Nobody has had a reason to write a .gitignore.
		sub.Regenerable = f.isMarked(name)
	}
	return sub
}

// Ignores reports whether git ignores a file in the folder, or would if it did not track it.
func (f Folder) Ignores(name string) bool { return f.Ignored || f.scope.Ignores(name, false) }

// Tracks reports whether git tracks an entry of the folder, or anything in it.
func (f Folder) Tracks(name string) bool { return f.scope.Tracks(name) }

// SkipsFile reports whether a tool can make a file in the folder again.
func (f Folder) SkipsFile(name string) bool { return f.Regenerable && !f.Tracks(name) }

// Enter is [Folder.In], and also reports whether all in the subfolder can be made again.
func (f Folder) Enter(name string) (sub Folder, skipped bool) {
	sub = f.In(name)
	return sub, sub.Regenerable && !f.Tracks(name)
}

// Repositories lists the repositories that people put among installed packages: a
// clone in node_modules or in one of its scopes, or pip's editable one in src. It
// looks no deeper, where tools keep clones of their own.
func (f Folder) Repositories() (found []string) {
	var search func(folder string, deeper bool)
	search = func(folder string, deeper bool) {
		entries, _ := f.files.ReadDir(folder) // What cannot be listed cannot be deleted either.
		for _, entry := range entries {
			name, at := entry.Name(), folder+"/"+entry.Name()
			switch {
			case !entry.IsDir():
			case f.exists(at + "/.git"):
				found = append(found, at)
			case deeper && (name == "src" || name[0] == '@'):
				search(at, false)
			}
		}
	}
	// Mix and Terraform clone their dependencies there.
	if !strings.HasSuffix(f.Path, "/deps") && !strings.HasSuffix(f.Path, "/.terraform/modules") {
		search(f.Path, true)
	}
	return found
}
