package rulebook

import "strings"

// Source says where a rulebook comes from: a bare name for a local one, or
// owner/repo#ref/name.
type Source struct{ Owner, Repo, Ref, Name string }

// Remote reports whether the source is on GitHub.
func (s Source) Remote() bool { return s.Owner != "" }

// Repository is owner/repo.
func (s Source) Repository() string { return s.Owner + "/" + s.Repo }

func (s Source) String() string {
	if !s.Remote() {
		return s.Name
	}
	return s.Repository() + "#" + s.Ref + "/" + s.Name
}

// ParseSource reads an entry of rule.json.
func ParseSource(text string) (Source, bool) {
	repository, rest, remote := strings.Cut(text, "#")
	if !remote {
		return Source{Name: text}, IsName(text)
	}
	s, ok := ParseRepository(repository)
	slash := strings.LastIndexByte(rest, '/')
	s.Ref, s.Name = rest[:max(slash, 0)], rest[slash+1:]
	return s, ok && IsRef(s.Ref) && IsName(s.Name)
}

// ParseRepository reads owner/repo.
func ParseRepository(text string) (Source, bool) {
	owner, repo, _ := strings.Cut(text, "/")
	return Source{Owner: owner, Repo: repo}, isSegment(owner) && isSegment(repo)
}

// IsRef reports whether text can name a branch, tag or commit.
func IsRef(text string) bool {
	for segment := range strings.SplitSeq(text, "/") {
		if !isSegment(segment) {
			return false
		}
	}
	return true
}

func isSegment(text string) bool {
	return strings.Trim(text, ".") != "" && IsCommand("a"+strings.ReplaceAll(text, ".", ""))
}
