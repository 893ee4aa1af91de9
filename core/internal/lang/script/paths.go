package script

import (
	"cmp"
	"path"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// withoutScheme reads a file's URL as its path.
func withoutScheme(name string) string { return strings.TrimPrefix(name, "file://") }

// joinPaths joins names. With restart, an absolute one discards those before it.
func joinPaths(restart bool, names ...string) string {
	joined := ""
	for _, name := range names {
		switch {
		case joined == "" || restart && paths.IsAbs(name):
			joined = name
		case len(joined) > maxText:
			return word.Given
		case name != "":
			joined = paths.Child(joined, strings.TrimPrefix(strings.TrimPrefix(name, "./"), "/"))
		}
	}
	return joined
}

func (c *call) joined(restart bool) string {
	var names []string
	for _, v := range c.flat() {
		names = append(names, withoutScheme(v.word()))
	}
	return cmp.Or(joinPaths(restart, names...), ".")
}

func joinPath(c *call) value    { return text(c.joined(c.family == python)) }
func resolvePath(c *call) value { return text(c.absolute(c.joined(true))) }

func makePath(c *call) value {
	if c.family == perl { // Path::Tiny expands a tilde
		return pathOf(c.withHome(c.joined(true)))
	}
	return pathOf(c.joined(true))
}

// likeReceiver is a path of the same type as the first argument.
func (c *call) likeReceiver(name string) value {
	return value{kind: textKind, text: name, isPath: c.arg(0).isPath}
}

func (m *machine) absolute(name string) string {
	if word.StartsUnknown(name) {
		return name
	}
	return paths.Join(m.p.Dir(), m.p.Host().Path(name))
}

func absolutePath(c *call) value { return c.likeReceiver(c.absolute(c.word(0))) }

func (m *machine) withHome(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return m.p.Home() + name[1:]
	}
	return name
}

func expandHome(c *call) value { return c.likeReceiver(c.withHome(c.word(0))) }

// expandPath is Ruby's File.expand_path(name, folder).
func expandPath(c *call) value {
	name := c.withHome(c.word(0))
	if len(c.given) > 1 {
		name = joinPaths(true, c.withHome(c.word(1)), name)
	}
	return c.likeReceiver(c.absolute(name))
}

// address is JavaScript's new URL(name, base).
func address(c *call) value {
	if len(c.given) < 2 {
		return c.arg(0)
	}
	return text(c.absolute(joinPaths(true, parentOf(withoutScheme(c.word(1))), c.word(0))))
}

// parentOf is the folder that holds a path, which may be partly unknown.
func parentOf(name string) string {
	if word.StartsUnknown(name) && !strings.Contains(name, "/") {
		return word.Given
	}
	if listsPaths(path.Base(name)) || listsPaths(path.Base(path.Dir(name))) {
		return someOf(text(path.Dir(name) + "/" + word.Some)).text // It may be at any depth.
	}
	return paths.Dir(paths.Clean(name))
}

// slashed is the first argument, with the separators that package paths expects.
func (c *call) slashed() string { return c.p.Host().Path(c.word(0)) }

func parent(c *call) value {
	name := parentOf(c.slashed())
	for levels, _ := c.arg(1).integer(); levels > 1 && levels < 16; levels-- {
		name = parentOf(name)
	}
	v := c.likeReceiver(name)
	v.isPath = v.isPath || c.name == "parent"
	return v
}

func parents(c *call) value {
	all := listOf()
	for name := c.slashed(); len(all.list.items) < 8; {
		name = parentOf(name)
		all.list.add("", pathOf(name))
	}
	return all
}

func baseName(c *call) value {
	switch of := c.arg(0); {
	case of.kind == fileKind, of.kind == textKind && !of.isPath && c.name == "name": // a temporary file or folder
		return text(of.text)
	case of.kind != textKind:
		return c.part(of, c.name)
	case len(c.given) > 1:
		return text(word.Name)
	}
	return text(path.Base(c.slashed()))
}

// splitPath is os.path.split.
func splitPath(c *call) value { return listOf(parent(c), baseName(c)) }

func withName(c *call) value { return pathOf(joinPaths(true, parentOf(c.slashed()), c.word(1))) }

func withSuffix(c *call) value {
	return pathOf(strings.TrimSuffix(c.word(0), path.Ext(c.word(0))) + c.word(1))
}

func home(c *call) value { return value{kind: textKind, text: c.p.Home(), isPath: c.family == python} }

// userInfo is Node's os.userInfo.
func userInfo(c *call) value {
	user := listOf()
	user.list.add("homedir", home(c))
	return user
}

func workingFolder(c *call) value {
	return value{kind: textKind, text: c.p.Dir(), isPath: c.name == "cwd" && c.family == python}
}
func separator(*call) value { return text("/") }

func scriptFile(c *call) value { return text(c.module.file) }
func mainFile(c *call) value   { return text(c.imports.main.file) }

func scriptFolder(c *call) value { return text(parentOf(c.module.file)) }

func changeFolder(c *call) value {
	before := c.p
	c.p = c.p.In(c.path(0))
	if c.arg(1).kind == functionKind {
		c.yield(c.arg(0))
		c.p = before
	}
	return boolean(unfiltered)
}

func temporaryRoot(c *call) value {
	folder, _ := c.p.LookupEnv("TMPDIR")
	if folder == "" && c.p.Host().Windows {
		folder, _ = c.p.LookupEnv("TEMP")
	}
	return text(cmp.Or(folder, "/tmp"))
}

// temporary is a new temporary file or folder, whose name is a hole.
func temporary(c *call) value {
	name := joinPaths(true, temporaryRoot(c).text, "tmp"+word.Name)
	if folder, ok := c.setting("dir DIR"); ok {
		name = joinPaths(true, folder, "tmp"+word.Name)
	} else if c.name == "mkdtemp" && c.family == javaScript {
		name = c.word(0) + word.Name
	}
	switch c.name {
	case "mkstemp":
		return listOf(value{}, text(name))
	case "NamedTemporaryFile":
		return value{kind: fileKind, text: name}
	}
	return c.yield(text(name))
}

func exists(*call) value { return boolean(unfiltered) }
