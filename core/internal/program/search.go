package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/filter"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// searchOptions mean the same in every search tool. The model asks for any other by
// its long name, since the tools give the same letters to different things.
const searchOptions = "-m|--max-count= -A|--after-context= -B|--before-context= -C|--context= " +
	"-l|--files-with-matches -c|--count -v|--invert-match -i|--ignore-case -o|--only-matching -w|--word-regexp "

// grepOptions are those of grep that git grep has too.
const grepOptions = searchOptions + "-e|--regexp= -f|--file= -q|--quiet|--silent --color|--colour? " +
	"-E|--extended-regexp -P|--perl-regexp -F|--fixed-strings -n|--line-number -h|--no-filename " +
	"-L|--files-without-match "

const (
	greps = "grep egrep fgrep ggrep zgrep ugrep"
	// treeGreps descend into folders without being asked to.
	treeGreps = "rg ag ack"
)

var searchTools = []model{
	{greps, grepOptions + "-d|--directories= -D|--devices= --include= --exclude= --exclude-dir= --exclude-from= " +
		"--label= -r|-R|--recursive|--dereference-recursive -x|--line-regexp -H|--with-filename -z|--null-data", 0, grep},
	{"rg", searchOptions + "-e|--regexp= -f|--file= -q|--quiet -g|--glob|--iglob= -t|--type= -T|--type-not= " +
		"-j|--threads= -M|--max-columns= -r|--replace= -E|--encoding= -d|--max-depth= --max-filesize= --type-add= " +
		"--sort= --sortr= --pre= --pre-glob= --ignore-file= --engine= --color= --colors= -F|--fixed-strings " +
		"-n|--line-number -I|--no-filename -H|--with-filename -x|--line-regexp -S|--smart-case -.|--hidden " +
		"-u|--unrestricted -U|--multiline --passthru|--passthrough", 0, grep},
	{"ag", searchOptions + "-g= -G|--file-search-regex= --ignore= --ignore-dir= --depth= -p|--path-to-ignore= " +
		"-W|--width= --pager= -Q|-F|--literal|--fixed-strings -u|--unrestricted -U|--skip-vcs-ignores|--no-ignore " +
		"-L|--files-without-match", 0, grep},
	{"ack", searchOptions + "--match= -g= -t|--type= -T= --ignore-dir= --ignore-file= --output= --pager= " +
		"-Q|--literal|--fixed-strings -L|--files-without-match", 0, grep},
	{"find gfind bfs", "", leading, findFiles},
	{"fd fdfind", "", leading, fd},
}

// Search is a search of files for lines, by a program or by an agent's own tool.
type Search struct {
	Lines filter.Search
	// NamesOnly is set when it prints names or counts, and no lines.
	NamesOnly bool
	// ListsFiles is set when it prints nothing but the paths of the files that it finds.
	ListsFiles bool
	// ListsOthers is set when those are the files in which no line matches.
	ListsOthers bool
	// Recursive is set when it descends into folders, passing over what Walk says.
	Recursive bool
	Walk      secret.Walk
	// Globs choose the files below a folder. One that starts with "!" leaves some out.
	Globs []string
	// GlobsOverride is set when a glob brings in files that the walk would pass over.
	GlobsOverride bool
	// ShowsNames is set when each line follows its file's name.
	ShowsNames bool
}

// Trace reports what the search reads and prints.
func (s Search) Trace(p trace.Process, files []string) {
	if text, printed := s.run(p, files); !printed {
		p.Print(p.DerivedFrom(text) + "\n")
	}
}

