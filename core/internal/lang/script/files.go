package script

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// remove deletes the files that a call names. Perl and Ruby take any number of them.
func (c *call) remove(recursive bool) value {
	targets := c.flat()
	if c.family != perl && c.family != ruby && c.arg(0).kind != listKind {
		targets = []value{text(c.path(0))}
	}
	if len(targets) == 0 && c.family == perl {
		topic, _ := c.scope.find("$_")
		targets = topic.itemsOrSelf()
	}
	if c.isOn("noop dryRun") {
		return value{}
	}
	p := c.step()
	for _, target := range targets {
		p.Delete(c.pathWord(target), recursive)
	}
	return c.yield(value{})
}

func removeFile(c *call) value { return c.remove(c.isOn("recursive")) }
func removeTree(c *call) value { return c.remove(true) }

// removeFolder fails on a folder that holds anything, unless it is told to recurse.
func removeFolder(c *call) value {
	if c.isOn("recursive") {
		return c.remove(true)
	}
	return value{}
}

// removeMatches is for libraries that expand patterns themselves.
func removeMatches(c *call) value {
	var names []string
	for _, pattern := range c.flat() {
		if !strings.HasPrefix(pattern.text, "!") && !strings.HasPrefix(pattern.text, "-") {
			names = append(names, c.matches(c.withHome(c.pathWord(pattern)))...)
		}
	}
	c.given = []value{texts(names)}
	return c.remove(true)
}

func emptyFolder(c *call) value {
	c.step().Delete(c.path(0)+"/"+word.Every, true)
	return value{}
}

// onPath limits a method to path objects, for a name that strings or tables have too.
func (c *call) onPath(do action) value {
	if c.arg(0).isPath || c.arg(0).kind == fileKind {
		return do(c)
	}
	return unknownMethod(c)
}

// transfer copies or moves each source to where it ends up.
func (c *call) transfer(carry func(trace.Process, trace.Transfer)) value {
	p := c.step()
	sources := []value{text(c.path(0))}
	if c.arg(0).kind == listKind {
		sources = c.arg(0).list.items
	}
	for _, source := range sources {
		from, to := c.pathWord(source), c.path(1)
		// Node's functions and copytree take the new name itself, and never a folder to put it in.
		if c.family != javaScript && c.name != "copytree" {
			to = c.p.Destination(from, to)
		}
		carry(p, trace.Transfer{From: from, To: to, Recursive: true})
	}
	return c.yield(value{})
}

func move(c *call) value      { return c.transfer(trace.Process.Move) }
func copyFiles(c *call) value { return c.transfer(trace.Process.Copy) }

func trash(c *call) value {
	c.step().Affect(c.path(0), effect.Effect{Kind: effect.Move, Recursive: true})
	return value{}
}

func link(c *call) value {
	c.step().MakeLink(c.path(1), c.path(0))
	return value{}
}

func edit(c *call) value {
	c.step().Edit(c.path(0))
	return value{}
}

func changeMode(c *call) value {
	name := c.path(0)
	if all := c.flat(); len(all) > 1 && (c.family == perl || c.family == ruby) && !c.arg(0).isPath {
		name = c.pathWord(all[len(all)-1])
	}
	c.step().Affect(name, effect.Effect{Kind: effect.Chmod, Recursive: strings.HasSuffix(c.name, "_R")})
	return value{}
}

func makeFolder(c *call) value {
	if name := c.path(0); !word.StartsUnknown(name) {
		c.p.MakeFolder(name)
	}
	return c.yield(value{})
}

func openArchive(c *call) value {
	if mode := c.arg(1, "mode"); mode.kind == textKind && ascii.At(mode.text, 0) != 'r' {
		c.step().Write(c.path(0), word.Output)
	}
	return value{kind: archiveKind}
}

// archive adds a file or a folder to an open archive.
func archive(c *call) value {
	c.step().ReadTree(c.pathWord(c.arg(1, "name", "filename")))
	return value{}
}

// makeArchive is shutil.make_archive(name, format, root_dir, base_dir).
func makeArchive(c *call) value {
	folder := "."
	for _, part := range []value{c.arg(2, "root_dir"), c.arg(3, "base_dir")} {
		if part.kind != noneKind {
			folder = joinPaths(true, folder, part.word())
		}
	}
	c.step().ReadTree(folder)
	return value{}
}
