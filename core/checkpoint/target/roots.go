package target

import (
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/support/word"
)

// Area is where a session works. It knows the root of each path: the folder whose
// store keeps that path's history.
type Area struct {
	Places *place.Map
	// Added, unless nil, lists the folders that the agent may work in besides the project.
	Added func() []string
}

// ProjectRoot is the top of the work tree that the project lies in, so that a work tree
// has one history wherever in it a session starts. Without one it is the project.
func ProjectRoot(places *place.Map) string {
	if top := places.Repository().Top; places.Project != "" && isWorkTree(places, top) {
		return top
	}
	return places.Project
}

// isWorkTree leaves out a repository at home or above, which holds dotfiles.
func isWorkTree(places *place.Map, top string) bool {
	return top != "" && !places.Within(top, places.Home) && !paths.IsRoot(top)
}

// RootsOf lists the roots that a folder, or what lies in it, is scanned with. There are
// two for a work tree that lies inside the project, and none for most of the machine.
func (a Area) RootsOf(folder string) []string {
	places, project := a.Places, ProjectRoot(a.Places)
	if folder == project || folder == places.Project {
		return []string{project}
	}
	repository := places.RepositoryOf(folder)
	isOwn := repository.Top != "" && repository.Common == places.Repository().Common
	if places.Within(project, folder) {
		if isOwn && repository.Top != project && isWorkTree(places, repository.Top) {
			return []string{project, repository.Top}
		}
		return []string{project}
	}
	if isWorkTree(places, repository.Top) && (isOwn || a.isPeoples(repository.Top)) {
		return []string{repository.Top}
	}
	if added := a.addedFolderOf(folder); added != "" {
		return []string{added}
	}
	return nil
}

// RootsOfWork is [Area.RootsOf] for a folder that a program works in. In a session
// that has no project, any ordinary folder in home is one.
func (a Area) RootsOfWork(folder string) []string {
	roots := a.RootsOf(folder)
	if roots == nil && a.Places.Project == "" && a.isInHome(folder) {
		return []string{folder}
	}
	return roots
}

// RootsOfRepository has the top of the work tree around a folder, unless that is
// temporary or can have no history of its own.
func (a Area) RootsOfRepository(folder string) []string {
	top := a.WorkTreeOf(folder)
	if top == "" || a.Places.Of(top) == place.Temporary {
		return nil
	}
	return []string{top}
}

// WorkTreeOf is the top of the work tree around a folder, or "" if that cannot be a root.
func (a Area) WorkTreeOf(folder string) string {
	if top := a.Places.RepositoryOf(folder).Top; isWorkTree(a.Places, top) {
		return top
	}
	return ""
}

// RootsOfLink is [Area.RootsOf] for the folder that a link in a project leads to,
// which programs take for a part of the project.
func (a Area) RootsOfLink(folder string) []string {
	if !a.isPeoples(folder) {
		return nil
	}
	if roots := a.RootsOf(folder); roots != nil {
		return roots
	}
	return []string{folder}
}

// isInHome leaves out the hidden folders, where programs keep their own things.
func (a Area) isInHome(folder string) bool {
	below, inside := paths.Rel(a.Places.Home, folder)
	return inside && below != "" && !strings.HasPrefix(below, ".") && !strings.HasPrefix(below, "Library/")
}

// isPeoples reports whether a folder is where people keep work, as opposed to
// installed software, caches and temporary files.
func (a Area) isPeoples(folder string) bool {
	const system = "/usr /opt/homebrew /home/linuxbrew /nix /gnu /var /private /lib /bin /sbin /etc /snap " +
		"/proc /sys /dev /run /System /Library /Applications"
	if a.Places.Within(a.Places.Home, folder) {
		return a.isInHome(folder)
	}
	holdsIt := func(top string) bool { return paths.Within(top, folder) }
	return a.Places.Of(folder) == place.Outside && !slices.ContainsFunc(strings.Fields(system), holdsIt)
}

func (a Area) addedFolderOf(folder string) string {
	if a.Added == nil {
		return ""
	}
	for _, added := range a.Added() {
		added = a.Places.Disk.Real(added, true)
		// The agent's own plans and memory lie in hidden folders, and are saved file by file.
		isAgents := a.Places.Within(a.Places.Home, added) && !a.isInHome(added)
		// People add all of /tmp to be spared prompts, and it is full of other programs' files.
		isShared := a.Places.Of(added) != place.Temporary && a.Places.Of(paths.Child(added, word.Name)) == place.Temporary
		if a.Places.Within(added, folder) && !isAgents && !isShared && isWorkTree(a.Places, added) {
			return added
		}
	}
	return ""
}

// catchAll is the root for a path that no scan covers: home, or else the top of its
// disk. It is "" for what is not worth keeping.
func (a Area) catchAll(path string) string {
	places := a.Places
	switch where := places.Of(path); {
	case where != place.Outside || places.Own(path) == place.Checkpoints:
		return ""
	case places.Within(places.Home, path):
		return places.Home
	case paths.Within("/proc", path) || paths.Within("/sys", path) || places.Disk.Kind(paths.Dir(path)) == disk.File:
		return ""
	}
	for !paths.IsRoot(path) {
		path = paths.Dir(path)
	}
	return path
}
