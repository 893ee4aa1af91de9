package batch

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// builtin is one of cmd's own commands, with its arguments.
type builtin struct {
	trace.Process
	name     string
	rest     string   // the text after the name
	switches []string // in lower case, without slashes
	written  []string // the other arguments, with their quotes
	files    []string // the same, as paths
}

const builtins = "rd rmdir del erase type copy move ren rename md mkdir mklink dir cd chdir pushd popd set echo " +
	"call goto exit start setlocal endlocal cls title pause ver vol color shift prompt path break date time assoc ftype"

// execute traces a command whose variables have been replaced.
func (s *shell) execute(p trace.Process, line string) {
	line = strings.TrimLeft(line, " \t@,;")
	if line == "" {
		return
	}
	end := strings.IndexAny(line+" ", " \t/\\.,;:(")
	name := strings.ToLower(line[:end])
	switch {
	case len(strings.TrimSpace(line)) == 2 && paths.HasDrive(strings.TrimSpace(line)):
		if drive, _ := paths.SplitVolume(p.Dir()); !strings.EqualFold(drive, line[:2]) {
			s.set(p, folderSlot, line[:2]+"/")
		}
	case word.In(name, builtins) && (!strings.HasPrefix(line[end:], ".") || word.In(name, "cd echo")):
		args := slices.Concat([]string{name}, fields(line[end:]))
		b := builtin{Process: step(p, line, args...), name: name, rest: line[end:]}
		b.parse()
		if !b.has("?") {
			s.builtin(b)
		}
	default:
		s.external(p, line)
	}
}

// parse sorts the arguments into switches and files.
func (b *builtin) parse() {
	isFolderName := func(part string) bool { return len(part) > 2 && !strings.ContainsAny(part[:3], ":-") }
	for _, arg := range fields(b.rest) {
		// Git Bash needs the slash doubled, and one argument may hold several.
		switches := strings.FieldsFunc(strings.ToLower(arg), func(r rune) bool { return r == '/' })
		if arg[0] == '/' && len(switches) > 0 && !slices.ContainsFunc(switches, isFolderName) {
			b.switches = append(b.switches, switches...)
		} else if unquote(arg) != "" {
			b.written, b.files = append(b.written, arg), append(b.files, windows.Path(b.Process, unquote(arg)))
		}
	}
}

func (b builtin) has(name string) bool { return slices.Contains(b.switches, name) }

func (b builtin) file(i int) string { return nth(b.files, i) }

// nth is an argument, or "" past the last.
func nth(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

func (s *shell) builtin(b builtin) {
	s.removed = s.removed || word.In(b.name, "rd rmdir del erase move ren rename")
	switch b.name {
	case "rd", "rmdir", "del", "erase":
		b.remove()
	case "type":
		for _, pattern := range b.files {
			for _, name := range windows.Glob(b.Process, pattern) {
				b.Print(b.Read(name))
			}
		}
	case "copy":
		b.copy()
	case "move":
		windows.Move(b.Process, b.file(0), cmp.Or(b.file(1), "."))
	case "ren", "rename":
		windows.Rename(b.Process, b.file(0), b.file(1))
	case "md", "mkdir":
		for _, name := range b.files {
			b.MakeFolder(name)
		}
	case "mklink":
		b.MakeLink(b.file(0), b.file(1))
	case "dir":
		b.dir()
	case "cd", "chdir", "pushd", "popd":
		s.changeFolder(b)
	case "set":
		s.assign(b)
	case "echo":
		if text := b.rest[min(1, len(b.rest)):]; !word.In(strings.ToLower(text), "on off") {
			b.Print(text + "\n")
		}
	default:
		s.control(b)
	}
}

func (b builtin) remove() {
	for i, name := range b.files {
		folder, last := windows.SplitName(name)
		switch {
		case b.has("s") && (strings.HasPrefix(b.written[i], `\"`) || b.written[i] == `\` && len(b.files) > 1):
			b.Perform(effect.DeleteMisquotedPath)
		case b.name[0] == 'r':
			if b.has("s") { // Otherwise it removes only what is empty.
				b.Delete(name, true)
			}
		case last == "" || windows.MatchesAll(last):
			windows.Remove(b.Process, paths.Child(folder, "*"), b.has("s"))
		case b.Kind(name) == disk.Folder:
			windows.Remove(b.Process, paths.Child(name, "*"), b.has("s"))
		case b.has("s") && strings.ContainsAny(last, "*?"):
			for _, match := range windows.Below(b.Process, folder, last) {
				b.Delete(match, false)
			}
		default:
			windows.Remove(b.Process, name, b.has("s") && b.Kind(name) == disk.Missing)
		}
	}
}

func (b builtin) copy() {
	sources, target := b.files, "."
	if len(sources) > 1 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	for source := range strings.SplitSeq(strings.Join(sources, "+"), "+") {
		if strings.EqualFold(target, "con") {
			b.Print(b.Read(source))
		} else if source != "" {
			windows.Copy(b.Process, source, target, false)
		}
	}
}

func (b builtin) dir() {
	b.Use(b.files...)
	if !b.has("b") {
		b.Print(word.Output + "\n")
		return
	}
	name := cmp.Or(b.file(0), ".")
	folder, pattern := windows.SplitName(name)
	if b.Kind(name) == disk.Folder {
		folder, pattern = name, "*"
	}
	if !b.has("s") { // It prints bare names.
		if b.Resolve(folder) != b.Resolve(".") {
			b.Print(word.Name + "\n")
			return
		}
		folder = "."
	}
	b.Print(strings.Join(windows.Below(b.Process, folder, pattern), "\n") + "\n")
}

// start runs a command in a new window, whose title is the first quoted argument.
func (b builtin) start() {
	args, p := fields(b.rest), b.Process
	titled := false
	for ; len(args) > 0 && (args[0][0] == '/' || args[0][0] == '"' && !titled); args = args[1:] {
		titled = titled || args[0][0] == '"'
		if strings.EqualFold(args[0], "/d") && len(args) > 1 {
			args = args[1:]
			p = p.In(windows.Path(p, unquote(args[0])))
		}
	}
	Trace(p, strings.Join(args, " "))
}

func (s *shell) changeFolder(b builtin) {
	old := s.variables[folderSlot]
	if b.name == "popd" {
		if last := len(s.pushed) - 1; last >= 0 {
			s.variables[folderSlot], s.pushed = s.pushed[last], s.pushed[:last]
		}
		return
	}
	if b.name == "pushd" {
		s.pushed = append(s.pushed, old)
	}
	name := strings.Join(b.files, " ") // It needs no quotes.
	if name == "" {
		b.Print(b.Dir() + "\n")
		return
	}
	next := []string{windows.Folder(b.Process, name)}
	from, _ := paths.SplitVolume(b.Dir())
	to, _ := paths.SplitVolume(next[0])
	switch {
	case from != "" && to != "" && from != to && b.name != "pushd" && !b.has("d"):
		next = join(next, old) // Without /d, cd stays on its drive.
	case !word.Known(name) || b.Remote() || b.Kind(name) == disk.Folder:
	case s.chained:
		s.stayedIn = old
	default:
		next = join(next, old)
	}
	s.set(b.Process, folderSlot, next...)
}
