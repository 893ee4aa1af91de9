package program

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const copyOptions = "-t|--target-directory= -T|--no-target-directory -S|--suffix= -n|--no-clobber "

// fileTools create, change and delete files.
var fileTools = []model{
	{"rm grm", "-r|-R|--recursive -f|--force --no-preserve-root --help --version", gnu, rm},
	{"unlink", "", 0, rm},
	{"rimraf del-cli premove", "", 0, removeTrees},
	{"trash trash-put", "", 0, trash},
	{"trash-empty", "--trash-dir= --dry-run", 0, emptyTrash},
	{"gio", "", 0, gio},
	{"shred gshred srm wipe", "-n|--iterations= -s|--size= -u|--remove?", 0, shred},
	{"cp gcp", copyOptions + "-r|-R|-a|--recursive|--archive -s|--symbolic-link", gnu, cp},
	{"install ginstall ditto", copyOptions + "-m|--mode= -o|--owner= -g|--group= -d|--directory", gnu, cp},
	{"mv gmv", copyOptions, gnu, mv},
	{"ln gln", copyOptions + "-s|--symbolic -f|--force", gnu, ln},
	{"mkdir", "-m|--mode= -p|--parents", 0, mkdir},
	{"rmdir", "", 0, rmdir},
	{"touch", "-d|--date= -r|--reference= -t=", 0, func(c command) { c.Use(c.Operands...) }},
	{"truncate fallocate", "-s|--size= -r|--reference= -l|--length= -o=", 0, editEach},
	{"vi vim nvim ex", "-c= -u= -U= -i= -S= -T= -t= -q= -l= --cmd= --listen= --server= --startuptime=", 0, vim},
	{"sd", "-f|--flags= -n|--max-replacements= -p|--preview", 0, sd},
	{"nano emacs ed dos2unix unix2dos", "-c= -u= -S= -l|--load= -f|--funcall= --eval=", 0, editEach},
	{"apply_patch applypatch", "", 0, applyPatch},
	{"patch", "-i|--input= -o|--output= -p|--strip= -d|--directory=", 0, patch},
	{"chmod chown chgrp", "-R|--recursive --reference=", gnu, chmod},
	{"chattr chflags setfacl", "-m= -x=", 0, func(c command) { c.revise(c.Operands...) }},
	{"dd gdd", "", 0, dd},
}

func rm(c command) {
	if c.Has("--help --version") && len(c.Operands) == 0 {
		return
	}
	c.NoOtherEffects()
	if c.Has("-f") && c.Has("-r") {
		c.Succeeds()
	}
	if c.Has("--no-preserve-root") {
		c.Delete("/", true)
	}
	for i, name := range c.Operands {
		if !c.Has("-r") && mayBeOption(name) && (c.Dashes < 0 || i < c.Dashes) {
			c.Perform(effect.PassUnknownOption) // it may be -rf
		}
		c.Delete(name, c.Has("-r"))
	}
}

// rmdir removes only what is empty, unless it is Windows' and has /s. That loses
// nothing, but git needs some of its folders even when they are empty.
func rmdir(c command) {
	c.NoOtherEffects()
	if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.EqualFold(arg, "/s") }) {
		Cmd(c.Process, "rd "+windows.Quote(c.Args...))
		return
	}
	for _, name := range c.Operands {
		if folder := c.Resolve(name); place.InAGitFolder(folder) {
			c.doAt(effect.BreakGitFolder, folder)
		}
	}
}

// removeTrees is for programs that expand patterns themselves and always recurse.
func removeTrees(c command) {
	for _, pattern := range c.Operands {
		folder, below, anyDepth := strings.Cut(pattern, "**/")
		names := c.Glob(pattern, false)
		if anyDepth && strings.Trim(below, "*/") != "" {
			names = matchesBelow(c.Process, path.Clean(folder), path.Base(below))
		}
		for _, name := range names {
			c.Delete(name, true)
		}
	}
}

func trash(c command) {
	for _, name := range c.Operands {
		c.Affect(name, effect.Effect{Kind: effect.Move, Recursive: true})
	}
}

// emptyTrash loses what people have put there so that they could get it back.
func emptyTrash(c command) {
	if !c.Has("--dry-run -h --help --version") {
		c.Perform(effect.DeleteBackup)
	}
}

func gio(c command) {
	verb := c.Operand(0)
	c.Operands = c.From(1)
	switch {
	case verb == "trash" && c.Has("--empty"):
		emptyTrash(c)
	case verb == "trash" && !c.Has("--list --restore"):
		trash(c)
	case verb == "remove":
		for _, name := range c.Operands {
			c.Delete(name, false)
		}
	default:
		opaque(c.Invocation)
	}
}

func shred(c command) {
	for _, name := range c.Operands {
		c.Edit(name)
		c.doAt(effect.Shred, name)
	}
}

