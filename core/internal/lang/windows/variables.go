package windows

import (
	"cmp"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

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
