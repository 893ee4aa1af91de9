package powershell

import (
	"slices"
	"strings"

	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
)

func invokeExpression(c *call) (out value) {
	code := slices.Concat(c.input, c.value("command")).lines()
	emit := func(v value) { out = append(out, v...) }
	if name, ok := c.p.SourceOf(strings.TrimSpace(code)); ok {
		return c.script(name, nil)
	}
	c.eval(c.p.FillIn(code), nil, emit)
	return out
}

// invokeCommand runs script blocks, on another machine if one is named.
func invokeCommand(c *call) (out value) {
	var args []argument
	for _, it := range slices.Concat(c.value("argumentlist"), c.value("args")) {
		args = append(args, positional(value{it}))
	}
	c.scoped(func() {
		host := c.text("computername") + c.text("cn") + c.text("hostname") + c.text("session") + c.text("vmname")
		if host != "" {
			base, dir := c.base, c.stored(folderSlot)
			defer func() {
				c.base = base
				c.set(folderSlot, dir)
			}()
			c.base = base.On(trace.Machine{Name: host, Dir: trace.RemoteHome})
			c.set(folderSlot, text(trace.RemoteHome))
		}
		if c.has("filepath") {
			out = c.script(c.text("filepath"), args)
		}
		for _, it := range slices.Concat(c.value("scriptblock"), c.rest) {
			if it.block != nil {
				out = c.invoke(it.block, args, c.input)
			}
		}
	})
	return out
}

func importModule(c *call) value {
	if name := c.text("name"); strings.HasSuffix(name, ".psm1") || strings.HasSuffix(name, ".ps1") {
		return c.script(name, nil)
	}
	return nil
}

func startProcess(c *call) value {
	args := windows.Split(slices.Concat(c.value("argumentlist"), c.value("args")).String())
	dir := c.stored(folderSlot)
	if c.has("workingdirectory") {
		c.enter(c.text("workingdirectory"))
	}
	out := c.program(append([]string{c.text("filepath")}, args...), nil, false)
	c.set(folderSlot, dir)
	if c.has("redirectstandardoutput") {
		c.p.Write(c.path(c.p, c.text("redirectstandardoutput")), out.lines())
		return nil
	}
	c.p.ShowAgent(out.lines())
	return nil
}
