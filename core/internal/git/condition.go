package git

import (
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/glob"
)

// conditionIn reads a section's header, such as `includeIf "gitdir:~/work/"`.
func conditionIn(header string) string {
	_, quoted, _ := strings.Cut(header, " ")
	condition, _ := cutValue(strings.TrimSpace(quoted))
	return condition
}

// holds weighs the condition of an includeIf that stands in a file. As in git, one
// of an unknown kind is false.
func (r *configReader) holds(condition, file string) bool {
	if r.gitFolder == "" {
		return false
	}
	switch kind, pattern, _ := strings.Cut(condition, ":"); kind {
	case "gitdir":
		return matches(r.folderPattern(pattern, file), r.gitFolder)
	case "gitdir/i":
		return matches(strings.ToLower(r.folderPattern(pattern, file)), strings.ToLower(r.gitFolder))
	case "onbranch":
		branch, attached := strings.CutPrefix(r.head(), "refs/heads/")
		return attached && matches(pattern, branch)
	case "hasconfig":
		pattern, isAboutRemotes := strings.CutPrefix(pattern, "remote.*.url:")
		return isAboutRemotes && !r.findsRemotes && r.hasRemote(pattern)
	}
	return false
}

// matches takes a pattern that ends in a slash for all that lies below it.
func matches(pattern, text string) bool {
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	return glob.Path(pattern).Match(text)
}

// folderPattern anchors a pattern. The links in its plain start are resolved, as
// those of the git folder are.
func (r *configReader) folderPattern(pattern, file string) string {
	pattern = r.host.ExpandHome(pattern)
	if strings.HasPrefix(pattern, "./") {
		pattern = paths.Dir(file) + pattern[1:]
	}
	if !paths.IsAbs(pattern) {
		return "**/" + pattern
	}
	plain := pattern[:strings.IndexAny(pattern+"*", glob.Wildcards)]
	end := strings.LastIndexByte(plain, '/')
	if end <= 0 {
		return pattern
	}
	return strings.TrimSuffix(disk.New(r.host).Real(pattern[:end], true), "/") + pattern[end:]
}

// head is the ref that is checked out.
func (r *configReader) head() string {
	text, _ := r.host.ReadText(r.gitFolder+"/HEAD", 1<<12) // unreadable is like detached
	ref := strings.TrimPrefix(strings.TrimSpace(text), "ref: ")
	if ref == "refs/heads/.invalid" {
		return ReftableHead(r.host, r.gitFolder)
	}
	return ref
}

// hasRemote reads the settings afresh, since a remote counts even if a later file names it.
func (r *configReader) hasRemote(pattern string) bool {
	all := configReader{
		host: r.host, gitFolder: r.gitFolder, commonFolder: r.commonFolder, config: Config{}, findsRemotes: true,
	}
	all.readAll()
	for name, address := range all.config {
		isAddress := strings.HasPrefix(name, "remote ") && strings.HasSuffix(name, ".url")
		if isAddress && glob.Path(pattern).Match(address) {
			return true
		}
	}
	return false
}
