package program

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// workspace is a repository of several JavaScript packages.
type workspace struct {
	root string
	// patterns find the packages' folders. One that starts with "!" leaves folders out.
	patterns []string
}

// findWorkspace looks upwards for the file that lists the packages: pnpm's own, or
// else a package.json with "workspaces".
func findWorkspace(p trace.Process, byPnpm bool) workspace {
	for dir := range p.FoldersUpwards() {
		if text, ok := p.Peek(paths.Child(dir, "pnpm-workspace.yaml")); ok && byPnpm {
			var file struct{ Packages []string }
			if yaml.Unmarshal([]byte(text), &file) != nil || len(file.Packages) == 0 {
				file.Packages = []string{"**"} // Any package may be meant.
			}
			return workspace{dir, file.Packages}
		}
		m, _ := readManifest(p, paths.Child(dir, "package.json"), "scripts")
		listed := gjson.Get(m.text, "workspaces")
		if listed.IsObject() {
			listed = listed.Get("packages")
		}
		if listed.IsArray() && !byPnpm {
			w := workspace{root: dir}
			for _, pattern := range listed.Array() {
				w.patterns = append(w.patterns, word.Literal(pattern.Str))
			}
			return w
		}
	}
	// Without a list, pnpm takes every package below the working folder.
	return workspace{p.Resolve("."), []string{"**"}}
}

// packages reads the manifest of each package, the root's included.
func (w workspace) packages(p trace.Process) []manifest {
	folders := []string{w.root}
	var excluded []string
	for _, listed := range w.patterns {
		for _, pattern := range expandBraces(p, listed) {
			if negated, ok := strings.CutPrefix(pattern, "!"); ok {
				excluded = append(excluded, path.Join(w.root, negated))
			} else {
				folders = append(folders, findFolders(p, w.root, pattern)...)
			}
		}
	}
	slices.Sort(folders)
	var found []manifest
	for _, folder := range slices.Compact(folders) {
		isExcluded := slices.ContainsFunc(excluded, func(pattern string) bool { return fitsPath(p, pattern, folder) })
		if isExcluded && folder != w.root {
			continue
		}
		if m, ok := readManifest(p, paths.Child(folder, "package.json"), "scripts"); ok {
			found = append(found, m)
		}
	}
	return found
}

// findFolders lists the folders below root that a pattern finds. Unlike a shell, a
// package manager never looks among installed packages.
func findFolders(p trace.Process, root, pattern string) []string {
	// A search for "**" goes level by level and ends here, so that a huge tree cannot stop the call.
	const maxFolders = 2000
	subfolders := func(folder, pattern string) (found []string) {
		for _, name := range p.Subfolders(folder) {
			isHidden := name[0] == '.' && pattern[0] != '.'
			if !isHidden && !word.In(name, "node_modules bower_components") && p.Matches(pattern, name) {
				found = append(found, paths.Child(folder, name))
			}
		}
		return found
	}
	found := []string{root}
	for part := range strings.SplitSeq(path.Clean(pattern), "/") {
		var next []string
		switch {
		case part == "**":
			next = found
			for i := 0; i < len(next) && len(next) < maxFolders; i++ {
				next = append(next, subfolders(next[i], "*")...)
			}
			if len(next) >= maxFolders {
				p.Perform(effect.RunUnknownCode)
			}
		case trace.IsPattern(part):
			for _, folder := range found {
				next = append(next, subfolders(folder, part)...)
			}
		default:
			for _, folder := range found {
				next = append(next, path.Join(folder, part))
			}
		}
		found = next
	}
	return found
}

// fitsPath reports whether a path matches a pattern in which "**" is any number of folders.
func fitsPath(p trace.Process, pattern, name string) bool {
	parts := strings.Split(name, "/")
	// fits[i] says whether the pattern so far matches the first i parts.
	fits := make([]bool, len(parts)+1)
	fits[0] = true
	for piece := range strings.SplitSeq(pattern, "/") {
		next := make([]bool, len(fits))
		next[0] = fits[0] && piece == "**"
		for i, part := range parts {
			if piece == "**" {
				next[i+1] = next[i] || fits[i+1]
			} else {
				next[i+1] = fits[i] && (piece == part || p.Matches(piece, part))
			}
		}
		fits = next
	}
	return fits[len(parts)]
}

// packageSelection says which of a workspace's packages a command acts on.
type packageSelection struct {
	filters []string
	all     bool // every package but the root
	root    bool
	byPnpm  bool
}

func (s packageSelection) isGiven() bool { return len(s.filters) > 0 || s.all || s.root }

