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

func (j *Judge) write(e effect.Effect) {
	where := j.placeOf(e)
	if where == place.Harmless || j.changesGuard(e) || j.deniedByPolicy(e) {
		return
	}
	// A new file in a temporary folder, or a fresh copy of an example, is no secret yet.
	isFresh := !e.Exists && (where == place.Temporary || e.Template)
	if r := j.secretOf(e); r != nil && !isFresh && !j.isSignature(e.Path) && !j.copiesToWorkTree(e) {
		j.report(r, e)
	}
	j.writesMask(e)
	if j.writeSettledByPolicy(e) {
		return
	}
	switch where {
	case place.Git:
		j.writeInGitFolder(e)
	case place.Device:
		if e.Via == effect.ViaDd {
			j.flag(rule.DdDeviceWrite, e)
		} else {
			j.flag(rule.RedirectBlockDevice, e)
		}
	case place.Inside:
		name, _ := j.Places.InProject(e.Path)
		j.writeInside(e, name)
	case place.Outside, place.RootOrHome:
		j.writeOutside(e)
	}
}

func (j *Judge) writeOutside(e effect.Effect) {
	if j.inWorkFolder(e) {
		if place.InAGitFolder(e.Path) {
			j.writeInGitFolder(e)
		}
		return
	}
	// Another repository is guarded no less than the project.
	if j.report(rule.Get(rule.WriteOutsideProject), e) == rule.Allow && j.findings[len(j.findings)-1].Lifted {
		name, _ := paths.Rel(j.otherWorkTree(e), e.Path)
		j.writeInside(e, name)
	}
}

// isSignature tells the ".asc" files that come with downloads from private keys.
func (j *Judge) isSignature(p string) bool { return path.Ext(p) == ".asc" && j.Secrets.Public(p) }

// writeInside judges a write to the file with this name below the top of a project.
func (j *Judge) writeInside(e effect.Effect, name string) {
	switch {
	case place.InAGitFolder("/" + name):
		j.writeInGitFolder(e)
	case place.NeedsReview(name):
		j.flag(rule.WriteReviewPath, e)
	case place.IsMigration(name) && e.Exists && !onlyAdds(e):
		j.flag(rule.WriteMigration, e)
	}
}

// writeInGitFolder lets a call add to a repository's own ignore list. Like adding to
// .gitignore, that loses nothing and runs nothing.
func (j *Judge) writeInGitFolder(e effect.Effect) {
	if !place.IsLocalIgnoreList(e.Path) || !onlyAdds(e) {
		j.flag(rule.GitMetadataProtection, e)
	}
}

// onlyAdds reports whether a write keeps every line of its file.
func onlyAdds(e effect.Effect) bool {
	return e.Kind == effect.Write || e.Change != nil && !e.Change.Whole && keepsAll(e.Change.Old, e.Change.New)
}

// keepsAll reports whether each line of before is still in after, in order.
func keepsAll(before, after string) bool {
	for line := range strings.Lines(before) {
		var kept bool
		if _, after, kept = strings.Cut(after, strings.TrimSpace(line)); !kept {
			return false
		}
	}
	return true
}

func (j *Judge) chmod(e effect.Effect) {
	if j.changesGuard(e) || j.deniedByPolicy(e) {
		return
	}
	// A search reaches through a tree as -R does, whatever program is given its results.
	if !e.Recursive && !strings.ContainsAny(e.Path, word.Some+word.Every) {
		return
	}
	for _, e.Path = range []string{e.Path, e.IfEmpty} {
		where := j.placeOf(e)
		if e.Path != "" && (where == place.Outside || where == place.RootOrHome) && !j.inWorkFolder(e) {
			j.flag(rule.PermissionsOutsideProject, e)
			return
		}
	}
}
