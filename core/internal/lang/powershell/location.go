package powershell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/support/word"
)

func setLocation(c *call) value {
	if strings.HasPrefix(c.name, "push") {
		c.set(stackSlot, slices.Concat(c.variables[stackSlot], text(c.p.Dir())))
	} else if len(c.args) == 0 && !c.piped {
		c.enter("~")
	}
	for _, name := range c.targets() {
		c.enter(name)
	}
	return nil
}

// enter changes the working folder. If that fails, PowerShell carries on where it was.
func (c *call) enter(name string) {
	name = c.path(c.p, name)
	if drive, _ := providerOf(name); drive != "" || name == "-" {
		name = word.Given
	}
	next, old := text(windows.Folder(c.p, name)), text(c.p.Dir())
	onError := cmp.Or(c.text("erroraction"), c.text("ea"), c.stored("erroractionpreference").String())
	stops := strings.EqualFold(onError, "stop")
	switch {
	case stops || !word.Known(name) || c.p.Remote() || c.p.Kind(name) == disk.Folder:
	case c.chained:
		c.stayedIn = old
	default:
		next = oneOf(next, old)
	}
	c.set(folderSlot, next)
}

func popLocation(c *call) value {
	if stack := c.variables[stackSlot]; len(stack) > 0 {
		c.set(folderSlot, stack[len(stack)-1:])
		c.set(stackSlot, stack[:len(stack)-1])
	}
	return nil
}

func joinPath(c *call) (out value) {
	parents, children := c.value("path"), slices.Concat(c.value("childpath"), c.value("additionalchildpath"), c.rest)
	if c.piped {
		parents, children = c.input, slices.Concat(parents, children)
	}
	// Join-Path refuses an empty start.
	for _, start := range parents.mapText(given).strings() {
		out = append(out, c.join(append([]string{strings.TrimRight(start, `\/`)}, children.strings()...), "/")...)
	}
	return out
}

func splitPath(c *call) (out value) {
	for _, name := range c.targets() {
		switch {
		case c.on("leaf"):
			out = append(out, item{text: leaf(name)})
		case c.on("leafbase") || c.on("extension") || c.on("qualifier"):
			out = append(out, number()...)
		default:
			out = append(out, item{text: parent(name)})
		}
	}
	return out
}

func parent(name string) string {
	name = paths.Clean(paths.FromWindows(name))
	if word.StartsUnknown(name) && !strings.Contains(name, "/") {
		return word.Given
	}
	return paths.Dir(strings.ReplaceAll(name, word.Every, word.Some+"/"+word.Name))
}

// leaf is the last name of a path. One that stands for files of a folder must not
// start with a hole, which would make it any path at all.
func leaf(name string) string {
	name = path.Base(paths.FromWindows(name))
	if word.In(name, word.Every+" "+word.Some) {
		return "./" + name
	}
	return name
}
