package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/filter"
	"safety-net/core/support/word"
)

// inspectors describe files or the machine, without passing on what a file holds.
var inspectors = []model{
	{"ls", "-I|--ignore= --hide= -w= -T=", 0, ls},
	{"exa eza lsd", "-I|--ignore-glob= --level= --depth=", 0, ls},
	{"wc stat df test [ cmp cksum md5 md5sum sha1sum sha256sum sha512sum shasum b2sum lsattr getfacl namei " +
		"ldd otool nm", "", 0, inspect},
	{"du", "-I= --exclude= -X|--exclude-from= -d|--max-depth= -s|--summarize", 0, du},
	{"tokei", "-e|--exclude= -o|--output=", 0, inspect}, // Its -o names a format.
	{"tree", "-o=> -I= -P= -L= -H= -T=", 0, func(c command) { c.inspectUnless("-R") }},
	{"file", "-e|--exclude= -m|--magic-file= -F= -C|--compile", 0, func(c command) { c.inspectUnless("-C") }},
	{"cloc", "--out|--report-file=> --sql=+ --counted=+ --ignored=+ --found=+ --categorized=+ --diff-alignment=+ " +
		"--write-lang-def=+ --write-lang-def-incl-dup=+ --exclude-dir=", 0,
		func(c command) { c.inspectUnless("--strip-comments --strip-code --extract-with --sdir --xsl") }},
	{"type whereis whatis apropos tldr top free uptime groups tty locale cal bc expr jobs lsblk blkid " +
		"netstat ping dig nslookup host sw_vers getconf tput", "", 0, describeMachine},
	{"man", "-P|--pager=", 0, describeMachine},
	{"ss", "-D|--diag=+", 0, describeMachine},
	{"history", "", 0, history},
}

func inspect(c command) { c.inspectUnless("") }

// inspectUnless models a program that only looks at its operands, unless one of
// the given options has it write files whose names are not worked out.
func (c command) inspectUnless(writingOptions string) {
	if writingOptions == "" || !c.Has(writingOptions) {
		c.NoOtherEffects()
	}
	c.Use(c.Operands...)
	if !c.Filter(filter.Nothing, c.Input()) {
		c.Print(word.Output + "\n")
	}
}

// du says where its paths lie, since the largest are often handed to rm.
func du(c command) {
	inspect(c)
	switch {
	case len(c.Operands) == 0:
		c.printDetailsIn([]string{"."})
	case c.Has("-s"):
		c.printDetailsIn(foldersOf(c.Operands))
	default:
		c.printDetailsIn(c.Operands)
	}
}

// printDetailsIn prints lines like those of [finder.printDetails] for files in the folders.
func (c command) printDetailsIn(folders []string) {
	for _, folder := range folders {
		if !word.StartsUnknown(folder) {
			c.Print(word.Name + " " + paths.Child(folder, word.Some) + "\n")
		}
	}
}

func foldersOf(names []string) (folders []string) {
	for _, name := range names {
		folders = append(folders, path.Dir(name))
	}
	return slices.Compact(folders)
}

func describeMachine(c command) {
	c.NoOtherEffects()
	c.runHelpers("--pager")
	printUnknown(c.Invocation)
}

func history(c command) {
	if c.Has("-w -a") {
		c.writeExtra(c.Operand(0))
	}
	describeMachine(c)
}

// ls prints paths where it can, because its output is often given to another command.
func ls(c command) {
	c.NoOtherEffects()
	c.Use(c.Operands...)
	listsHere := len(c.Operands) == 0 || len(c.Operands) == 1 && path.Clean(c.Operand(0)) == "."
	switch {
	case c.Has("-l -R -s -i -I"):
		c.Print(word.Output + "\n")
		if listsHere {
			c.printDetailsIn([]string{"."})
		} else if c.Kind(c.Operand(0)) == disk.File { // A folder's entries are printed without it.
			c.printDetailsIn(foldersOf(c.Operands))
		}
	case listsHere && c.Has("-a -A --all --almost-all"):
		c.Print("./" + word.HiddenToo + word.Every + "\n")
	case listsHere:
		c.Print("./" + word.Every + "\n")
	case c.Has("-d") || !slices.ContainsFunc(c.Operands, func(name string) bool { return c.Kind(name) != disk.File }):
		for _, name := range c.Operands {
			c.Print(strings.ReplaceAll(name, "*", word.Some) + "\n")
		}
	default:
		c.Print(word.Output + "\n")
	}
}
