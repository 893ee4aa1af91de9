package program

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const grepOptions = "-e|--regexp= -f|--file= -m|--max-count= -A|--after-context= -B|--before-context= -C|--context= " +
	"-d|--directories= -D|--devices= --include= --exclude= --exclude-dir= --exclude-from= --label= --color|--colour? " +
	"-q|--quiet|--silent -l|--files-with-matches -c|--count -v|--invert-match -i|--ignore-case -o|--only-matching "

const (
	greps     = "grep egrep fgrep ggrep zgrep ugrep"
	treeGreps = "rg ag ack" // which descend into folders unasked
	searchers = greps + " " + treeGreps
)

// everyHiddenToo follows a folder in a listing that includes hidden files. As a
// path it means the same as "/" + word.Every.
const everyHiddenToo = "/./" + word.Every

var searchTools = []model{
	{greps, grepOptions + "-L|--files-without-match -r|-R|--recursive|--dereference-recursive", 0, grep},
	{treeGreps, grepOptions + "-g|--glob|--iglob= -t|--type= -T|--type-not= -j|--threads= -M|--max-columns= -r|--replace= " +
		"-E|--encoding= --max-depth= --max-filesize= --type-add= --sort= --sortr= --pre= --ignore-file= --engine=", 0, grep},
	{"find gfind bfs", "", leading, findFiles},
	{"fd fdfind", "", leading, fd},
}

// inspectors name files without passing on what is in them.
var inspectors = []model{
	{"ls exa eza lsd", "-I|--ignore= --hide= -w= -T=", 0, ls},
	{"wc stat du df file tree test [ cmp cksum md5 md5sum sha1sum sha256sum sha512sum shasum b2sum lsattr getfacl " +
		"namei lsof ldd otool nm tokei cloc", "-I= --exclude=", 0, inspect},
	{"type whereis man whatis apropos tldr ps pgrep top free uptime groups tty locale cal bc expr jobs history " +
		"lsblk blkid netstat ss ping dig nslookup host sw_vers getconf tput", "", 0, func(c command) {
		c.NoOtherEffects()
		printUnknown(c.Invocation)
	}},
}

func inspect(c command) {
	c.NoOtherEffects()
	c.Use(c.Operands...)
	c.Print(word.Output + "\n")
}

func ls(c command) {
	c.NoOtherEffects()
	c.Use(c.Operands...)
	switch {
	case c.Has("-l -R -s -i -I"):
		c.Print(word.Output + "\n")
	case len(c.Operands) == 0 || len(c.Operands) == 1 && path.Clean(c.Operand(0)) == ".":
		if c.Has("-a -A --all --almost-all") {
			c.Print("." + everyHiddenToo + "\n")
		} else {
			c.Print("./" + word.Every + "\n")
		}
	case c.Has("-d") || !slices.ContainsFunc(c.Operands, func(name string) bool { return c.Kind(name) != disk.File }):
		for _, name := range c.Operands {
			c.Print(strings.ReplaceAll(name, "*", word.Some) + "\n")
		}
	default:
		c.Print(word.Output + "\n")
	}
}

func grep(c command) {
	c.NoOtherEffects()
	patterns, files := c.Values("-e"), c.Operands
	if !c.Has("-e -f --files") && len(files) > 0 {
		patterns, files = files[:1], files[1:]
	}
	for _, name := range c.Values("-f") {
		c.Read(name)
	}
	recursive := word.In(c.Name, treeGreps) && (len(files) > 0 || !c.HasInput()) || c.Has("-R")
	if recursive && len(files) == 0 {
		files = []string{"."}
	}
	if c.Has("-q -l -c --files --files-without-match") {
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
	if folder, ok := strings.CutSuffix(text, everyHiddenToo+"\n"); ok && len(patterns) > 0 && !strings.Contains(folder, "\n") {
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
	before, rest, _ := strings.Cut(glob, "{")
	if choices, after, closed := strings.Cut(rest, "}"); closed {
		for choice := range strings.SplitSeq(choices, ",") {
			p.Nested(func() { text.WriteString(ReadMatching(p, folder, before+choice+after)) })
		}
		return text.String()
	}
	for _, name := range matchesBelow(p, folder, path.Base(glob)) {
		text.WriteString(p.Read(name))
	}
	return text.String()
}

// matchesBelow stands for the files below folder whose names match a pattern.
// Beside the pattern itself it names the precious ones that it would find.
func matchesBelow(p trace.Process, folder, pattern string) []string {
	folder = strings.TrimSuffix(folder, "/")
	found := []string{folder + "/" + word.Some + "/" + strings.NewReplacer("*", word.Name, "?", word.Name).Replace(pattern)}
	if strings.Trim(pattern, "*") == "" {
		return found
	}
	for _, name := range []string{".git", ".env", ".env.local", ".ssh/id_rsa", ".ssh/id_ed25519"} {
		if p.Matches(pattern, path.Base(name)) && p.Exists(folder+"/"+name) {
			found = append(found, folder+"/"+name)
		}
	}
	return found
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