// run prints what the search finds, if that can hold a secret and can be worked out.
// Otherwise it returns the text that is searched.
func (s Search) run(p trace.Process, files []string) (text string, printed bool) {
	if s.NamesOnly {
		p.Use(files...)
		if s.ListsFiles && len(files) > 0 {
			s.printFound(p, files)
		} else if len(files) > 0 || !p.Filter(filter.Nothing, p.Input()) {
			p.Print(word.Output + "\n")
		}
		return "", true
	}
	if len(files) == 0 {
		return p.Input(), p.Filter(s.Lines.Run, p.Input())
	}
	var inputs, passed, passedNames, searched []string
	for _, name := range files {
		found := s.secretsBelow(p, name)
		for _, file := range found {
			passed, passedNames = append(passed, p.HoleFor(file)), append(passedNames, file)
		}
		switch {
		case !s.Recursive:
			inputs = append(inputs, p.Read(name))
		case len(found) == 0:
			inputs = append(inputs, p.ReadTree(name)+s.readAimedAt(p, name, false))
		default:
			inputs, searched = append(inputs, p.ReadTree(name)), append(searched, name)
		}
	}
	if s.ShowsNames {
		s.Lines.Names = slices.Concat(files, passedNames)
	}
	if p.Filter(s.Lines.Run, slices.Concat(inputs, passed)...) {
		return "", true
	}
	// A pattern that is unknown or malformed is not taken to be aimed at the files
	// that the search only passes through. A glob may be.
	for _, name := range searched {
		inputs = append(inputs, s.readAimedAt(p, name, true))
	}
	return strings.Join(inputs, ""), false
}

// printFound says where the files lie that the search lists, since they are often handed
// to rm, sed -i or cat. Which of them match is worked out only for secrets.
func (s Search) printFound(p trace.Process, files []string) {
	printed := map[string]bool{}
	for _, name := range files {
		found := paths.Child(path.Dir(name), word.Some)
		switch {
		case word.StartsUnknown(name):
			found = word.Output
		case listsPaths(name):
			found = strings.NewReplacer(word.Every, word.Some, word.HiddenToo, "").Replace(name)
		case s.Recursive && p.Kind(name) != disk.File:
			found = paths.Child(name, word.Some)
		}
		if !printed[found] {
			printed[found] = true
			p.Print(found + "\n")
		}
		s.printSecretsFound(p, name)
	}
}

// printSecretsFound names the secrets that the search lists for an operand. A list of names
// discloses nothing by itself, so only the likely folders are worth the time.
func (s Search) printSecretsFound(p trace.Process, name string) {
	s.Walk.Quick = true
	candidates := s.secretsBelow(p, name)
	if plainlySecret(name) && p.Kind(name) == disk.File {
		candidates = append(candidates, name)
	}
	for _, file := range candidates {
		if p.FindsIn(s.Lines.Run, file) != s.ListsOthers {
			p.Print(file + "\n")
		}
	}
}

// readAimedAt reports that what the globs name below a folder is read, whether or not it is there.
func (s Search) readAimedAt(p trace.Process, folder string, assumesMore bool) string {
	text := ""
	for _, glob := range s.Globs {
		text += readMatching(p, folder, glob, assumesMore)
	}
	return text
}

// secretsBelow lists the files with credentials that the search passes through in an operand.
func (s Search) secretsBelow(p trace.Process, name string) []string {
	if folder, isListing := listedFolder(name); isListing {
		return p.SecretsBelow(folder, secret.Walk{})
	}
	if !s.Recursive || p.Kind(name) != disk.Folder {
		return nil
	}
	walk := s.Walk
	walk.Quick = walk.Quick || choosesOnlyCode(p, s.Globs)
	choosesSome := slices.ContainsFunc(s.Globs, func(glob string) bool { return !strings.HasPrefix(glob, "!") })
	if choosesSome && s.GlobsOverride {
		walk.SkipsHidden, walk.SkipsIgnored = false, false
		walk.Quick = walk.Quick && !slices.ContainsFunc(s.Globs, func(glob string) bool {
			return !strings.HasPrefix(glob, "!") && strings.Contains(glob, "env")
		})
	}
	walk.Skips = func(relative string, isFolder bool) bool {
		skipped := choosesSome && !isFolder
		for _, glob := range s.Globs {
			pattern, leavesOut := strings.CutPrefix(glob, "!")
			if coversPath(p, pattern, relative) {
				skipped = leavesOut
			}
		}
		return skipped || s.Walk.Skips != nil && s.Walk.Skips(relative, isFolder)
	}
	return p.SecretsBelow(name, walk)
}

// choosesOnlyCode reports whether globs such as "*.{ts,tsx}" keep a search to source files.
func choosesOnlyCode(p trace.Process, globs []string) bool {
	var chosen []string
	for _, glob := range globs {
		if !strings.HasPrefix(glob, "!") {
			chosen = append(chosen, expandBraces(p, glob)...)
		}
	}
	return len(chosen) > 0 && !slices.ContainsFunc(chosen, func(glob string) bool { return !secret.IsSource(glob) })
}

