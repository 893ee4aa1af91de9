package powershell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// path respells a file's name, with the forms that only PowerShell has.
func (s *session) path(p trace.Process, name string) string {
	if provider, rest, ok := strings.Cut(name, "::"); ok && strings.HasSuffix(strings.ToLower(provider), "filesystem") {
		name = rest
	}
	switch drive, rest := providerOf(name); {
	case drive == "temp":
		return s.temporary() + paths.FromWindows(rest)
	case startsAtHome(name):
		return p.Home() + paths.FromWindows(name[1:])
	}
	return windows.Path(p, name)
}

func startsAtHome(name string) bool {
	return name == "~" || strings.HasPrefix(name, "~/") || strings.HasPrefix(name, `~\`)
}

func (s *session) temporary() string {
	return paths.Child(paths.FromWindows(s.get("env:TEMP").String()), "")
}

// providerOf names the drive of a path that is not a file's, such as Env:\PATH.
func providerOf(name string) (drive, rest string) {
	const providers = "env hklm hkcu hkcr registry variable function alias cert wsman iis temp"
	drive, rest, found := strings.Cut(name, ":")
	drive = strings.ToLower(drive)
	if !found || !word.In(drive, providers) {
		return "", name
	}
	return drive, strings.TrimLeft(rest, `\/`)
}

// targets lists the paths that a cmdlet is given, with their wildcards.
func (c *call) targets() (names []string) {
	items := slices.Concat(c.value("path"), c.value("literalpath"))
	if !c.has("path") && !c.has("literalpath") {
		items = c.input
	}
	for _, it := range items {
		name := it.text
		for _, field := range []string{"fullname", "path"} {
			name = cmp.Or(it.fields[field].String(), name)
		}
		if name != "" {
			names = append(names, c.path(c.p, name))
		}
	}
	return names
}

// files lists the files among the targets, with wildcards expanded.
func (c *call) files() (names []string) {
	for _, name := range c.targets() {
		switch drive, _ := providerOf(name); {
		case drive != "":
		case c.has("literalpath"):
			names = append(names, name)
		default:
			names = append(names, c.without(windows.Glob(c.p, name))...)
		}
	}
	return names
}

// without applies -Include and -Exclude to the names that are known.
func (c *call) without(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		matches := func(pattern string) bool { return windows.Match(pattern, path.Base(name)) }
		excluded := slices.ContainsFunc(c.value("exclude").strings(), matches)
		included := len(c.patterns()) == 0 || slices.ContainsFunc(c.patterns(), matches)
		return (excluded || !included) && word.Known(name) && c.p.Kind(name) == disk.File
	})
}

func (c *call) patterns() []string {
	return slices.Concat(c.value("include"), c.value("filter")).strings()
}

// matching stands for the files in a folder that fit one of the patterns.
func (c *call) matching(folder string, patterns []string) (names []string) {
	for _, pattern := range patterns {
		if c.on("recurse") || c.has("depth") || windows.MatchesAll(pattern) {
			names = append(names, windows.Below(c.p, folder, pattern)...)
		} else {
			names = append(names, windows.Glob(c.p, paths.Child(folder, pattern))...)
		}
	}
	return c.without(names)
}

func removeItem(c *call) value {
	recursive := c.on("recurse")
	c.removed = true
	// A stray argument is an error, but shows what the command was meant to delete.
	if len(c.rest) > 0 && c.rest[0].block != nil {
		c.named["path"] = text(c.text("path") + "{" + c.rest[0].text + "}")
	} else if c.has("path") {
		c.named["path"] = slices.Concat(c.value("path"), c.rest)
	}
	if len(c.input) == 1 && word.HoldsFile(c.input[0].text) {
		c.input = lines(strings.ReplaceAll(c.p.FillIn(c.input[0].text), "\r", ""))
	}
	for _, name := range c.targets() {
		if recursive && c.unread != nil && word.Known(name) && !paths.Below(c.p.Resolve("."), c.p.Resolve(name)) {
			c.unread.Perform(effect.DeleteInUnreadCode)
		}
		folder, last := windows.SplitName(name)
		switch drive, rest := providerOf(name); {
		case drive == "env":
			c.set(envPrefix+rest, nil)
		case drive == "registry":
			windows.RemoveKey(c.p, rest)
		case strings.HasPrefix(drive, "hk"):
			windows.RemoveKey(c.p, name)
		case drive != "" || c.has("stream"):
		case c.piped && word.StartsUnknown(name):
			c.p.Delete(word.Input, recursive)
		case len(c.patterns()) > 0 && c.p.Kind(name) != disk.File:
			if !windows.MatchesAll(last) {
				folder = name
			}
			for _, match := range c.matching(folder, c.patterns()) {
				c.p.Delete(match, recursive)
			}
		case c.has("literalpath"):
			c.p.Delete(name, recursive)
		default:
			windows.Remove(c.p, name, recursive)
		}
	}
	return nil
}

func getChildItem(c *call) (out value) {
	targets := c.targets()
	if len(targets) == 0 {
		targets = []string{"."}
	}
	for _, name := range targets {
		if drive, rest := providerOf(name); drive != "" {
			out = append(out, c.providerItems(drive, rest)...)
			continue
		}
		c.p.Use(name)
		folder, last := windows.SplitName(name)
		found, patterns := []string{name}, c.patterns()
		if !strings.ContainsAny(last, "*?") {
			folder, last = name, "*"
		}
		if len(patterns) == 0 {
			patterns = []string{last}
		}
		if c.p.Kind(name) != disk.File {
			found = c.matching(folder, patterns)
		}
		for _, match := range found {
			out = append(out, c.found(match))
		}
	}
	return out
}

// found is the item for a file, which keeps its place when the folder changes.
func (c *call) found(name string) item {
	name = windows.Folder(c.p, name)
	if name == paths.Child(c.p.Resolve(c.temporary()), word.Every) {
		name = strings.ReplaceAll(name, word.Every, word.Some)
	}
	return file(name)
}

// providerItems lists what a drive that is not a disk holds. Only Env: is known.
func (c *call) providerItems(drive, pattern string) (out value) {
	if drive != "env" {
		return text(drive + ":" + pattern + "/" + word.Name)
	}
	for _, entry := range c.p.Environ() {
		if name, content, _ := strings.Cut(entry, "="); pattern == "" || windows.Match(pattern, name) {
			if c.on("name") {
				entry = name
			}
			fields := map[string]value{"name": text(name), "key": text(name), "value": text(content)}
			out = append(out, item{text: entry, fields: fields})
		}
	}
	return out
}

func getItem(c *call) (out value) {
	for _, name := range c.targets() {
		if drive, rest := providerOf(name); drive != "" {
			out = append(out, c.providerItems(drive, rest)...)
		}
	}
	for _, name := range c.files() {
		c.p.Use(name)
		out = append(out, c.found(name))
	}
	return out
}

// testPath is certain only of a file that is there: a program may have made others.
func testPath(c *call) value {
	names := c.files()
	c.p.Use(names...)
	if len(names) == 1 && !c.removed && !c.has("pathtype") && c.p.Kind(names[0]) == disk.File {
		return boolean(true)
	}
	return number()
}

func getContent(c *call) (out value) {
	for _, name := range c.targets() {
		if drive, rest := providerOf(name); drive == "env" {
			out = append(out, c.get(envPrefix+rest)...)
		}
	}
	for _, name := range c.files() {
		if c.loading {
			c.p.Use(name)
			out = append(out, item{text: c.p.HoleFor(name)})
		} else {
			out = append(out, item{text: c.p.Read(name)})
		}
	}
	return out
}

// loadsEnvironment reports whether a pipeline does nothing with a file's lines but
// set variables from them, as `source .env` does.
func (s *session) loadsEnvironment(n *node) bool {
	const commands = "get-content gc cat type foreach-object foreach % where-object where ? set-item si"
	const methods = "setenvironmentvariable split trim trimstart trimend startswith contains indexof " +
		"substring isnullorwhitespace"
	source := strings.ToLower(n.text)
	setsVariables := strings.Contains(source, "setenvironmentvariable") || strings.Contains(source, "set-item")
	if len(n.kids) < 2 || !setsVariables {
		return false
	}
	only := true
	s.visit(n, func(n *node) bool {
		switch n.kind {
		case command:
			only = only && word.In(strings.ToLower(n.kids[0].text), commands)
		case method:
			only = only && word.In(strings.ToLower(n.kids[0].text), methods)
		case redirection:
			only = false
		}
		return only
	})
	return only
}

func setContent(c *call) value {
	content := slices.Concat(c.value("value"), c.value("inputobject"))
	if c.has("filepath") {
		c.named["path"] = c.value("filepath")
	}
	if c.has("variable") {
		c.set(c.text("variable"), c.input)
		return c.input
	}
	if c.has("path") || c.has("literalpath") {
		content = append(content, c.input...)
	}
	for _, name := range c.files() {
		if c.on("append") || word.In(c.name, "add-content ac") {
			c.p.Append(name, content.lines())
		} else {
			c.p.Write(name, content.lines())
		}
	}
	if strings.HasPrefix(c.name, "tee") {
		return c.input
	}
	return nil
}

func newItem(c *call) (out value) {
	targets, class := c.targets(), strings.ToLower(c.text("itemtype")+c.text("type"))
	if len(targets) == 0 {
		targets = []string{"."}
	}
	for _, name := range targets {
		if c.has("name") {
			name = paths.Child(name, paths.FromWindows(c.text("name")))
		}
		switch drive, _ := providerOf(name); {
		case drive != "":
		case word.In(c.name, "mkdir md") || strings.HasPrefix(class, "d"):
			c.p.MakeFolder(name)
		case word.In(class, "symboliclink junction hardlink"):
			c.p.MakeLink(name, c.path(c.p, c.text("target")+c.text("value")))
		case c.on("force") || c.p.Kind(name) == disk.Missing:
			c.p.Write(name, c.text("value"))
		}
		out = append(out, c.found(name))
	}
	return out
}

// copyItem also serves Move-Item.
func copyItem(c *call) value {
	to := c.path(c.p, cmp.Or(c.text("destination"), "."))
	if c.piped && !c.has("destination") { // The one positional argument is where they go.
		to = c.path(c.p, cmp.Or(c.text("path"), "."))
		delete(c.named, "path")
	}
	for _, from := range c.files() {
		switch {
		case word.In(c.name, "move-item mi mv move"):
			c.removed = true
			windows.Move(c.p, from, to)
		case c.has("tosession"):
			c.p.SendAway(c.p.ReadTree(from))
		default:
			windows.Copy(c.p, from, to, c.on("recurse"))
		}
	}
	return nil
}

func renameItem(c *call) value {
	name := c.value("newname")
	if len(name) != 1 || name[0].block != nil {
		name = number()
	}
	for _, from := range c.files() {
		c.removed = true
		windows.Rename(c.p, from, paths.FromWindows(name.String()))
	}
	return nil
}

func compressArchive(c *call) value {
	var contents value
	for _, name := range c.files() {
		contents = append(contents, item{text: c.p.ReadTree(name)})
	}
	c.p.Write(c.path(c.p, c.text("destinationpath")), c.derive(contents).String())
	return nil
}

func expandArchive(c *call) value {
	folder := c.path(c.p, cmp.Or(c.text("destinationpath"), "."))
	c.p.MakeFolder(folder)
	c.p.Affect(paths.Child(folder, word.Some), effect.Effect{Kind: effect.Write})
	return nil
}

func setACL(c *call) value {
	for _, name := range c.files() {
		c.p.Affect(name, effect.Effect{Kind: effect.Chmod, Recursive: strings.Contains(name, word.Every)})
	}
	return nil
}

func setItem(c *call) value {
	if drive, rest := providerOf(c.text("path")); drive == "env" {
		c.set(envPrefix+rest, c.value("value"))
	}
	return nil
}