// transfers calls f with each source of cp, mv or ln, and where it ends up. With
// exactly set, the last operand is the new name even if it is a folder.
func (c command) transfers(exactly bool, f func(from, to string)) {
	sources, target := c.Operands, c.Value("-t")
	if !c.Has("-t") {
		if len(sources) < 2 {
			return
		}
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if !exactly && (c.Has("-t") || len(sources) > 1) {
		target = strings.TrimSuffix(target, "/") + "/" // It must be a folder.
	}
	for _, source := range sources {
		if exactly {
			f(source, target)
		} else {
			f(source, c.Destination(source, target))
		}
	}
}

func cp(c command) {
	if c.Has("--directory") {
		mkdir(c)
		return
	}
	c.NoOtherEffects()
	c.transfers(c.Has("-T"), func(from, to string) {
		c.Copy(trace.Transfer{From: from, To: to, Recursive: c.Has("-r"), KeepExisting: c.Has("-n")})
	})
}

func mv(c command) {
	c.NoOtherEffects()
	c.transfers(c.Has("-T"), func(from, to string) {
		if to == "/dev/null" || path.Dir(to) == "/dev/null" {
			c.Perform(effect.MoveToNull)
		}
		c.Move(trace.Transfer{From: from, To: to, KeepExisting: c.Has("-n")})
	})
}

func ln(c command) {
	if len(c.Operands) == 1 {
		c.Operands = append(c.Operands, ".")
	}
	name := c.Disk().Real(paths.Abs(c.Dir(), c.Operand(1)), false)
	// A link to a folder is followed, unless ln is told not to or the call has removed it.
	isLink := len(c.Operands) == 2 && c.Disk().Kind(name) == disk.Link
	replacesLink := isLink && (c.Has("-n") || c.Disk().Removed(name))
	c.transfers(c.Has("-T") || replacesLink, func(from, to string) {
		if c.Has("-s") {
			c.Use(from)
			c.MakeLink(to, from)
		} else {
			c.Write(to, c.Read(from))
			c.revise(from) // it can now be changed under another name
		}
	})
}

func mkdir(c command) {
	c.NoOtherEffects()
	makesParents := c.Has("-p") && word.Verifiable(strings.Join(c.Operands, ""))
	first := c.Operand(0)
	if makesParents || len(c.Operands) == 1 && c.Kind(path.Dir(first)) == disk.Folder && !c.Exists(first) {
		c.Succeeds()
	}
	for _, name := range c.Operands {
		c.MakeFolder(name)
	}
}

// vim also runs the shell commands that it is started with, as in -c '!make'.
func vim(c command) {
	editEach(c)
	for _, line := range slices.Concat(c.Values("-c --cmd"), c.Operands) {
		line = strings.TrimLeft(line, "+: ")
		line = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, "silent! "), "silent "))
		if code, isShell := strings.CutPrefix(line, "!"); isShell {
			c.Shell(code)
		}
	}
}

// sd replaces text in the files that follow its pattern and the replacement.
func sd(c command) {
	if c.Has("-p") || len(c.From(2)) == 0 {
		opaque(c.Invocation)
		return
	}
	c.NoOtherEffects()
	for _, name := range c.From(2) {
		c.Edit(name)
	}
}

func editEach(c command) {
	for _, name := range c.Operands {
		if !strings.HasPrefix(name, "+") {
			c.Edit(name)
		}
	}
}

func chmod(c command) {
	// A mode such as -x reads as an option, and then every operand is a file.
	mode, names := c.Operand(0), c.From(1)
	if c.Has("--reference") || c.Name == "chmod" && c.Has("-x -w -r") {
		first := slices.IndexFunc(c.Args, func(arg string) bool { return arg != "-R" })
		mode, names = c.Args[first], c.Operands
	}
	open := c.Name == "chmod" && (strings.HasSuffix(mode, "777") || word.In(mode, "a+rwx a=rwx ugo+rwx ugo=rwx"))
	for _, name := range names {
		c.Affect(name, effect.Effect{Kind: effect.Chmod, Recursive: c.Has("-R")})
		if open && c.Has("-R") {
			c.doAt(effect.OpenToEveryone, name)
		}
		if c.Name == "chmod" && locksOut(mode, c.Kind(name) == disk.Folder) &&
			(place.InAGitFolder(c.Resolve(name)) || c.Has("-R") && c.Exists(name+"/.git")) {
			c.doAt(effect.BreakGitFolder, name)
		}
	}
}

// locksOut reports whether a mode keeps the owner from reading a file, or from using a folder.
func locksOut(mode string, folder bool) bool {
	if bits, err := strconv.ParseUint(mode, 8, 12); err == nil {
		return bits&0o400 == 0 || folder && bits&0o700 != 0o700
	}
	locked := false
	for clause := range strings.SplitSeq(mode, ",") {
		change := strings.TrimLeft(clause, "ugoa")
		who := strings.TrimSuffix(clause, change)
		if change != "" && (who == "" || strings.ContainsAny(who, "ua")) {
			takes := change[0] == '-' && (folder || strings.Contains(change, "r")) && strings.ContainsAny(change, "rwx")
			setsWithoutRead := change[0] == '=' && !strings.Contains(change, "r")
			locked = !strings.Contains(change, "+") && (takes || setsWithoutRead)
		}
	}
	return locked
}

func dd(c command) {
	c.NoOtherEffects()
	text, output := c.Input(), ""
	for _, operand := range c.Operands {
		if name, ok := strings.CutPrefix(operand, "if="); ok {
			text = c.Read(name)
		} else if name, ok := strings.CutPrefix(operand, "of="); ok {
			output = name
		}
	}
	if output == "" {
		c.Print(text)
		return
	}
	c.Via(effect.ViaDd).Write(output, c.DerivedFrom(text))
}
