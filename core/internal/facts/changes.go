package facts

import (
	"slices"
	"strconv"
	"strings"
)

// Change is a file whose uncommitted state git has no copy of.
type Change struct {
	// Name is the path below the top of the work tree.
	Name     string
	Conflict bool
	// Staged is set when the index differs from HEAD, and Unstaged when the file differs from the index.
	Staged, Unstaged bool
	// Committed and Indexed are the ids of the file's contents in HEAD and in the
	// index. Each is "" where there is no such file.
	Committed, Indexed string
}

// Changes lists the changed files that git tracks, among the paths or else in the
// whole work tree. It reports false if git cannot tell.
func (f *Facts) Changes(dir string, among []string) ([]Change, bool) {
	status := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=no", "--"}
	entries, ok := f.gitList(dir, append(status, among...)...)
	var changes []Change
	for _, entry := range entries {
		if fields := strings.SplitN(entry, " ", 11); fields[0] == "u" && len(fields) == 11 {
			changes = append(changes, Change{Name: fields[10], Conflict: true, Staged: true, Unstaged: true})
		} else if fields := strings.SplitN(entry, " ", 9); fields[0] == "1" && len(fields) == 9 {
			changes = append(changes, Change{
				Name: fields[8], Staged: fields[1][0] != '.', Unstaged: fields[1][1] != '.',
				Committed: objectID(fields[6]), Indexed: objectID(fields[7]),
			})
		}
	}
	return changes, ok
}

// objectID turns the zeros by which git means "no file" into "".
func objectID(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// Overwritten lists what is lost when git puts back the paths from a revision, or
// from the index if that is "". It reports false unless git knows every path and
// watches every file among them.
func (f *Facts) Overwritten(dir, revision string, among []string) ([]Change, bool) {
	list := func(options ...string) ([]string, bool) {
		return f.gitList(dir, slices.Concat([]string{"ls-files", "-z", "--full-name"}, options, []string{"--"}, among)...)
	}
	var incoming []string
	known := false
	if revision != "" {
		incoming, known = list("--error-unmatch", "--with-tree="+revision)
	}
	if !known { // The revision may be one that the call is yet to fetch.
		incoming, known = list("--error-unmatch")
	}
	tagged, _ := list("-v")
	changes, ok := f.Changes(dir, among)
	if !known || !ok {
		return nil, false
	}
	tracked := map[string]bool{}
	for _, entry := range tagged {
		tag, name, _ := strings.Cut(entry, " ")
		if tag != "H" && tag != "M" { // Git has been told to overlook changes to this file.
			return nil, false
		}
		tracked[name] = true
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool { return revision == "" && !c.Unstaged })
	for _, name := range incoming {
		if !tracked[name] && f.Exists(f.Repository(dir).Top+"/"+name) {
			changes = append(changes, Change{Name: name, Unstaged: true})
		}
	}
	return changes, true
}

// Untracked lists the files and folders that git neither tracks nor ignores, among
// the paths or else below dir.
func (f *Facts) Untracked(dir string, among []string) ([]string, bool) {
	list := []string{"ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory", "--"}
	return f.gitList(dir, append(list, among...)...)
}

// StashedFile is one file of a stash, with the ids of its contents before and in it.
type StashedFile struct{ Name, Before, After string }

// Stashed lists what the stash at a position holds, among the paths or else in all.
func (f *Facts) Stashed(dir string, position int, among []string) ([]StashedFile, bool) {
	stash := "stash@{" + strconv.Itoa(position) + "}"
	compare := func(commits ...string) ([]string, bool) {
		options := []string{"diff-tree", "-z", "-r", "--root", "--no-commit-id", "--no-renames", "--no-abbrev"}
		return f.gitList(dir, slices.Concat(options, commits, []string{"--"}, among)...)
	}
	// A stash has the work tree, and as its second and third parents the index and any untracked files.
	inWorkTree, ok := compare(stash+"^1", stash)
	inIndex, _ := compare(stash+"^1", stash+"^2")
	untracked, _ := compare(stash + "^3")
	var files []StashedFile
	for pair := range slices.Chunk(slices.Concat(inWorkTree, inIndex, untracked), 2) {
		if fields := strings.Fields(pair[0]); len(fields) == 5 && len(pair) == 2 {
			files = append(files, StashedFile{pair[1], objectID(fields[2]), objectID(fields[3])})
		}
	}
	return files, ok
}

// Stashes counts the stashes.
func (f *Facts) Stashes(dir string) (int, bool) {
	stashes, ok := f.gitList(dir, "stash", "list", "-z", "--format=%H")
	return len(stashes), ok
}
