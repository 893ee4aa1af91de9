package lint

import (
	"slices"
	"strings"
	"unicode"

	"safety-net/core/support/word"
)

// actions are the verbs with which a step starts.
const actions = "add announce apply ask build bump call cd change check checkout choose clean click clone commit " +
	"compare configure confirm copy create declare define delete deploy download draft edit enable ensure execute " +
	"export fetch fill find fix format generate go identify implement import initialize inspect install launch " +
	"lint list load locate log look make merge modify monitor move navigate open pick prepare print publish pull " +
	"push read rebase rebuild regenerate register release remove rename repeat replace report reproduce restart " +
	"restore return review run save search select send set show sign start stop submit summarize switch tag test " +
	"translate update upload validate verify wait wire write"

// directives make a sentence a rule, and not a step or a description.
const directives = "always never must don't avoid prefer should only not"

// words splits text into lower-case words, without the punctuation around them.
func words(text string) []string {
	fields := strings.Fields(strings.ToLower(strings.ReplaceAll(text, "’", "'")))
	for i, field := range fields {
		fields[i] = strings.TrimFunc(field, isPunctuation)
	}
	return slices.DeleteFunc(fields, func(w string) bool { return w == "" || w == "-" })
}

// isPunctuation also counts symbols such as arrows and emoji.
func isPunctuation(r rune) bool {
	isSymbol := r > unicode.MaxLatin1 && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	return isSymbol || strings.ContainsRune("`\"'()[],.;:!?|—–“”", r)
}

func hasAny(list []string, wanted string) bool {
	return slices.ContainsFunc(list, func(w string) bool { return word.In(w, wanted) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func startsWithAction(text string) bool {
	list := words(text)
	if len(list) > 1 && word.In(list[0], "first then next finally now optionally") {
		list = list[1:]
	}
	return len(list) > 0 && word.In(list[0], actions)
}

// split cuts text after each of the marks that ends a word outside code.
func split(text, marks string) []string {
	var parts []string
	start, inCode := 0, false
	for i := range len(text) {
		if text[i] == '`' {
			inCode = !inCode
		}
		if !inCode && strings.IndexByte(marks, text[i]) >= 0 && (i+1 == len(text) || text[i+1] == ' ') {
			parts, start = append(parts, strings.TrimSpace(text[start:i+1])), i+1
		}
	}
	if rest := strings.TrimSpace(text[start:]); rest != "" {
		parts = append(parts, rest)
	}
	return parts
}

func sentences(text string) []string { return split(text, ".!?;") }

// outsideCode rewrites the parts of text that are not between backticks.
func outsideCode(text string, rewrite func(string) string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = rewrite(parts[i])
	}
	return strings.Join(parts, "`")
}

// isPath reports whether a word names a folder, or a file with an extension.
func isPath(name string) bool {
	name = strings.Trim(name, "`:,")
	if strings.ContainsAny(name, "()=$@") || strings.Contains(name, "://") || strings.Trim(name, "./") == "" {
		return false
	}
	dot := strings.LastIndexByte(name, '.')
	ext := name[dot+1:]
	return strings.Contains(name, "/") ||
		dot >= 0 && len(ext) >= 1 && len(ext) <= 5 && strings.Trim(ext, "abcdefghijklmnopqrstuvwxyz") == ""
}
