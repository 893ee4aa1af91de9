package markdown

import (
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

// Import is an @word that Claude Code would try as a path.
type Import struct {
	Path string
	Line int
	// Quoted is set for one in a code span or a comment, where Claude Code finds
	// it only by accident: it also searches a list item's text before parsing it.
	Quoted bool
}

func (r *reader) importsOf(node ast.Node) {
	seen := map[string]bool{}
	r.importsBelow(node, seen)
	if node.Parent().Kind() == ast.KindListItem && node.Kind() != ast.KindHeading {
		lines, known := node.Lines(), len(r.document.Imports)
		r.importsIn(lines.At(0).Start, lines.At(lines.Len()-1).Stop, seen)
		for i := known; i < len(r.document.Imports); i++ {
			r.document.Imports[i].Quoted = true
		}
	}
}

func (r *reader) importsBelow(parent ast.Node, seen map[string]bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		first, isText := node.(*ast.Text)
		if !isText {
			if node.Kind() != ast.KindCodeSpan && node.Kind() != ast.KindImage {
				r.importsBelow(node, seen)
			}
			continue
		}
		last := endOfText(first)
		r.importsIn(first.Segment.Start, last.Segment.Stop, seen)
		node = last
	}
}

// endOfText finds the last piece of a run of text, which the parser splits at
// characters that turn out not to be markup.
func endOfText(piece *ast.Text) *ast.Text {
	for {
		next, isText := piece.NextSibling().(*ast.Text)
		if !isText || next.Segment.Start != piece.Segment.Stop {
			return piece
		}
		piece = next
	}
}

func (r *reader) importsIn(start, stop int, seen map[string]bool) {
	for at := start; at < stop; at++ {
		if r.source[at] != '@' || at > start && !isSpace(r.source[at-1]) {
			continue
		}
		end := at + 1
		for end < stop && !isSpace(r.source[end]) {
			if r.source[end] == '\\' {
				if end+1 == stop || r.source[end+1] != ' ' {
					break
				}
				end++
			}
			end++
		}
		if path := importPath(string(r.source[at+1 : end])); path != "" && !seen[path] {
			seen[path] = true
			r.document.Imports = append(r.document.Imports, Import{Path: path, Line: r.lineAt(at)})
		}
		at = end
	}
}

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func importPath(word string) string {
	path, _, _ := strings.Cut(word, "#")
	path = strings.TrimRight(strings.ReplaceAll(path, `\ `, " "), ".,;:!?)]}")
	if path == "" || path == "/" {
		return ""
	}
	first := rune(path[0])
	if first < unicode.MaxASCII && (unicode.IsLetter(first) || unicode.IsDigit(first)) ||
		strings.ContainsRune("._-/", first) || strings.HasPrefix(path, "~/") {
		return path
	}
	return ""
}
