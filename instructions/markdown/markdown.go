// Package markdown reads an instruction file into the few things that matter
// about it: its front matter, a flat list of blocks, and its @imports.
package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Document is one parsed file. Lines are numbered from 1.
type Document struct {
	Lines   []string // each with its line end
	Front   Front
	Blocks  []Block // in order, without comments and other HTML
	Imports []Import
	Blank   bool  // there is nothing but front matter and comments
	Err     error // why Blocks and Imports are incomplete, if they are
}

// Kind is the type of a block.
type Kind uint8

// The kinds.
const (
	Paragraph Kind = iota
	Heading
	Item // the first paragraph of a list item
	Row  // of a table
	Code
)

// Block is a piece of text that stands by itself.
type Block struct {
	Kind Kind
	// First and Last are its lines. An item's take in all that is nested in it.
	First, Last int
	TextEnd     int // the last line of Text
	// Text has no markup but the backticks around code and the bars between cells.
	Text    string
	Level   int // of a heading
	Depth   int // how many lists and quotations it lies in
	Number  int // of an item in a numbered list; otherwise 0
	HasLink bool
}

// IsProse reports whether the block can state a rule.
func (b Block) IsProse() bool { return b.Kind != Code && b.Kind != Heading }

// The parser needs hundreds of times the memory of its input, so it gets only the start of a huge file.
const (
	maxParsedLines = 10_000
	maxParsedBytes = 1 << 20
)

// Parse reads Markdown. Any text is a document.
func Parse(source string) *Document {
	d := &Document{Lines: slices.Collect(strings.Lines(source))}
	d.Front = parseFront(d.Lines)
	r := reader{document: d}
	for i, line := range d.Lines[d.Front.Lines:] {
		if i == maxParsedLines || len(r.source)+len(line) > maxParsedBytes {
			d.Err = fmt.Errorf("too large to check from line %d on", d.Front.Lines+i+1)
			break
		}
		r.starts, r.source = append(r.starts, len(r.source)), append(r.source, line...)
	}
	if isTangled(d.Lines[d.Front.Lines:][:len(r.starts)]) {
		d.Err = errors.New("not checked: it has too much nested or unclosed markup")
		return d
	}
	d.Blank = d.Err == nil
	r.children(newParser().Parse(text.NewReader(r.source)), 0)
	return d
}

func newParser() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(),
			util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
	)
}

// isTangled recognises the shapes on which the parser's time or depth has no bound.
func isTangled(lines []string) bool {
	const maxIndent, maxColumns, maxWork = 400, 100, 20_000_000
	work, marks := 0, 0
	for _, line := range lines {
		rest := strings.TrimLeft(line, " \t>-+*0123456789.)")
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "- ") {
			marks = 0
		}
		for _, c := range []byte(line) {
			if c == '[' || c == '*' || c == '_' || c == '<' || c == '`' {
				marks++
				work += marks
			}
		}
		isWideTable := strings.Count(line, "|") > maxColumns && strings.Trim(rest, "|-: \t\r\n") == ""
		if len(line)-len(rest) > maxIndent || isWideTable || work > maxWork {
			return true
		}
	}
	return false
}

type reader struct {
	document *Document
	source   []byte
	starts   []int // the offset of each line of source
	last     int   // the last line that is known to hold something
}

func (r *reader) lineAt(offset int) int {
	index, _ := slices.BinarySearch(r.starts, offset+1)
	return r.document.Front.Lines + index
}

func (r *reader) children(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		r.block(node, depth)
	}
}

func (r *reader) block(node ast.Node, depth int) {
	if html, ok := node.(*ast.HTMLBlock); ok {
		r.html(html)
		return
	}
	r.document.Blank = false
	switch node := node.(type) {
	case *ast.Heading:
		r.prose(node, Block{Kind: Heading, Level: node.Level, Depth: depth})
	case *ast.Paragraph, *ast.TextBlock:
		r.prose(node, Block{Kind: Paragraph, Depth: depth})
	case *table.TableRow, *table.TableHeader:
		r.prose(node, Block{Kind: Row, Depth: depth})
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		r.code(node, depth)
	case *ast.List:
		r.list(node, depth+1)
	case *ast.Blockquote:
		r.children(node, depth+1)
	default:
		r.children(node, depth)
	}
}

func (r *reader) list(list *ast.List, depth int) {
	number := max(list.Start, 1)
	for item := list.FirstChild(); item != nil; item, number = item.NextSibling(), number+1 {
		index := len(r.document.Blocks)
		r.children(item, depth)
		if index < len(r.document.Blocks) && r.document.Blocks[index].Kind == Paragraph {
			first := &r.document.Blocks[index]
			first.Kind, first.Last = Item, r.last
			if list.IsOrdered() {
				first.Number = number
			}
		}
	}
}

func (r *reader) add(b Block) {
	r.last, b.TextEnd = b.Last, b.Last
	r.document.Blocks = append(r.document.Blocks, b)
}

func (r *reader) prose(node ast.Node, b Block) {
	holder := node
	if b.Kind == Row {
		holder = node.FirstChild()
	}
	if holder == nil || holder.Lines().Len() == 0 {
		return
	}
	lines := holder.Lines()
	b.First, b.Last = r.lineAt(lines.At(0).Start), r.lineAt(lines.At(lines.Len()-1).Start)
	var out strings.Builder
	r.inline(node, &b, &out)
	b.Text = strings.TrimSpace(out.String())
	r.add(b)
	r.importsOf(node)
}

func (r *reader) inline(parent ast.Node, b *Block, out *strings.Builder) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			out.WriteString(strings.ReplaceAll(string(node.Segment.Value(r.source)), "\n", " "))
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.CodeSpan:
			out.WriteByte('`')
			r.inline(node, b, out)
			out.WriteByte('`')
		case *ast.AutoLink:
			b.HasLink = true
			out.Write(node.Label(r.source))
		default:
			b.HasLink = b.HasLink || node.Kind() == ast.KindLink
			if node.Kind() == table.KindTableCell && node.PreviousSibling() != nil {
				out.WriteString(" | ")
			}
			r.inline(node, b, out)
		}
	}
}

func (r *reader) code(node ast.Node, depth int) {
	lines := node.Lines()
	if lines.Len() == 0 {
		return
	}
	b := Block{Kind: Code, Depth: depth, Text: string(lines.Value(r.source))}
	b.First, b.Last = r.lineAt(lines.At(0).Start), r.lineAt(lines.At(lines.Len()-1).Start)
	if node.Kind() == ast.KindFencedCodeBlock {
		b.First--
		// A fence may be left open.
		if all := r.document.Lines; b.Last < len(all) && hasFence(all[b.Last]) {
			b.Last++
		}
	}
	r.add(b)
}

func hasFence(line string) bool {
	return strings.Contains(line, "```") || strings.Contains(line, "~~~")
}

// html passes over a block of HTML, except for what follows a comment in it.
func (r *reader) html(node *ast.HTMLBlock) {
	end := node.Lines().At(node.Lines().Len() - 1)
	if node.HasClosure() {
		end = node.ClosureLine
	}
	r.last = r.lineAt(end.Start)
	_, rest, closed := strings.Cut(string(end.Value(r.source)), "-->")
	if node.HTMLBlockType != ast.HTMLBlockType2 || !closed {
		r.document.Blank = false
	} else if strings.TrimSpace(rest) != "" {
		r.document.Blank = false
		r.importsIn(end.Stop-len(rest), end.Stop, make(map[string]bool))
	}
}
