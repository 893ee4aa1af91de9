package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/support/word"
)

// selection is what is known of the files that reach a point in find's expression.
type selection struct {
	narrowed bool     // a test lets only some through
	names    []string // patterns, one of which each name matches
	below    string   // a folder that they all lie in, as find spells it
	pruned   bool     // the branch ends in -prune, so it selects nothing for later actions
}

// finder reads find's expression, and acts on each action as it comes to it.
type finder struct {
	command
	starts, rest []string
	acted        bool // the expression has an action, so find does not print by itself
	onlyStarts   bool // it does not descend
}

func findFiles(c command) {
	c.NoOtherEffects()
	c.findInProcessList()
	f := finder{command: c, rest: c.Args}
	for len(f.rest) > 0 && (word.In(f.rest[0], "-H -L -P -E -x -s -d -f --") || strings.HasPrefix(f.rest[0], "-O")) {
		f.rest = f.rest[1:]
	}
	for len(f.rest) > 0 && !strings.HasPrefix(f.rest[0], "-") && !word.In(f.rest[0], "( !") {
		if len(f.starts) > 0 && mayBeOption(f.rest[0]) {
			c.Perform(effect.PassUnknownOption)
		}
		f.starts, f.rest = append(f.starts, f.rest[0]), f.rest[1:]
	}
	if len(f.starts) == 0 {
		f.starts = []string{"."}
	}
	c.Use(f.starts...)
	depth := ""
	if at := slices.Index(f.rest, "-maxdepth"); at >= 0 && at+1 < len(f.rest) {
		depth = f.rest[at+1]
	}
	f.onlyStarts = depth == "0"
	followsLinks := slices.Contains(c.Args[:len(c.Args)-len(f.rest)], "-L") || slices.Contains(f.rest, "-follow")
	if followsLinks && !word.In(depth, "0 1") {
		f.starts = append(f.starts, f.linkedFolders()...)
	}
	found := f.alternatives(selection{})
	for len(f.rest) > 0 { // after an unmatched ")"
		f.next()
		f.alternatives(selection{})
	}
	if !f.acted {
		f.print(found, "\n")
	}
}

// linkedFolders lists the links, directly in a starting folder, that lead out of it.
func (f *finder) linkedFolders() (links []string) {
	for _, start := range f.starts {
		for _, name := range f.Glob(paths.Child(start, "*"), true) {
			if f.Kind(name) == disk.Folder && !paths.Within(f.Resolve(start), f.Resolve(name)) {
				links = append(links, name)
			}
		}
	}
	return links
}

func (f *finder) next() string {
	if len(f.rest) == 0 {
		return ""
	}
	token := f.rest[0]
	f.rest = f.rest[1:]
	return token
}

// alternatives reads tests joined by -o, up to a closing parenthesis.
func (f *finder) alternatives(outer selection) selection {
	merged, named := selection{narrowed: true, pruned: true}, true
	for {
		if branch := f.conjunction(outer); !branch.pruned {
			merged.narrowed, merged.pruned = merged.narrowed && branch.narrowed, false
			merged.names, named = append(merged.names, branch.names...), named && len(branch.names) > 0
		} else if merged.pruned && (len(f.rest) == 0 || f.rest[0] == ")") {
			return branch
		}
		if len(f.rest) == 0 || f.rest[0] == ")" {
			break
		}
		f.next()
	}
	if !named {
		merged.names = nil
	}
	return merged
}

func (f *finder) conjunction(current selection) selection {
	negated := false
	for len(f.rest) > 0 && !word.In(f.rest[0], ") -o -or ,") {
		token, after := f.next(), current
		if token == "!" || token == "-not" {
			negated = !negated
			continue
		}
		if token == "(" {
			f.Nested(func() { after = f.alternatives(current) })
			f.next()
		} else {
			after = f.primary(token, current)
		}
		if !negated {
			current = after
		}
		negated = false
	}
	return current
}

func (f *finder) primary(token string, current selection) selection {
	const narrowing = "-regex -iregex -lname -ilname -mtime -mmin -atime -amin -ctime -cmin -Btime -anewer -cnewer " +
		"-used -user -group -uid -gid -perm -links -inum -samefile"
	switch {
	case word.In(token, "-name -iname -path -ipath -wholename -iwholename"):
		pattern := f.next()
		if strings.Trim(pattern, "*./") != "" || pattern == ".*" {
			current.narrowed = true
			current.names = []string{pattern[strings.LastIndexByte(pattern, '/')+1:]}
			f.Use("./" + current.names[0])
		}
		if folder := path.Dir(pattern); strings.Contains(token, "path") && !strings.ContainsAny(folder, "*?[") {
			current.below = folder
		}
		if strings.Contains(pattern, "/.git/") {
			current.names = []string{".git"}
		}
	case token == "-size":
		// With "-o" or "!", smaller files may be selected too.
		size := sizeOver(f.next())
		if !slices.ContainsFunc(f.Args, func(arg string) bool { return word.In(arg, "-o -or ! -not") }) {
			f.Step.SizeOver = size
		}
		current.narrowed = true
	case word.In(token, narrowing) || strings.HasPrefix(token, "-newer"):
		f.next()
		current.narrowed = true
	case word.In(token, "-type -xtype"):
		current.narrowed = !strings.ContainsAny(f.next(), "fd") || current.narrowed
	case word.In(token, "-empty -nouser -nogroup -false"):
		current.narrowed = true
	case word.In(token, "-maxdepth -mindepth -fstype -regextype -files0-from"):
		f.next()
	case token == "-prune":
		current.pruned = true
	case word.StartsUnknown(token) || strings.HasPrefix(token, "-") && !word.Known(token):
		f.Perform(effect.PassUnknownOption)
	default:
		return f.action(token, current)
	}
	return current
}

