package loading

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/support/word"
	"safety-net/instructions/markdown"
)

// maxFile is the size above which Claude Code skips a file.
const maxFile = 4 << 20

// folder adds the CLAUDE.md files and the rules that one folder holds.
func (s *scanner) folder(dir string, like File) {
	if !s.duplicatesWorktree(dir) {
		s.add(dir+"/CLAUDE.md", like)
		s.add(dir+"/.claude/CLAUDE.md", like)
		s.rules(dir+"/.claude/rules", like)
	}
	like.Scope = Local
	s.add(dir+"/CLAUDE.local.md", like)
}

// duplicatesWorktree reports whether dir belongs to the checkout around the
// session's work tree, whose committed files would otherwise load twice.
func (s *scanner) duplicatesWorktree(dir string) bool {
	main, top := s.mainCheckout(), s.repository.Top
	return s.repository.Linked() && s.within(main, top) && s.within(main, dir) && !s.within(top, dir)
}

func (s *scanner) rules(dir string, like File) {
	resolved := s.real(dir)
	if s.seenFolders[resolved] {
		return
	}
	s.seenFolders[resolved] = true
	if like.Role != Nested {
		like.Role = Rule
	}
	for _, entry := range s.list(dir) {
		name := paths.Child(dir, entry.Name())
		target, isFolder := s.real(name), s.isFolder(name)
		switch {
		case !isFolder && !strings.HasSuffix(name, ".md"):
		case target != name && s.exists(target) && s.needsApproval(like.Scope, target):
			s.refuse(name, like, "links outside the working folder, so it loads only once you approve external imports")
		case isFolder:
			s.rules(name, like)
		case s.exists(target):
			s.add(target, like)
		default:
			s.add(name, like)
		}
	}
}

func (s *scanner) needsApproval(scope Scope, resolved string) bool {
	return scope != User && !s.outsideOK && !s.within(s.Dir, resolved)
}

func (s *scanner) refuse(name string, f File, why string) {
	f.Path, f.When, f.Problems = name, Never, []Problem{{LoadProblem, 1, why}}
	s.Files = append(s.Files, &f)
}

func (s *scanner) skip(name string, f File, why string) {
	f.Path, f.When, f.Skipped = name, Never, why
	s.Files = append(s.Files, &f)
}

// add notes the file at name, if there is one that is not yet known, and follows its imports.
func (s *scanner) add(name string, f File) {
	if !s.exists(name) {
		return
	}
	key := s.Host.Key(s.real(name))
	if s.seen[key] != nil {
		return
	}
	s.seen[key] = &f
	if s.excluded(f.Scope, name) {
		s.skip(name, f, "matches claudeMdExcludes")
		return
	}
	document, err := s.read(name)
	switch {
	case errors.Is(err, errSecret):
		f.Path, f.Problems = name, []Problem{{LoadProblem, 1, err.Error()}}
		s.Files = append(s.Files, &f)
	case err != nil:
		s.refuse(name, f, err.Error())
	case document.Blank:
		s.skip(name, f, "empty")
	default:
		f.Path, f.Document = name, document
		s.accept(&f)
	}
}

func (s *scanner) accept(f *File) {
	s.Files = append(s.Files, f)
	if f.Document.Err != nil {
		f.Problems = append(f.Problems, Problem{LoadProblem, 1, f.Document.Err.Error()})
	}
	if _, rest, _ := cutConfigFolder(f.Path); f.Role == Rule || strings.HasPrefix(rest, "rules/") && f.Importer == nil {
		limit(f)
	}
	s.follow(f)
}

// limit applies a rule's `paths`.
func limit(f *File) {
	front := f.Document.Front
	globs := front.List("paths")
	switch {
	case front.Err != nil:
		message := fmt.Sprintf("invalid front matter (%v), so no paths limit this rule; quote each glob", front.Err)
		f.Problems = append(f.Problems, Problem{FrontProblem, 1, message})
	case len(globs) == 0 && len(front.List("globs")) > 0:
		const message = "Claude Code ignores globs:, so this rule always loads; write paths:"
		f.Problems = append(f.Problems, Problem{FrontProblem, 1, message})
	case slices.ContainsFunc(globs, func(glob string) bool { return glob != "**" }):
		f.Globs, f.When = globs, OnDemand
	}
}

func cutConfigFolder(name string) (owner, rest string, ok bool) {
	at := strings.LastIndex(name, "/.claude/")
	if at < 0 {
		return "", "", false
	}
	return name[:at], name[at+len("/.claude/"):], true
}

func (s *scanner) excluded(scope Scope, name string) bool {
	return scope != Managed && slices.ContainsFunc(s.excludes, func(glob string) bool {
		glob = s.Host.Path(glob)
		return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob, s.real(name))
	})
}

var errSecret = errors.New("is a secret, but Claude Code shows an instruction file to the model")

// read parses a file. Its errors are for people. It leaves a secret unread,
// since findings quote lines and the linter makes copies.
func (s *scanner) read(name string) (*markdown.Document, error) {
	if s.isSecret(s.real(name)) {
		return nil, errSecret
	}
	text, err := s.Host.ReadText(name, maxFile)
	if err != nil {
		return nil, describe(err)
	}
	return markdown.Parse(text), nil
}

// isSecret reports whether the guard would keep the file from an agent. What
// is written for the model is none, even in a folder called secrets.
func (s *scanner) isSecret(resolved string) bool {
	hasKnownName := word.In(path.Base(resolved), "CLAUDE.md CLAUDE.local.md AGENTS.md SKILL.md")
	isClaudeMarkdown := strings.Contains(resolved, "/.claude/") && path.Ext(resolved) == ".md"
	if hasKnownName || isClaudeMarkdown {
		return false
	}
	return s.view.Kind(resolved) == disk.File && s.unreadable(resolved)
}

func describe(err error) error {
	var failure *fs.PathError
	switch {
	case errors.Is(err, host.ErrTooLarge):
		return errors.New("over 4 MiB, so Claude Code skips it")
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("cannot be read: it links to a file that is missing")
	case errors.As(err, &failure):
		err = failure.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}
