package git

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/paths"
)

// Config is git's settings for one work tree, by their lower-case names.
//
// The conditions of includeIf are not weighed: what such a file sets is empty here.
type Config map[string]string

// ReadConfig reads the files of git-config(1), and those that they include. A
// work tree's git folder and the one that all share are the same for the main one.
func ReadConfig(h *host.Host, gitFolder, commonFolder string) Config {
	var files []string
	if !isTrue(h.Getenv("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, cmp.Or(h.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global, set := h.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		files = append(files, global)
	} else {
		files = append(files, userFolder(h)+"/config", h.Home+"/.gitconfig")
	}
	r := configReader{host: h, config: Config{}}
	for _, file := range append(files, commonFolder+"/config") {
		r.read(h.Path(file), true)
	}
	if r.config.IsOn("extensions.worktreeconfig") {
		r.read(gitFolder+"/config.worktree", true)
	}
	return r.config
}

// Submodules lists the paths that a work tree's .gitmodules declares, sorted.
func Submodules(h *host.Host, top string) []string {
	r := configReader{host: h, config: Config{}}
	r.read(top+"/.gitmodules", true)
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
	host   *host.Host
	config Config
	files  int
}

func (r *configReader) read(file string, certain bool) {
	const maxFiles = 100 // includes can form a loop
	r.files++
	if r.files > maxFiles {
		return
	}
	text, _ := r.host.ReadText(file, 1<<20) // what cannot be read sets nothing
	section := ""
	for rest := strings.ReplaceAll(text, "\r\n", "\n"); rest != ""; {
		rest = strings.TrimLeft(rest, " \t\n")
		if strings.HasPrefix(rest, "[") {
			section, rest = cutSection(rest[1:])
			continue
		}
		var key, value string
		key, value, rest = cutSetting(rest)
		switch {
		case key == "":
		case key == "path" && (section == "include" || strings.HasPrefix(section, "includeif ")):
			r.read(resolve(r.host, paths.Dir(file), value), certain && section == "include")
		case certain:
			r.config[section+"."+key] = value
		default:
			r.config[section+"."+key] = ""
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
			return strings.ToLower(text[:i]), text[i+1:]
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
