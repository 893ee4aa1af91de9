package place

import (
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// AffectsEverything reports whether a change to the file at p reaches beyond any one
// project: it lies in a system folder, or is run at each login or in each new shell.
func (m *Map) AffectsEverything(p string) bool {
	inHome, _ := m.below(m.Home, p)
	if inHome == "" {
		return inSystemFolder(strings.ToLower(p))
	}
	inHome = strings.ToLower(inHome)
	return slices.ContainsFunc(startUpPlaces, func(place string) bool { return paths.Within(place, inHome) })
}

// startUpPlaces are the files and folders below a home, in lower case, whose contents
// run without anybody starting them.
var startUpPlaces = []string{
	".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".bashrc.d",
	".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout", ".config/zsh", ".oh-my-zsh",
	".cshrc", ".tcshrc", ".kshrc", ".login", ".config/fish", ".config/nushell",
	".xinitrc", ".xprofile", ".xsession", ".pam_environment", ".gitconfig", ".config/git",
	".config/autostart", ".config/systemd", ".config/environment.d", ".local/share/systemd",
	"library/launchagents", ".config/powershell", "documents/powershell", "documents/windowspowershell",
	"appdata/roaming/microsoft/windows/start menu/programs/startup",
}

func inSystemFolder(lower string) bool {
	_, rest := paths.SplitVolume(lower)
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(rest, "/private/"), "/"), "/")
	return strings.HasPrefix(first, "program files") || word.In(first,
		"bin boot dev etc lib lib32 lib64 nix opt proc run sbin snap sys usr var "+
			"applications library system windows programdata")
}
