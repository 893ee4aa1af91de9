package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"safety-net/core/host/paths"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// piece is a stretch of an expanded word.
//
// A word becomes arguments in the order that bash uses. Braces make several words of
// one. Each is expanded into pieces, which remember how they were quoted. Then
// [expander.split] cuts the unquoted ones into fields, and matches their patterns.
type piece struct {
	text string
	kind pieceKind
}

// fewPieces is as many as most words have. A list of that size lies on the stack.
const fewPieces = 8

type pieceKind uint8

const (
	quoted   pieceKind = iota
	bare               // written without quotes: may be a pattern
	expanded           // the unquoted result of an expansion: also split
	whole              // the unquoted result of an expansion in zsh: as if quoted, unless it is empty
	boundary           // between the elements of "$@"
)

func (p piece) isLiteral() bool { return p.kind == quoted || p.kind == whole }

// tildes says where in a word "~" means the home folder.
type tildes uint8

const (
	atStart        tildes = iota
	afterName             // also in an argument such as of=~/x
	afterEachColon        // in the value of an assignment
)

// fields expands words into arguments.
func (x *expander) fields(words ...*syntax.Word) []string { return x.fieldsWith(afterName, words) }

func (x *expander) fieldsWith(where tildes, words []*syntax.Word) []string {
	fields := make([]string, 0, len(words))
	for _, w := range words {
		if text := w.Lit(); len(w.Parts) == 1 && text != "" && !strings.ContainsAny(text, `\*?[{~(^`) {
			x.Spend(1)
			fields = append(fields, text)
			continue
		}
		if pattern, qualifiers, found := cutQualifiers(w); found {
			fields = append(fields, x.qualifiedFields(pattern, qualifiers, where)...)
			continue
		}
		alternatives, hasBraces := x.braces(w)
		if !hasBraces {
			fields = x.split(x.pieces(w, where), fields)
		}
		for _, alternative := range alternatives {
			fields = x.split(x.pieces(alternative, atStart), fields)
		}
	}
	return fields
}

// braces lists the words that one such as a{1,2} stands for.
func (x *expander) braces(w *syntax.Word) (words []*syntax.Word, found bool) {
	const longSequence = 1000
	if !slices.ContainsFunc(w.Parts, opensBrace) {
		return nil, false
	}
	copied := &syntax.Word{Parts: w.Parts}
	if !syntax.SplitBraces(copied) {
		return nil, false
	}
	// One unknown number says as much as a million known ones.
	for i, part := range copied.Parts {
		if braces, ok := part.(*syntax.BraceExp); ok && braces.Sequence {
			from, _ := strconv.Atoi(braces.Elems[0].Lit())
			to, _ := strconv.Atoi(braces.Elems[1].Lit())
			if max(from-to, to-from) > longSequence {
				copied.Parts[i] = &syntax.Lit{Value: word.Name}
			}
		}
	}
	for alternative, err := range expand.BracesSeq(nil, copied) {
		if err != nil {
			panic(trace.ErrTooLong)
		}
		x.Spend(len(alternative.Parts))
		words = append(words, alternative)
	}
	return words, true
}

func opensBrace(part syntax.WordPart) bool {
	literal, ok := part.(*syntax.Lit)
	return ok && strings.Contains(literal.Value, "{")
}

// text expands a word where the shell neither splits nor matches it.
func (x *expander) text(w *syntax.Word) string { return x.joined(x.pieces(w, atStart), false) }

func (x *expander) assignedText(w *syntax.Word) string {
	return x.joined(x.pieces(w, afterEachColon), false)
}

// pattern expands a word into a pattern in which quoted text is literal.
func (x *expander) pattern(w *syntax.Word) string { return x.joined(x.pieces(w, atStart), true) }

func (x *expander) joined(pieces []piece, asPattern bool) string {
	texts := make([]string, 0, fewPieces)
	for _, p := range pieces {
		x.Spend(len(p.text) / trace.BytesPerWork)
		switch {
		case p.kind == boundary:
			p.text = " "
		case p.isLiteral() && asPattern:
			p.text = pattern.QuoteMeta(p.text, pattern.ExtendedOperators)
		}
		texts = append(texts, p.text)
	}
	return strings.Join(texts, "")
}

// pieces expands a word. The result is valid until the next word is expanded.
func (x *expander) pieces(w *syntax.Word, where tildes) []piece {
	if w == nil {
		return nil
	}
	defer x.Descend().End()
	x.Grant(trace.WorkPerCommand - 1)
	parts := mergeLiterals(w.Parts)
	if x.zsh {
		parts = withShortModifiers(parts)
	}
	pieces := x.spare[:0]
	x.spare = nil // A word within this one must not write over it.
	for i, part := range parts {
		if literal, ok := part.(*syntax.Lit); ok {
			pieces = x.literal(pieces, literal.Value, i == 0, i == len(parts)-1, where)
		} else {
			pieces = x.part(pieces, part, false)
		}
	}
	x.spare = pieces
	return pieces
}

