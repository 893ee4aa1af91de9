package loading

import (
	"path"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
	"safety-net/instructions/markdown"
)

const maxHops = 4

// textExtensions are those of the files that Claude Code imports. It also takes a name with none.
const textExtensions = "md txt text json yaml yml toml xml csv html htm css scss sass less " +
	"js ts tsx jsx mjs cjs mts cts " +
	"py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd " +
	"env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart " +
	"ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt " +
	"rst adoc asciidoc org tex latex lock log diff patch"

func extension(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(strings.TrimPrefix(path.Base(name), ".")), "."))
}

func (s *scanner) follow(f *File) {
	from := paths.Dir(s.real(f.Path))
	for _, imported := range f.Document.Imports {
		target := s.Host.Abs(from, imported.Path)
		fault := s.importFault(f, target)
		if fault == "" {
			like := File{Scope: f.Scope, Role: f.Role, When: AtLaunch, Covers: f.Covers, Importer: f}
			if f.Role == Nested { // but a rule's imports do not wait for its paths
				like.When = OnDemand
			}
			s.add(target, like)
		} else if !imported.Quoted && (s.exists(target) && !s.isFolder(target) || s.looksLikePath(from, imported)) {
			f.Problems = append(f.Problems, Problem{ImportProblem, imported.Line, "@" + imported.Path + " " + fault})
		}
	}
}

// importFault says why f cannot import target, or is empty.
func (s *scanner) importFault(f *File, target string) string {
	resolved, hops := s.real(target), 0
	known := s.seen[s.Host.Key(resolved)]
	for importer := f; importer != nil; importer, hops = importer.Importer, hops+1 {
		if importer == known {
			return "makes an import cycle"
		}
	}
	switch ext := extension(target); {
	case known != nil:
		return ""
	case !s.exists(target):
		return "is missing"
	case s.isFolder(target):
		return "is a folder, which cannot be imported"
	case ext != "" && !word.In(ext, textExtensions):
		return "is not of a type that Claude Code imports"
	case hops > maxHops:
		return "is more than 4 imports deep, so it does not load"
	case s.needsApproval(f.Scope, resolved):
		return "is outside the working folder, so it loads only once you approve external imports"
	}
	return ""
}

// looksLikePath tells a broken import from @alice, @types/node, @param and the alias @/lib.
func (s *scanner) looksLikePath(from string, imported markdown.Import) bool {
	name := imported.Path
	first, _, nested := strings.Cut(name, "/")
	switch ext := extension(name); {
	case strings.ContainsAny(name, "(*<{@"):
		return false
	case word.In(ext, "md mdx txt") || nested && word.In(first, ". .. ~"):
		return true
	case nested && first != "":
		return s.isFolder(paths.Child(from, first)) && (ext != "" || s.exists(paths.Join(from, name)))
	default:
		return !nested && word.In(ext, "json yaml yml toml")
	}
}