// manifests lists the selected packages, or the nearest one if nothing is selected.
// Where there is none it lists an empty manifest, since the action may need no package.
func (s packageSelection) manifests(p trace.Process) []manifest {
	if !s.isGiven() {
		nearest, _ := nearestManifest(p, "package.json", "scripts")
		return []manifest{nearest}
	}
	w := findWorkspace(p, s.byPnpm)
	all := newPackageSet(p, w.packages(p))
	included, excluded := map[int]bool{}, map[int]bool{}
	onlyExcludes := len(s.filters) > 0
	for _, filter := range s.filters {
		selector, negated := strings.CutPrefix(filter, "!")
		marked := excluded
		if !negated {
			marked, onlyExcludes = included, false
		}
		for _, i := range all.selectedBy(selector) {
			marked[i] = true
		}
	}
	takesAll := onlyExcludes || s.all && len(s.filters) == 0
	var selected []manifest
	for i, m := range all.manifests {
		isRoot := paths.Dir(m.path) == w.root
		isMember := !isRoot || len(all.manifests) == 1
		if !excluded[i] && (included[i] || takesAll && isMember || s.root && isRoot) {
			selected = append(selected, m)
		}
	}
	if len(selected) == 0 {
		return []manifest{{}}
	}
	return selected
}

// packageSet is a workspace's packages, which its methods refer to by index.
type packageSet struct {
	p         trace.Process
	manifests []manifest
	names     []string
}

func newPackageSet(p trace.Process, manifests []manifest) packageSet {
	set := packageSet{p: p, manifests: manifests}
	for _, m := range manifests {
		set.names = append(set.names, gjson.Get(m.text, "name").Str)
	}
	return set
}

// selectedBy reads one of pnpm's selectors, of which other managers' are the plainest kind:
//
//	api  @scope/*  ./services/*  {services/**}   by name or by folder
//	[origin/main]                                those changed since, which may be any
//	api...  ...api                               with its dependencies, or its dependents
//	api^...  ...^api                             the same, without itself
func (s packageSet) selectedBy(selector string) []int {
	selector, withDependencies := strings.CutSuffix(selector, "...")
	selector, withDependents := strings.CutPrefix(selector, "...")
	withItself := strings.Trim(selector, "^") == selector
	selector, _, _ = strings.Cut(strings.Trim(selector, "^"), "[")
	name, folder, _ := strings.Cut(strings.TrimSuffix(selector, "}"), "{")

	matched := s.named(name)
	if folder != "" {
		inFolder := s.at(folder)
		matched = slices.DeleteFunc(matched, func(i int) bool { return !slices.Contains(inFolder, i) })
	}
	var selected []int
	if withItself {
		selected = append(selected, matched...)
	}
	if withDependencies {
		selected = append(selected, s.reachable(matched, false)...)
	}
	if withDependents {
		selected = append(selected, s.reachable(matched, true)...)
	}
	return selected
}

// where lists the packages that pass a test.
func (s packageSet) where(passes func(i int) bool) []int {
	s.p.Spend(len(s.manifests) / 8)
	var found []int
	for i := range s.manifests {
		if passes(i) {
			found = append(found, i)
		}
	}
	return found
}

// named finds packages by name, or else by name without the scope, or else by folder.
func (s packageSet) named(pattern string) []int {
	if pattern == "" {
		return s.where(func(int) bool { return true })
	}
	found := s.where(func(i int) bool { return s.p.Matches(pattern, s.names[i]) })
	if len(found) == 0 {
		found = s.where(func(i int) bool { return s.names[i] != "" && s.p.Matches(pattern, path.Base(s.names[i])) })
	}
	if len(found) == 0 {
		found = s.at(pattern)
	}
	return found
}

// at finds the packages whose folder fits a pattern, or else those below such a folder.
func (s packageSet) at(pattern string) []int {
	pattern = paths.Clean(paths.Abs(s.p.Resolve("."), pattern))
	found := s.where(func(i int) bool { return fitsPath(s.p, pattern, paths.Dir(s.manifests[i].path)) })
	if len(found) == 0 {
		found = s.where(func(i int) bool { return fitsPath(s.p, pattern+"/**", s.manifests[i].path) })
	}
	return found
}

// reachable lists what the given packages depend on, directly or not. With backwards
// it lists the packages that depend on them.
func (s packageSet) reachable(start []int, backwards bool) []int {
	index := map[string]int{}
	for i, name := range s.names {
		index[name] = i
	}
	s.p.Spend(len(s.manifests))
	edges := make([][]int, len(s.manifests))
	for i, m := range s.manifests {
		for _, kind := range []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"} {
			for name := range gjson.Get(m.text, kind).Map() {
				dependency, isLocal := index[name]
				switch {
				case isLocal && backwards:
					edges[dependency] = append(edges[dependency], i)
				case isLocal:
					edges[i] = append(edges[i], dependency)
				}
			}
		}
	}
	seen := make([]bool, len(edges))
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		for _, next := range edges[queue[0]] {
			if !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return s.where(func(i int) bool { return seen[i] })
}
