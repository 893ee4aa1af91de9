package program

import (
	"path"
	"regexp"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// searchOptions mean the same in every search tool. The model asks for any other by
// its long name, since the tools give the same letters to different things.
const searchOptions = "-m|--max-count= -A|--after-context= -B|--before-context= -C|--context= " +
	"-l|--files-with-matches -c|--count -v|--invert-match -i|--ignore-case -o|--only-matching "

// grepOptions are those of grep that git grep has too.
const grepOptions = searchOptions + "-e|--regexp= -f|--file= -q|--quiet|--silent --color|--colour? "

const (
	greps = "grep egrep fgrep ggrep zgrep ugrep"
	// treeGreps descend into folders without being asked to.
	treeGreps = "rg ag ack"
	searchers = greps + " " + treeGreps
)

var searchTools = []model{
	{greps, grepOptions + "-d|--directories= -D|--devices= --include= --exclude= --exclude-dir= --exclude-from= " +
		"--label= -L|--files-without-match -r|-R|--recursive|--dereference-recursive", 0, grep},
	{"rg", searchOptions + "-e|--regexp= -f|--file= -q|--quiet -g|--glob|--iglob= -t|--type= -T|--type-not= " +
		"-j|--threads= -M|--max-columns= -r|--replace= -E|--encoding= -d|--max-depth= --max-filesize= --type-add= " +
		"--sort= --sortr= --pre= --pre-glob= --ignore-file= --engine= --color= --colors=", 0, grep},
	{"ag", searchOptions + "-g= -G|--file-search-regex= --ignore= --ignore-dir= --depth= -p|--path-to-ignore= " +
		"-W|--width= --pager=", 0, grep},
	{"ack", searchOptions + "--match= -g= -t|--type= -T= --ignore-dir= --ignore-file= --output= --pager=", 0, grep},
	{"find gfind bfs", "", leading, findFiles},
	{"fd fdfind", "", leading, fd},
}

func grep(c command) {
	c.NoOtherEffects()
	c.runHelpers("--pre --pager")
	patterns, files := c.Values("--regexp --match"), c.Operands
	if len(patterns) == 0 && !c.Has("--file --files") && len(files) > 0 {
		patterns, files = files[:1], files[1:]
	}
	for _, name := range c.Values("--file") {
		c.Read(name)
	}
	recursive := word.In(c.Name, treeGreps) && (len(files) > 0 || !c.HasInput()) || c.Has("-R")
	if recursive && len(files) == 0 {
		files = []string{"."}
	}
	if c.Has("--quiet -l -c --files --files-without-match") {
		c.Use(files...)
		c.Print(word.Output + "\n")
		return
	}
	text := c.Input()
	if len(files) > 0 {
		text = searchFiles(c, files, recursive)
	}
	if strings.Contains(text, word.Credential) && len(patterns) > 0 {
		text = matchingLines(text, patterns, c.Has("-i"), c.Has("-v"))
	}
	folder, isListing := strings.CutSuffix(text, "/"+word.HiddenToo+word.Every+"\n")
	if isListing && len(patterns) > 0 && !strings.Contains(folder, "\n") {
		text = folder + "/" + word.Every + "\n"
		c.printMatchingSecrets(folder, patterns)
	}
	switch {
	case c.Has("-o") && strings.Contains(strings.Join(patterns, ""), "[^=]"):
		c.printValuesDropped(text)
	case c.Has("-v") && listsPaths(text):
		c.Print(text)
	case c.Has("-o -n") || word.Known(text):
		c.printFiltered(text)
	default:
		c.printSome(text)
	}
}

// searchFiles reports what a search reads, and returns holes for the contents.
func searchFiles(c command, files []string, recursive bool) string {
	if !recursive {
		return c.readAll(files)
	}
	var text strings.Builder
	for _, name := range files {
		text.WriteString(c.ReadTree(name))
		for _, glob := range c.Values("--include -g") {
			text.WriteString(ReadMatching(c.Process, name, glob))
		}
	}
	return text.String()
}

// ReadMatching reports that the files below folder that match a search tool's
// glob are read, and returns a hole for their contents.
func ReadMatching(p trace.Process, folder, glob string) string {
	if glob == "" || glob[0] == '!' {
		return ""
	}
	var text strings.Builder
	for _, pattern := range expandBraces(p, glob) {
		for _, name := range matchesBelow(p, folder, path.Base(pattern)) {
			text.WriteString(p.Read(name))
		}
	}
	return text.String()
}

// expandBraces lists the patterns that one such as "*.{js,ts}" stands for.
func expandBraces(p trace.Process, glob string) []string {
	before, rest, _ := strings.Cut(glob, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed {
		return []string{glob}
	}
	var patterns []string
	for choice := range strings.SplitSeq(choices, ",") {
		p.Nested(func() { patterns = append(patterns, expandBraces(p, before+choice+after)...) })
	}
	return patterns
}

// matchesBelow is [trace.Process.Below] for a shell's patterns.
func matchesBelow(p trace.Process, folder, pattern string) []string {
	return p.Below(folder, pattern, p.Matches)
}

// matchingLines is the lines of text that a search would print. It is for
// telling `env | grep PATH` from `env | grep TOKEN`, and keeps a line when in doubt.
func matchingLines(text string, patterns []string, ignoreCase, invert bool) string {
	source := strings.ReplaceAll(strings.Join(patterns, "|"), `\|`, "|")
	if ignoreCase {
		source = "(?i)" + source
	}
	expression, err := regexp.Compile(source)
	if err != nil || !word.Known(source) {
		return text
	}
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if expression.MatchString(line) != invert {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// printMatchingSecrets prints the secrets in a folder's listing that a search
// picks out by name. One that only leaves names out aims at none.
func (c command) printMatchingSecrets(folder string, patterns []string) {
	for _, entry := range c.List(folder) {
		if !c.Has("-v") && plainlySecret(entry) && matchingLines(entry, patterns, c.Has("-i"), false) != "" {
			c.Print(folder + "/" + entry + "\n")
		}
	}
}
