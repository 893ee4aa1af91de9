package judge

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/effect"
	"safety-net/core/paths"
	"safety-net/core/place"
	"safety-net/core/word"
)

// loss is a kind of recursive delete. Its value ends the id of the rule for it.
type loss string

const (
	rootOrHome    loss = "root-or-home"
	gitMetadata   loss = "git-metadata"
	wholeProject  loss = "cwd-self"
	outside       loss = "outside-cwd"
	inHome        loss = "home-cwd"
	unknownTarget loss = "dynamic-target"
	insideProject loss = "paranoid"
)

// ruleFor is the id that cc-safety-net gives a loss caused by these means.
func ruleFor(l loss, e effect.Effect) string {
	filtered := l == wholeProject || l == outside || l == inHome
	switch {
	case e.Via == effect.ViaPowerShell && (l == gitMetadata || l == rootOrHome && !e.Recursive):
		return "powershell.remove-item-" + string(l)
	case e.Via == effect.ViaPowerShell && l == unknownTarget && strings.Contains(e.Path, word.Input):
		return "powershell.remove-item-pipeline-dynamic-target"
	case e.Via == effect.ViaPowerShell:
		return "powershell.remove-item-recursive-force-" + string(l)
	case e.Via == effect.ViaCmd:
		return "cmd.recursive-delete-" + string(l)
	case e.Via == effect.ViaMirror && filtered:
		return "rsync.delete"
	case e.Via == effect.ViaFind && filtered:
		return "find.delete"
	case e.Via == effect.ViaFindExec && filtered:
		return "find.exec-rm-recursive-force"
	case l == gitMetadata && (e.Via == effect.ViaFind || e.Via == effect.ViaFindExec):
		return "find.delete-git-metadata"
	case l == gitMetadata:
		return "rm.git-metadata"
	case e.Via == effect.ViaXargs && l == unknownTarget && strings.Contains(e.Path, word.Input):
		return "xargs.rm-recursive-force-dynamic"
	case e.Via == effect.ViaParallel && l == unknownTarget && strings.Contains(e.Path, word.Input):
		return "parallel.rm-recursive-force-dynamic"
	}
	return "rm.recursive-force-" + string(l)
}

func (j *Judge) lose(l loss, e effect.Effect) { j.flag(ruleFor(l, e), e) }

// contentsOf reduces "dir/*" and the like to dir. Every is set when the files
// in all of its subfolders are meant too.
func contentsOf(p string) (folder string, every bool) {
	for !paths.IsRoot(p) && strings.Contains(p, "/") {
		name := path.Base(p)
		if name != word.Every && strings.Trim(name, "*") != "" && name != "*.*" {
			break
		}
		p, every = paths.Dir(p), every || name == word.Every
	}
	return p, every
}

func (j *Judge) remove(e effect.Effect) {
	j.removeAt(e)
	// Unknown values are given the benefit of the doubt, unless empty ones do harm.
	if e.IfEmpty != "" && !j.lenient(e) && !word.StartsUnknown(e.IfEmpty) {
		if _, every := contentsOf(e.IfEmpty); e.Recursive && e.Kind == effect.Delete || every || strings.HasSuffix(e.IfEmpty, "/*") {
			e.Path, e.Named, e.Exists = e.IfEmpty, e.IfEmpty, false
			j.removeAt(e)
		}
	}
}

func (j *Judge) removeAt(e effect.Effect) {
	target := e
	folder, every := contentsOf(e.Path)
	if every || strings.Contains(e.Path, word.Some) && e.Kind == effect.Delete {
		e.Recursive = true // a search reaches into subfolders whatever deletes its results
	}
	contents := folder != e.Path
	if e.Recursive {
		target.Path = folder
	}
	where := j.placeOf(target)
	if contents && where == place.Outside && j.placeOf(e) == place.Temporary && (e.Remote || !j.Places.Within(folder, j.Places.Project)) {
		where = place.Temporary // all that is in /tmp, but not /tmp itself
	}
	switch {
	case where == place.RootOrHome && (e.Recursive || e.Via == effect.ViaPowerShell):
		j.lose(rootOrHome, e)
		return
	case j.losesGitMetadata(target, where, e.Recursive && !contents):
		j.lose(gitMetadata, e)
		return
	case j.changesGuard(e) || j.deniedByPolicy(e):
		return
	}
	if r := j.secretOf(e); r != nil && (e.Exists || where != place.Temporary) {
		j.report(r, e, "")
	}
	if !j.deleteSettledByPolicy(e) {
		j.removeFrom(where, e)
	}
}

func (j *Judge) losesGitMetadata(target effect.Effect, where place.Place, withHiddenFiles bool) bool {
	if where == place.Git {
		return path.Ext(target.Path) != ".lock" // a stale lock is git's own advice to delete
	}
	return withHiddenFiles && target.Kind == effect.Delete && !target.Remote && j.Places.HoldsGitFolder(target.Path)
}

func (j *Judge) removeFrom(where place.Place, e effect.Effect) {
	tree := e.Recursive && e.Kind == effect.Delete
	if where == place.Temporary && tree && e.Climbs && !j.lenient(e) {
		where = place.Outside // "$TMPDIR/.." is temporary on some machines and not on others
	}
	switch where {
	case place.Temporary, place.Harmless, place.Unknown:
		if tree && !word.Verifiable(e.Path) && (where == place.Unknown || !strings.Contains(e.Path, word.Input)) {
			j.lose(unknownTarget, e)
		}
	case place.Project:
		if e.Recursive {
			j.lose(wholeProject, e)
		}
	case place.Inside, place.Git:
		j.removeInside(e, tree)
	default:
		switch {
		case e.Remote && place.IsBuildFolder(path.Base(e.Path)):
		case tree && j.Places.Project == "" && !e.Remote && j.Places.Within(j.Places.Home, e.Path):
			j.lose(inHome, e)
		case tree || e.Kind == effect.Move && !e.Remote && j.Places.Within(e.Path, j.Places.Project):
			j.lose(outside, e)
		case !j.inWorkFolder(e):
			j.flag("rm.outside-project", e)
		}
	}
}

func (j *Judge) removeInside(e effect.Effect, tree bool) {
	if e.Recursive {
		folder, _ := contentsOf(e.Path)
		held := e
		for _, held.Path = range j.Places.OwnFilesIn(folder) {
			j.changesGuard(held)
		}
	}
	if !tree {
		return
	}
	if path.Base(e.Path) == ".git" {
		j.flag("rm.unsaved", e)
	}
	if !word.Verifiable(e.Path) && !strings.Contains(e.Path, word.Input) || e.Globbed {
		j.lose(unknownTarget, e)
	}
	j.lose(insideProject, e)
}

// removesEverything finds a call that deletes all that the project, the home
// folder or the root holds, one name at a time, as `rm -rf *` does.
func (j *Judge) removesEverything(effects []effect.Effect) {
	for _, folder := range []string{j.Places.Project, j.Places.Home, "/"} {
		var last effect.Effect
		var names []string
		for _, e := range effects {
			if e.Kind == effect.Delete && e.Recursive && e.Exists && !e.Remote && j.Places.Host.Key(paths.Dir(e.Path)) == j.Places.Host.Key(folder) {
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
	for _, name := range j.Places.Disk.List(folder) {
		if name[0] == '.' || j.Places.Disk.Planned(paths.Child(folder, name)) {
			continue
		}
		if _, found := slices.BinarySearch(names, j.Places.Host.Key(name)); !found {
			return false
		}
		if !place.IsBuildFolder(name) {
			valuable++
		}
	}
	return valuable > 1 || valuable == 1 && globbed
}