// listedFolder is the folder of a path that stands for all its files, hidden ones too.
func listedFolder(name string) (string, bool) {
	return strings.CutSuffix(name, "/"+word.HiddenToo+word.Every)
}

// coversPath reports whether a glob of a search or an archiver names a relative path,
// by all of it or by its end. As in tar and zip, "*" also crosses folders.
func coversPath(p trace.Process, glob, relative string) bool {
	glob = strings.TrimPrefix(strings.TrimPrefix(strings.Trim(glob, "/"), "./"), "**/")
	for _, pattern := range expandBraces(p, glob) {
		for rest, more := relative, true; more; _, rest, more = strings.Cut(rest, "/") {
			if p.Matches(pattern, rest) || strings.HasPrefix(pattern, "*/") && p.Matches(pattern[2:], rest) {
				return true
			}
		}
	}
	return false
}

// linesSought reads the options that say which lines a search prints.
func (c command) linesSought(patterns []string) filter.Search {
	context := atoi(c.Value("--context"), 0)
	for _, o := range c.Options {
		context = max(context, atoi(strings.TrimPrefix(o.Name, "-"), 0)) // It is given as in grep -3.
	}
	s := filter.Search{
		Patterns: patterns, Invert: c.Has("-v"), OnlyMatching: c.Has("-o"), WholeWords: c.Has("-w"),
		WholeLines: c.Has("--line-regexp"), Numbers: c.Has("--line-number") || c.Name == "ag" || c.Name == "ack",
		Before: atoi(c.Value("-B"), context), After: atoi(c.Value("-A"), context), Most: atoi(c.Value("-m"), 0),
	}
	source := strings.Join(patterns, "")
	isSmart := c.Has("--smart-case") || c.Name == "ag"
	s.IgnoreCase = c.Has("-i") || isSmart && source == strings.ToLower(source)
	switch {
	case c.Has("--fixed-strings") || c.Name == "fgrep":
		s.Syntax = filter.Fixed
	case c.Has("--perl-regexp") || word.In(c.Name, treeGreps):
		s.Syntax = filter.Perl
	case c.Has("--extended-regexp") || word.In(c.Name, "egrep ugrep"):
		s.Syntax = filter.Extended
	}
	switch {
	case c.Has("--passthru"):
		s = filter.Search{Patterns: []string{""}}
	case c.Has("--null-data --multiline"):
		s.WholeInput = true
	case c.Has("--file --output"):
		s.Patterns = []string{word.Given}
	}
	if c.Has("--replace") {
		replacement := c.Value("--replace")
		s.Replacement = &replacement
	}
	return s
}

// searchedFiles reads the options that say which files below a folder are searched.
func (c command) searchedFiles(s *Search) {
	s.Globs = c.Values("--include --glob")
	for _, glob := range c.Values("--exclude --exclude-dir --ignore --ignore-dir") {
		s.Globs = append(s.Globs, "!"+glob)
	}
	if c.Name != "rg" && c.Name != "ag" {
		return
	}
	unrestricted := len(c.Values("--unrestricted"))
	s.GlobsOverride = true
	s.Walk = secret.Walk{
		SkipsIgnored: unrestricted == 0 && !c.Has("--no-ignore --no-ignore-vcs"),
		SkipsHidden:  !c.Has("--hidden") && unrestricted < 2 && (c.Name == "rg" || unrestricted == 0),
	}
	s.Walk.Quick = s.Walk.SkipsIgnored
	if types := c.Values("--type"); len(types) > 0 {
		s.Walk.Skips = func(relative string, isFolder bool) bool {
			kind := strings.NewReplacer(".yml", "yaml", ".env", "sh", ".", "").Replace(path.Ext(relative))
			return !isFolder && !slices.Contains(types, kind)
		}
	}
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
	s := Search{Lines: c.linesSought(patterns)}
	s.NamesOnly = c.Has("--quiet -l -c --files --files-without-match --count-matches")
	s.ListsFiles = s.NamesOnly && !c.Has("--quiet -c --count-matches")
	s.ListsOthers = c.Has("--files-without-match")
	s.Recursive = word.In(c.Name, treeGreps) && (len(files) > 0 || !c.HasInput()) ||
		c.Has("--recursive") || c.Value("--directories") == "recurse"
	if s.Recursive && len(files) == 0 {
		files = []string{"."}
	}
	isOneFile := len(files) == 1 && word.Known(files[0]) && c.Kind(files[0]) != disk.Folder
	s.ShowsNames = (!isOneFile || c.Has("--with-filename")) && !c.Has("--no-filename")
	c.searchedFiles(&s)
	text, printed := s.run(c.Process, files)
	if printed {
		return
	}
	if !c.Has("-v") {
		text = c.narrowList(text, patterns)
	}
	folder, isListing := listedFolder(strings.TrimSuffix(text, "\n"))
	if isListing && len(patterns) > 0 && !strings.Contains(folder, "\n") {
		text = folder + "/" + word.Every + "\n"
		c.printMatchingSecrets(folder, s.Lines)
	}
	if listsPaths(text) {
		text = withoutUnmatched(text, s.Lines)
	}
	switch {
	case c.Has("-v") && listsPaths(text):
		c.Print(text)
	case c.Has("-o -n") || word.Known(text):
		c.printFiltered(text)
	default:
		c.printSome(text)
	}
}

