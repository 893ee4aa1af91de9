package script

import (
	"cmp"
	"path"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/support/word"
)

// Listing folders.
//
// A folder is not read to trace a loop over its files. The listing is one item with the
// hole word.Every, which stands for all that is there. Behind a condition that may pick
// among the files, that becomes word.Some (see [machine.afterFilter]). This is how
// emptying a folder is told from deleting its *.log files.

// listNames is the names in a folder, which are paths only in the working folder.
func listNames(c *call) value {
	if len(c.given) == 0 || c.absolute(c.path(0)) == c.p.Dir() {
		return c.yield(listOf(text("./" + word.Every)))
	}
	return c.yield(listOf(text(word.Every)))
}

func listPaths(c *call) value {
	folder := "."
	if len(c.given) > 0 {
		folder = c.path(0)
	}
	return listOf(pathOf(joinPaths(false, folder, word.Every)))
}

// eachChild is the method of Ruby's Pathname, which is children.each.
func eachChild(c *call) value {
	return c.onPath(func(c *call) value {
		c.given[0] = listPaths(c)
		return forEach(c)
	})
}

// findBelow is Perl's and Ruby's find, which call a function for each path below a folder.
func findBelow(c *call) value {
	for _, folder := range c.flat() {
		found := text(joinPaths(false, folder.word(), word.Every))
		for _, arg := range c.given {
			if arg.kind == functionKind {
				arg.fn.block = true
				c.define("$File::Find::name", found)
				c.each(listOf(found), arg.fn.body, func(item value) { c.invoke(arg.fn, listOf(item).list) })
			}
		}
	}
	return value{}
}

func walk(c *call) value {
	names := listOf(text(word.Every))
	return listOf(listOf(text(joinPaths(false, c.path(0), word.Every)), names, names))
}

// matches stands for the files that a pattern finds.
func (m *machine) matches(pattern string) []string {
	const mostListed = 32
	wild := strings.IndexAny(pattern, "*?[")
	if wild < 0 {
		return []string{pattern}
	}
	cut := strings.LastIndexByte(pattern[:wild], '/') + 1
	folder, below := cmp.Or(pattern[:cut], "./"), pattern[cut:]
	if strings.Trim(below, "*/") == "" {
		return []string{folder + word.Every}
	}
	if !strings.Contains(below, "**") && m.p.Kind(folder) == disk.Folder {
		if found := m.p.Glob(pattern, false); len(found) <= mostListed {
			return found
		}
	}
	return m.program.Below(m.p, folder, path.Base(below))
}

func glob(c *call) value {
	var found []string
	for _, pattern := range c.arg(0, "pathname").itemsOrSelf() {
		name := pattern.word()
		if folder, ok := c.option("cwd root_dir base"); ok {
			name = joinPaths(true, folder.word(), name)
		} else if c.family == perl {
			name = c.withHome(name)
		}
		found = append(found, c.matches(name)...)
	}
	c.given = append([]value{texts(found)}, c.afterFirst()...)
	if c.family == ruby {
		return forEach(c)
	}
	return c.yield(c.given[0])
}

func globBelow(c *call) value {
	pattern := c.word(1)
	if c.name == "rglob" {
		pattern = "**/" + pattern
	}
	found := listOf()
	for _, name := range c.matches(joinPaths(false, c.word(0), pattern)) {
		found.list.add("", pathOf(name))
	}
	return found
}
