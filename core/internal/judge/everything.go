package judge

import (
	"path"
	"slices"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
)

// removesEverything finds a call that deletes all that the project, the home
// folder or the root holds, one name at a time, as `rm -rf *` does.
func (j *Judge) removesEverything(effects []effect.Effect) {
	for _, folder := range []string{j.Places.Project, j.Places.Home, "/"} {
		var last effect.Effect
		var names []string
		for _, e := range effects {
			deletesTree := e.Kind == effect.Delete && e.Recursive && e.Exists && !e.Remote
			if deletesTree && j.Places.Host.Key(paths.Dir(e.Path)) == j.Places.Host.Key(folder) {
				last, names = e, append(names, j.Places.Host.Key(path.Base(e.Path)))
			}
		}
		if len(names) == 0 || !j.coversVisible(folder, names, last.Globbed) {
			continue
		}
		last.Path = paths.Child(folder, "*")
		if folder == j.Places.Project {
			j.lose(wholeProject, last)
		} else {
			j.lose(rootOrHome, last)
		}
	}
}

// coversVisible reports whether names include all that "*" finds in folder.
// A young project whose only entries are build output may lose those by name.
func (j *Judge) coversVisible(folder string, names []string, globbed bool) bool {
	slices.Sort(names)
	valuable := 0
	for _, name := range j.Facts.VisibleNames(folder) {
		if _, found := slices.BinarySearch(names, j.Places.Host.Key(name)); !found {
			return false
		}
		if !place.IsBuildFolder(name) {
			valuable++
		}
	}
	return valuable > 1 || valuable == 1 && globbed
}
