package judge

import (
	"path"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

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
	if j.mayBeEmpty(e) {
		_, every := contentsOf(e.IfEmpty)
		reachesDown := e.Recursive || strings.Contains(e.IfEmpty, word.Some)
		if reachesDown && e.Kind == effect.Delete || every || strings.HasSuffix(e.IfEmpty, "/*") {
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
	if contents && where == place.Outside && j.placeOf(e) == place.Temporary &&
		(e.Remote || !j.Places.Within(folder, j.Places.Project)) {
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
		j.report(r, e)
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
	if where == place.Temporary && tree && j.mayClimbOut(e) {
		where = place.Outside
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
			j.flag(rule.RmOutsideProject, e)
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
		j.flag(rule.RmUnsaved, e)
	}
	if !word.Verifiable(e.Path) && !strings.Contains(e.Path, word.Input) || e.Globbed {
		j.lose(unknownTarget, e)
	}
	j.lose(insideProject, e)
}