// mergeLiterals undoes the cuts that brace expansion leaves, for the sake of "~".
func mergeLiterals(parts []syntax.WordPart) []syntax.WordPart {
	count := 0
	for count < len(parts) && isLiteralPart(parts[count]) {
		count++
	}
	if count < 2 {
		return parts
	}
	merged := &syntax.Lit{Value: (&syntax.Word{Parts: parts[:count]}).Lit()}
	return append([]syntax.WordPart{merged}, parts[count:]...)
}

func isLiteralPart(part syntax.WordPart) bool {
	_, ok := part.(*syntax.Lit)
	return ok
}

// literal adds unquoted source text, with its backslashes and tildes resolved.
func (x *expander) literal(pieces []piece, text string, first, last bool, where tildes) []piece {
	tildeAt, assigned := -1, where == afterEachColon
	if first {
		tildeAt = 0
		if name, _, ok := strings.Cut(text, "="); ok && where == afterName && syntax.ValidName(name) {
			tildeAt, assigned = len(name)+1, true
		}
	}
	from := 0
	for i := 0; i < len(text); i++ {
		var replacement string
		length := 0
		switch {
		case text[i] == '\\' && i+1 < len(text):
			replacement, length = text[i+1:i+2], 2
		case text[i] == '~' && (i == tildeAt || assigned && i > 0 && text[i-1] == ':'):
			replacement, length = x.tilde(text[i:], last, assigned)
		}
		if length > 0 {
			pieces = append(pieces, piece{text[from:i], bare}, piece{replacement, quoted})
			from = i + length
			i = from - 1
		}
	}
	return append(pieces, piece{text[from:], bare})
}

// tilde expands the "~user" that starts text, and says how long it was.
func (x *expander) tilde(text string, last, assigned bool) (string, int) {
	ends := "/"
	if assigned {
		ends = "/:"
	}
	length := strings.IndexAny(text, ends)
	if length < 0 && !last {
		return "", 0
	} else if length < 0 {
		length = len(text)
	}
	switch user := text[1:length]; {
	case user == "":
		if home := x.variable("HOME"); home.Presence == trace.Set {
			return home.Text(), length
		}
		return x.ownHome(), length
	case user == "+":
		return x.variable("PWD").Text(), length
	case user == "-":
		return x.variable("OLDPWD").Text(), length
	case user == "root":
		return "/root", length
	case syntax.ValidName(strings.NewReplacer("-", "", ".", "").Replace(user)) && user[0] != '.':
		return x.homeOf(user), length
	}
	return "", 0
}

// homeOf guesses an account's home. Ours is a guide only where homes usually
// lie, since it may be in a temporary folder.
func (x *expander) homeOf(user string) string {
	own := x.ownHome()
	if homes := paths.Dir(own); path.Base(own) == user || word.In(path.Base(homes), "home Users") {
		return paths.Child(homes, user)
	}
	return "/home/" + user
}

// ownHome is the account's home folder, which "~" means even without $HOME.
func (x *expander) ownHome() string {
	if x.Remote() || x.Host().Home == "" {
		return trace.RemoteHome
	}
	return x.Host().Home
}

// part adds the pieces of one part of a word.
func (x *expander) part(pieces []piece, part syntax.WordPart, inQuotes bool) []piece {
	kind := expanded
	if inQuotes {
		kind = quoted
	}
	switch part := part.(type) {
	case *syntax.Lit:
		return append(pieces, piece{word.Unescape(part.Value, "$`\\\""), quoted})
	case *syntax.SglQuoted:
		text := part.Value
		if part.Dollar {
			text, _ = expand.Literal(nil, &syntax.Word{Parts: []syntax.WordPart{part}}) // Quoted text cannot fail.
			if word.Known(part.Value) {
				text = word.Literal(text) // An escape must not be able to spell a hole.
			}
		}
		return append(pieces, piece{text, quoted})
	case *syntax.DblQuoted:
		if len(part.Parts) == 0 {
			return append(pieces, piece{"", quoted})
		}
		parts := part.Parts
		if x.zsh {
			parts = withShortModifiers(parts)
		}
		for _, inner := range parts {
			pieces = x.part(pieces, inner, true)
		}
		return pieces
	case *syntax.ParamExp:
		return x.parameter(pieces, part, kind)
	case *syntax.CmdSubst:
		return append(pieces, piece{x.substitution(part), kind})
	case *syntax.ProcSubst:
		return append(pieces, piece{x.processSubstitution(part), quoted})
	case *syntax.ExtGlob:
		// In zsh this is "*" with qualifiers.
		if part.Op == syntax.GlobZeroOrMore && strings.Trim(part.Pattern.Value, "DN./") == "" {
			return append(pieces, piece{"*", bare})
		}
		return append(pieces, piece{part.Op.String() + part.Pattern.Value + ")", bare})
	}
	x.scan(part)
	return append(pieces, piece{word.Name, kind})
}

// substitution is one of the texts that $( ) may yield.
func (x *expander) substitution(s *syntax.CmdSubst) string {
	end := x.substitutedOnce(s.Stmts)
	x.mayFail = x.mayFail || end.failed != nil
	outputs := end.any().outputs()
	text := x.FillIn(outputs[x.ways.Choose(len(outputs))])
	if text == "" && end.failed != nil {
		return word.Output // A model's silence does not prove the program's.
	}
	return strings.TrimRight(strings.ReplaceAll(text, "\x00", ""), "\n")
}