// sizeOver reads a test such as +10M as bytes. It is zero for one that sets no lower bound.
func sizeOver(test string) int64 {
	number, isLowerBound := strings.CutPrefix(test, "+")
	if !isLowerBound {
		return 0
	}
	digits := strings.TrimRight(number, "bcwkMG")
	unit := int64(512)
	if at := strings.Index("ckMG", number[len(digits):]); at >= 0 && digits != number {
		unit = 1 << (10 * at)
	}
	return int64(atoi(digits, 0)) * unit
}

func (f *finder) action(token string, current selection) selection {
	switch token {
	case "-delete":
		for _, name := range f.paths(current) {
			f.Via(effect.ViaFind).Delete(name, name == "." || strings.HasSuffix(name, "/.git"))
		}
	case "-exec", "-execdir", "-ok", "-okdir":
		var template []string
		for arg := f.next(); arg != ";" && (arg != "+" || !slices.Contains(template, "{}")); arg = f.next() {
			template = append(template, arg)
			if len(f.rest) == 0 {
				break
			}
		}
		for _, name := range f.paths(current) {
			f.Via(effect.ViaFindExec).Run(substitute(template, strings.NewReplacer("{}", name))...)
		}
		// What follows applies only where the command succeeds.
		current.narrowed = current.narrowed || len(template) > 0 && word.In(template[0], "grep rg test [ cmp")
	case "-print":
		f.print(current, "\n")
	case "-print0":
		f.print(current, "\x00")
	case "-printf":
		if strings.Contains(f.next(), "%p") {
			f.printDetails(current)
		} else {
			f.Print(word.Output + "\n")
		}
	case "-ls":
		f.printDetails(current)
	case "-fprint", "-fprint0", "-fls", "-fprintf":
		f.Write(f.next(), word.Output)
		if token == "-fprintf" {
			f.next()
		}
	default:
		return current
	}
	f.acted = true
	return current
}

func (f *finder) print(current selection, terminator string) {
	for _, name := range f.paths(current) {
		f.Print(name + terminator)
	}
}

// printDetails prints each path after a column such as its age or size. Those are there
// for a later command to choose by, so the paths stand for only some of the files.
func (f *finder) printDetails(current selection) {
	for _, name := range f.paths(current) {
		f.Print(word.Name + " " + strings.ReplaceAll(name, word.Every, word.Some) + "\n")
	}
}

// printWithoutDetails prints the paths in the lines of [finder.printDetails].
func (c command) printWithoutDetails(lines string) {
	c.printSome(strings.ReplaceAll(lines, word.Name+" ", ""))
}

// paths stands for the selected files, as words.
func (f *finder) paths(current selection) []string {
	var found []string
	for _, start := range f.starts {
		f.Spend(1)
		if current.below != "" && paths.Below(f.Resolve(start), f.Resolve(current.below)) {
			start = current.below
		}
		// A start that is empty is an error, or the working folder. Only "$DIR/" becomes the root.
		if current.narrowed && start != "" && word.Emptied(start) == "" {
			start += word.Given
		}
		switch {
		case f.onlyStarts || f.Kind(start) == disk.File:
			found = append(found, start)
		case !current.narrowed:
			found = append(found, strings.TrimSuffix(start, "/")+"/"+f.everything())
		case len(current.names) == 0:
			found = append(found, strings.TrimSuffix(start, "/")+"/"+word.Some)
		default:
			for _, pattern := range current.names {
				if strings.Trim(pattern, "*") == "" {
					pattern = word.Name
				}
				found = append(found, matchesBelow(f.Process, start, pattern)...)
			}
		}
	}
	return found
}

// everything stands for all that is below a starting folder. It takes in hidden files,
// unless a test names .env, which is how people leave secrets out.
func (f *finder) everything() string {
	for i, test := range f.Args[:max(0, len(f.Args)-1)] {
		pattern := f.Args[i+1]
		if word.In(test, "-name -iname -path -ipath") && pattern != "*" && coversPath(f.Process, pattern, ".env") {
			return word.Every
		}
	}
	return word.HiddenToo + word.Every
}

// fd is find with other spellings.
func fd(c command) {
	c.NoOtherEffects()
	args, template := c.Args, []string(nil)
	startsCommand := func(arg string) bool { return word.In(arg, "-x -X --exec --exec-batch") }
	if at := slices.IndexFunc(args, startsCommand); at >= 0 {
		args, template = args[:at], slices.Clone(args[at+1:])
	}
	const options = "-e|--extension= -t|--type= -d|--max-depth= -E|--exclude= -S|--size= -j= " +
		"--changed-within= --changed-before="
	c.parsed = option.Parse(args, options, 0)
	translated := append([]string{"find"}, c.From(1)...)
	if c.Has("-e") {
		translated = append(translated, "-name", "*."+c.Value("-e"))
	} else if strings.Trim(c.Operand(0), ".*") != "" || c.Has("-S --changed-within --changed-before") {
		translated = append(translated, "-regex", c.Operand(0))
	}
	if !c.Has("-H --hidden -u --unrestricted") {
		translated = append(translated, "-not", "-name", ".*")
	}
	if len(template) > 0 {
		if !strings.Contains(strings.Join(template, " "), "{") {
			template = append(template, "{}")
		}
		translated = slices.Concat(translated, []string{"-exec"}, template, []string{";"})
	}
	c.Run(translated...)
}