// withoutUnmatched drops from a listing the known paths that a search of it leaves out.
func withoutUnmatched(listing string, s filter.Search) string {
	var kept strings.Builder
	for line := range strings.Lines(listing) {
		if !word.Known(line) || s.MayMatch(line) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// gitGrep searches the files that git tracks, unless it is told to take in others.
func gitGrep(g *gitCommand) {
	patterns, names := g.Values("-e"), g.Operands
	if !g.Has("-e -f") {
		patterns, names = []string{g.Operand(0)}, g.From(1)
	}
	s := Search{Lines: g.linesSought(patterns), Recursive: true, ShowsNames: !g.Has("-h")}
	s.NamesOnly = g.Has("-l -L -q -c --name-only")
	s.ListsFiles = s.NamesOnly && !g.Has("-q -c")
	s.ListsOthers = g.Has("-L")
	onlyTracked := !g.Has("--untracked --no-index")
	s.Walk.SkipsIgnored = g.Has("--untracked --exclude-standard") && !g.Has("--no-exclude-standard")
	var files []string
	for _, name := range names {
		excluded, isExcluded := excludedPath(name)
		switch {
		case isExcluded:
			s.Globs = append(s.Globs, "!"+excluded)
		case strings.ContainsAny(name, "*?"):
			s.Globs = append(s.Globs, name)
		case !onlyTracked || !g.IsUntracked(name) || g.Kind(name) == disk.Folder:
			files = append(files, name)
		default:
			return
		}
	}
	if len(files) == 0 {
		files = []string{"."}
	}
	s.Walk.OnlyTracked = onlyTracked
	s.Trace(g.Process, files)
}

// excludedPath reads a pathspec of git that leaves files out.
func excludedPath(spec string) (string, bool) {
	for _, magic := range []string{":!", ":^", ":(exclude)"} {
		if rest, found := strings.CutPrefix(spec, magic); found {
			return cmp.Or(rest, "."), true
		}
	}
	return "", false
}

// readMatching reports that the files below folder that match a search tool's
// glob are read, and returns a hole for their contents. Where real ones are found,
// others that cannot be seen are taken to be there only with assumesMore.
func readMatching(p trace.Process, folder, glob string, assumesMore bool) string {
	if glob == "" || glob[0] == '!' {
		return ""
	}
	var text strings.Builder
	for _, pattern := range expandBraces(p, glob) {
		names := matchesBelow(p, folder, path.Base(pattern))
		if len(names) > 1 && !assumesMore {
			names = names[1:]
		}
		for _, name := range names {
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

// printMatchingSecrets prints the secrets in a folder's listing that a search
// picks out by name. One that only leaves names out aims at none.
func (c command) printMatchingSecrets(folder string, s filter.Search) {
	for _, entry := range c.List(folder) {
		if !s.Invert && plainlySecret(entry) && s.MayMatch(entry) {
			c.Print(folder + "/" + entry + "\n")
		}
	}
}
