package git

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// Config is git's settings for one work tree, by their lower-case names.
type Config map[string]string

// ReadConfig reads the files of git-config(1), and those that they include. A
// work tree's git folder and the one that all share are the same for the main one.
func ReadConfig(h *host.Host, gitFolder, commonFolder string) Config {
	r := configReader{host: h, gitFolder: gitFolder, commonFolder: commonFolder, config: Config{}}
	r.readAll()
	return r.config
}

func (r *configReader) readAll() {
	h := r.host
	var files []string
	if !isTrue(h.Getenv("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, systemConfigFiles(h)...)
	}
	if global, set := h.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		files = append(files, global)
	} else {
		files = append(files, userFolder(h)+"/config", h.Home+"/.gitconfig")
	}
	for _, file := range append(files, r.commonFolder+"/config") {
		r.read(h.Path(file))
	}
	if r.config.IsOn("extensions.worktreeconfig") {
		r.read(r.gitFolder + "/config.worktree")
	}
}

// systemConfigFiles lists where the git on PATH may keep the system's settings. The
// place is fixed when git is built, and is usually "etc" beside its "bin".
func systemConfigFiles(h *host.Host) []string {
	if file, set := h.LookupEnv("GIT_CONFIG_SYSTEM"); set {
		return []string{file}
	}
	files := []string{"/etc/gitconfig"}
	switch prefix := paths.Dir(paths.Dir(h.LookPath("git"))); {
	case prefix == "/usr" && h.FoldCase: // Apple's git, which lies with the developer tools
		return append(files, "/Library/Developer/CommandLineTools/usr/share/git-core/gitconfig",
			"/Applications/Xcode.app/Contents/Developer/usr/share/git-core/gitconfig")
	case prefix == "/usr" || prefix == "/" || !paths.IsAbs(prefix):
		return files
	case h.Windows && word.In(path.Base(prefix), "mingw64 mingw32 clangarm64 ucrt64 usr"):
		return append(files, paths.Dir(prefix)+"/etc/gitconfig")
	default:
		return append(files, prefix+"/etc/gitconfig")
	}
}

// Submodules lists the paths that a work tree's .gitmodules declares, sorted.
func Submodules(h *host.Host, top string) []string {
	r := configReader{host: h, config: Config{}}
	r.read(top + "/.gitmodules")
	var folders []string
	for name, value := range r.config {
		if strings.HasPrefix(name, "submodule ") && strings.HasSuffix(name, ".path") {
			folders = append(folders, value)
		}
	}
	slices.Sort(folders)
	return folders
}

// GlobalConfigFile is the file that `git config --global` writes.
func GlobalConfigFile(h *host.Host) string {
	if file, set := h.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		return file
	}
	usual, other := h.Home+"/.gitconfig", userFolder(h)+"/config"
	_, usualErr := h.FS.Lstat(usual)
	_, otherErr := h.FS.Lstat(other)
	if usualErr != nil && otherErr == nil {
		return other
	}
	return usual
}

func userFolder(h *host.Host) string { return h.Folder("XDG_CONFIG_HOME", ".config") + "/git" }

// IsOn reads an option that is off by default.
func (c Config) IsOn(name string) bool { return isTrue(c[name]) }

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "", "0", "false", "no", "off":
		return false
	}
	return true
}

// ExcludesFile is the user's own ignore rules for the work tree at top, or "".
func (c Config) ExcludesFile(h *host.Host, top string) string {
	file, set := c["core.excludesfile"]
	switch {
	case !set:
		return userFolder(h) + "/ignore"
	case file == "":
		return ""
	}
	return resolve(h, top, file)
}

func resolve(h *host.Host, folder, file string) string {
	return h.Abs(folder, strings.TrimPrefix(file, ":(optional)"))
}

type configReader struct {
	host                    *host.Host
	gitFolder, commonFolder string
	config                  Config
	files                   int
	// findsRemotes is set for a reader that is only after the addresses of remotes.
	findsRemotes bool
}

func (r *configReader) read(file string) {
	const maxFiles = 100 // includes can form a loop
	r.files++
	if r.files > maxFiles {
		return
	}
	text, _ := r.host.ReadText(file, 1<<20) // what cannot be read sets nothing
	var header, section string
	for rest := strings.ReplaceAll(text, "\r\n", "\n"); rest != ""; {
		rest = strings.TrimLeft(rest, " \t\n")
		if strings.HasPrefix(rest, "[") {
			header, rest = cutSection(rest[1:])
			section = strings.ToLower(header)
			continue
		}
		var key, value string
		key, value, rest = cutSetting(rest)
		switch {
		case key == "":
		case key == "path" && (section == "include" || strings.HasPrefix(section, "includeif ")):
			if section == "include" || r.holds(conditionIn(header), file) {
				r.read(resolve(r.host, paths.Dir(file), value))
			}
		default:
			r.config[section+"."+key] = value
		}
	}
}

// cutSection ends at the first bracket outside quotes.
func cutSection(text string) (section, rest string) {
	for i, quoted := 0, false; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case text[i] == ']' && !quoted:
			return text[:i], text[i+1:]
		}
	}
	return "", ""
}

// cutSetting takes one line, and those that continue it. A comment has no key.
func cutSetting(text string) (key, value, rest string) {
	end := strings.IndexAny(text, "=#;\n")
	if end < 0 {
		end = len(text)
	}
	key = strings.ToLower(strings.TrimSpace(text[:end]))
	if text, assigned := strings.CutPrefix(text[end:], "="); assigned {
		value, rest = cutValue(strings.TrimLeft(text, " \t"))
		return key, value, rest
	}
	_, rest, _ = strings.Cut(text[end:], "\n")
	return key, "true", rest
}

func cutValue(text string) (value, rest string) {
	var out []byte
	at, kept, quoted := 0, 0, false // blanks after kept count only if more follows
	for ; at < len(text) && text[at] != '\n' && (quoted || text[at] != '#' && text[at] != ';'); at++ {
		switch c := text[at]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && at+1 < len(text):
			at++
			if i := strings.IndexByte(`ntb"\`, text[at]); i >= 0 {
				out = append(out, "\n\t\b\"\\"[i])
			}
		default:
			out = append(out, c)
			if !quoted && (c == ' ' || c == '\t') {
				continue
			}
		}
		kept = len(out)
	}
	_, rest, _ = strings.Cut(text[at:], "\n")
	return string(out[:kept]), rest
}
