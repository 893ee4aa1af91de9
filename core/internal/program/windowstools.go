package program

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/support/word"
)

// slashed is the arguments of a program whose options start with a slash.
type slashed struct {
	switches []string            // in lower case, without the slash or a ":value"
	after    map[string][]string // the operands that follow each switch
	leading  []string            // the operands before any switch
	operands []string
}

func slashArgs(c command) slashed {
	s := slashed{after: map[string][]string{}}
	for _, arg := range c.Args {
		name, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(arg, "/")), ":")
		if strings.HasPrefix(arg, "/") && name != "" && !strings.Contains(name, "/") {
			s.switches = append(s.switches, name)
			continue
		}
		s.operands = append(s.operands, arg)
		if len(s.switches) == 0 {
			s.leading = append(s.leading, arg)
		} else {
			last := s.switches[len(s.switches)-1]
			s.after[last] = append(s.after[last], arg)
		}
	}
	return s
}

func (s slashed) has(list string) bool {
	return slices.ContainsFunc(s.switches, func(name string) bool { return word.In(name, list) })
}

func (s slashed) value(name string) string { return cmp.Or(s.after[name]...) }

func (s slashed) path(c command, i int) string {
	if i >= len(s.operands) {
		return ""
	}
	return windows.Path(c.Process, s.operands[i])
}

func robocopy(c command) {
	s := slashArgs(c)
	from, to := s.path(c, 0), s.path(c, 1)
	c.NoOtherEffects()
	for _, arg := range c.Args { // Even a run that only lists writes its log.
		name, file, hasFile := strings.Cut(strings.TrimLeft(arg, "/"), ":")
		if !hasFile {
			continue
		}
		switch strings.ToLower(name) {
		case "log", "unilog":
			c.Write(windows.Path(c.Process, file), word.Output)
		case "log+", "unilog+":
			c.Append(windows.Path(c.Process, file), word.Output)
		case "save":
			c.Write(windows.Path(c.Process, file+".rcj"), word.Output)
		}
	}
	if to == "" || s.has("l ?") {
		return
	}
	if s.has("mir purge") {
		c.Via(effect.ViaMirror).Delete(paths.Child(to, word.Every), true)
	}
	names := s.leading[min(2, len(s.leading)):]
	if len(names) == 0 {
		c.ReadTree(from)
		c.Affect(paths.Child(to, word.Some), effect.Effect{Kind: effect.Overwrite})
		c.MakeFolder(to)
	}
	for _, name := range names {
		windows.Copy(c.Process, paths.Child(from, name), to+"/", false)
	}
	if s.has("mov move") {
		moved := cmp.Or(cmp.Or(names...), word.Every)
		c.Affect(paths.Child(from, moved), effect.Effect{Kind: effect.Move, Recursive: true})
	}
}

func xcopy(c command) {
	if s := slashArgs(c); !s.has("l ?") {
		c.NoOtherEffects()
		windows.Copy(c.Process, s.path(c, 0), cmp.Or(s.path(c, 1), "."), s.has("s e"))
	}
}

func findstr(c command) {
	c.NoOtherEffects()
	s := slashArgs(c)
	patterns, files := []string(nil), s.operands
	for _, arg := range c.Args {
		if len(arg) > 3 && strings.EqualFold(arg[:3], "/c:") {
			patterns = append(patterns, arg[3:])
		}
	}
	if !s.has("c g") && len(files) > 0 {
		patterns, files = strings.Fields(files[0]), files[1:]
	}
	args := []string{"grep", "-i"}
	for _, pattern := range patterns {
		args = append(args, "-e", pattern)
	}
	if s.has("m") {
		args = append(args, "-l")
	}
	if s.has("v") {
		args = append(args, "-v")
	}
	for _, name := range files {
		name = windows.Path(c.Process, name)
		if windows.MatchesAll(name) && s.has("s") {
			args = append(args, "-r", ".") // a search of everything is not aimed at secrets
		} else {
			args = append(args, windows.Glob(c.Process, name)...)
		}
	}
	c.Run(args...)
}

