// Package windows holds what PowerShell, cmd and Windows' own programs share:
// the spelling of paths, the standard variables, wildcards and command lines.
//
// None of it depends on the host being Windows, since WSL and remote sessions
// hand the same text to the same programs.
package windows

import (
	"cmp"
	"path"
	"strings"

	"safety-net/core/disk"
	"safety-net/core/paths"
	"safety-net/core/trace"
	"safety-net/core/word"
)

// Path respells a file name as package paths does.
func Path(p trace.Process, name string) string {
	if name = paths.FromWindows(name); !p.Host().FoldCase {
		name = asOnWindows(p, name)
	}
	drive, _ := paths.SplitVolume(p.Dir())
	switch {
	case len(name) >= 2 && paths.HasDrive(name[:2]) && strings.EqualFold(name[:2], drive) && len(name) > 2 && name[2] != '/':
		return name[2:] // C:build is relative
	case len(name) > 2 && paths.HasDrive(name[:2]) && name[2] != '/':
		return name[:2] + "/" + name[2:]
	case strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "//") && paths.FromGitBash(name) == name && !strings.HasPrefix(name, "/tmp/") && name != "/dev/null":
		return drive + name
	}
	return name
}

// asOnWindows finds what a name would mean if this host were Windows.
func asOnWindows(p trace.Process, name string) string {
	if rest, ok := paths.Rel(p.Home()+"/AppData/Local/Temp", name); ok {
		return paths.Child(Getenv(p, "TEMP"), rest)
	}
	folder, last := path.Split(name)
	if lower := strings.ToLower(last); lower != last && p.Kind(name) == disk.Missing && p.Kind(folder+lower) != disk.Missing {
		return folder + lower
	}
	return name
}

// Folder is the working folder after a change to name, as a word. Unlike
// [trace.Process.Dir] it can be kept in a variable and entered again.
func Folder(p trace.Process, name string) string {
	if word.StartsUnknown(name) {
		return name
	}
	return p.In(name).Dir()
}

// Getenv finds a variable whatever its case. Those that Windows always sets have
// their usual values, and any other that is missing is a hole.
func Getenv(p trace.Process, name string) string {
	upper := strings.ToUpper(name)
	for _, spelling := range []string{name, upper, strings.ToLower(name)} {
		if text, ok := p.LookupEnv(spelling); ok {
			return text
		}
	}
	return cmp.Or(standardVariable(p, upper), word.Unset)
}

func standardVariable(p trace.Process, name string) string {
	drive, folder := paths.SplitVolume(p.Home())
	switch name {
	case "USERPROFILE":
		return p.Home()
	case "HOMEDRIVE":
		return cmp.Or(drive, "/")
	case "HOMEPATH":
		return folder
	case "APPDATA":
		return p.Home() + "/AppData/Roaming"
	case "LOCALAPPDATA":
		return p.Home() + "/AppData/Local"
	case "ONEDRIVE":
		return p.Home() + "/OneDrive"
	case "TEMP", "TMP":
		if text, ok := p.LookupEnv("TEMP"); ok {
			return text
		}
		return "/tmp"
	case "USERNAME":
		return folder[strings.LastIndexByte(folder, '/')+1:]
	case "SYSTEMDRIVE":
		return "C:"
	case "SYSTEMROOT", "WINDIR":
		return "C:/Windows"
	case "COMSPEC":
		return "C:/Windows/System32/cmd.exe"
	case "PROGRAMFILES", "PROGRAMW6432":
		return "C:/Program Files"
	case "PROGRAMFILES(X86)":
		return "C:/Program Files (x86)"
	case "PROGRAMDATA", "ALLUSERSPROFILE":
		return "C:/ProgramData"
	case "PUBLIC":
		return "C:/Users/Public"
	}
	return ""
}

// Quote joins arguments into a command line.
func Quote(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		if quoted[i] = arg; arg == "" || strings.ContainsAny(arg, " \t") && !strings.Contains(arg, `"`) {
			quoted[i] = `"` + arg + `"`
		}
	}
	return strings.Join(quoted, " ")
}

// Split cuts a command line into arguments, as the C runtime does for a program.
func Split(line string) []string {
	var args []string
	var arg []byte
	quoted, started, slashes := false, false, 0
	for _, c := range []byte(line) {
		switch {
		case c == '"':
			arg, started = arg[:len(arg)-(slashes+1)/2], true
			if slashes%2 == 1 {
				arg = append(arg, c)
			} else {
				quoted = !quoted
			}
		case !quoted && strings.IndexByte(" \t\r\n", c) >= 0:
			if started {
				args = append(args, string(arg))
			}
			arg, started = arg[:0], false
		default:
			arg, started = append(arg, c), true
		}
		if slashes++; c != '\\' {
			slashes = 0
		}
	}
	if started {
		args = append(args, string(arg))
	}
	return args
}

// Run starts a program. Its model reads paths as the host does, so on other
// systems the arguments that are plainly Windows paths are respelled.
func Run(p trace.Process, args []string) {
	respelled := make([]string, len(args))
	for i, arg := range args {
		if respelled[i] = arg; i == 0 || !p.Host().Windows && isPath(p, arg) {
			respelled[i] = paths.FromWindows(arg)
		}
	}
	p.Run(respelled...)
}

func isPath(p trace.Process, arg string) bool {
	first, _, found := strings.Cut(strings.TrimPrefix(arg, "@"), `\`)
	if !found || first == "" || strings.ContainsAny(arg, "\n\"'|;") || strings.Contains(first, " /") {
		return false
	}
	return strings.Contains(first, "/") || first == "~" || p.Kind(first) == disk.Folder
}