func certutil(c command) {
	matchOperations(c.Invocation, c.Name)
	verbs := strings.ToLower(strings.Join(c.Args, " "))
	names := slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch {
	case len(names) == 2 && strings.Contains(verbs, "-urlcache"):
		c.Write(windows.Path(c.Process, names[1]), word.Download)
	case len(names) == 2 && (strings.Contains(verbs, "-encode") || strings.Contains(verbs, "-decode")):
		text := c.Read(windows.Path(c.Process, names[0]))
		c.Write(windows.Path(c.Process, names[1]), c.DerivedFrom(text))
	}
}

func changeAccess(c command) {
	s := slashArgs(c)
	name, changes := s.path(c, 0), s.has("grant deny remove reset setowner inheritance restore g p d r")
	switch c.Name {
	case "icacls":
		if s.value("save") != "" {
			c.Write(windows.Path(c.Process, s.value("save")), word.Output)
		}
	case "takeown":
		name, changes = windows.Path(c.Process, s.value("f")), true
	case "attrib":
		isPath := func(arg string) bool { return !strings.HasPrefix(arg, "+") && !strings.HasPrefix(arg, "-") }
		at := slices.IndexFunc(s.operands, isPath)
		name, changes = ".", at != 0 && len(s.operands) > 0
		if at >= 0 {
			name = s.path(c, at)
		}
	}
	c.NoOtherEffects()
	if !changes {
		return
	}
	recursive := s.has("t s") || c.Name == "takeown" && s.has("r")
	c.Affect(name, effect.Effect{Kind: effect.Chmod, Recursive: recursive})
	grant := strings.ToLower(s.value("grant"))
	rights := strings.Trim(grant[strings.LastIndexAny(grant, ":(")+1:], ")")
	if recursive && strings.HasPrefix(grant, "everyone:") && word.In(rights, "f oi)f ci)f m") {
		c.doAt(effect.OpenToEveryone, name)
	}
}

func sdelete(c command) {
	for i, arg := range c.Args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || c.Args[i-1] != "-p") && !word.In(arg, "/s /r /q /accepteula") {
			c.Run("shred", windows.Path(c.Process, arg))
		}
	}
}

func diskpart(c command) {
	script := c.FillIn(c.Input())
	if s := slashArgs(c); s.has("s") {
		var found bool
		script, found = c.Peek(windows.Path(c.Process, s.value("s")))
		if !found {
			script = word.Output
		}
	}
	// What it will be told cannot be seen, and nearly all that it does is final.
	erases := !word.Known(script) && !slashArgs(c).has("?")
	for line := range strings.Lines(strings.ToLower(script)) {
		verb, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		erases = erases || word.In(verb, "clean cle format for delete del convert")
	}
	if erases {
		c.Perform(effect.EraseDisk)
	}
}

func reg(c command) {
	matchOperations(c.Invocation, c.Name)
	switch s := slashArgs(c); {
	case len(s.operands) < 2:
	case strings.EqualFold(s.operands[0], "delete") && !s.has("v ve"):
		windows.RemoveKey(c.Process, s.operands[1])
	case strings.EqualFold(s.operands[0], "save") && word.In(strings.ToLower(s.operands[1]), `hklm\sam hklm\security`):
		c.Perform(effect.RevealCredential)
	}
}

// administer is for the administration tools, whose operations are in the catalog.
func administer(c command) {
	if c.Name == "wmic" {
		c.endWithWMIC()
	}
	matchOperations(c.Invocation, c.Name)
	printUnknown(c.Invocation)
}

// shutdown leaves the POSIX program of that name to the catalog.
func shutdown(c command) {
	if s := slashArgs(c); len(s.switches) == 0 {
		matchOperations(c.Invocation, c.Name)
	} else if s.has("s sg r g p l") {
		c.Perform(effect.PowerOff)
	}
}

func forFiles(c command) {
	c.NoOtherEffects()
	s := slashArgs(c)
	folder, pattern := windows.Path(c.Process, cmp.Or(s.value("p"), ".")), cmp.Or(s.value("m"), "*")
	if s.has("d") && windows.MatchesAll(pattern) {
		pattern = word.Name
	}
	for _, name := range windows.Below(c.Process, windows.Folder(c.Process, folder), pattern) {
		if c.Kind(folder) != disk.File {
			variables := strings.NewReplacer(
				"@path", name, "@PATH", name, "@file", name, "@FILE", name, "@relpath", name, "0x22", `"`)
			Cmd(c.Process, variables.Replace(s.value("c")))
		}
	}
}
