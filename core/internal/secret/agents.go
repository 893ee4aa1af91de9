package secret

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/agent/layout"
	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// agentSecrets yields every coding agent's own sign-ins and settings.
func agentSecrets(yield func(*layout.Secrets) bool) {
	for _, agent := range layout.All {
		for i := range agent.Secrets {
			if !yield(&agent.Secrets[i]) {
				return
			}
		}
	}
}

// movedSecrets is where variables have moved agents' secrets to, in lower case.
type movedSecrets struct {
	folders map[*layout.Secrets]string
	// places holds those folders, and the single files that variables name.
	places []string
	// data holds the folders in which all programs keep their settings.
	data []string
}

func (f *Finder) movedFolders() *movedSecrets {
	if f.moved == nil {
		f.moved = f.findMoved()
	}
	return f.moved
}

func (f *Finder) findMoved() *movedSecrets {
	moved := &movedSecrets{folders: map[*layout.Secrets]string{}}
	for _, variable := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA", "LOCALAPPDATA"} {
		if folder := f.Host.Path(f.Host.Getenv(variable)); paths.IsAbs(folder) {
			moved.data = append(moved.data, strings.ToLower(paths.Clean(folder)))
		}
	}
	for secrets := range agentSecrets {
		if secrets.In.IsSet(f.Host) {
			folder := strings.ToLower(f.Disk.Real(secrets.In.On(f.Host), true))
			moved.folders[secrets] = folder
			moved.places = append(moved.places, folder)
		}
		if _, variable, ok := strings.Cut(secrets.Files, "$"); ok {
			moved.places = append(moved.places, strings.ToLower(f.Host.Path(f.Host.Getenv(variable))))
		}
	}
	return moved
}

// ofAgent is the first id that counts, of the patterns that take p for an agent's secret, or "".
func (f *Finder) ofAgent(p string, counts func(id string) bool) string {
	// Most paths are plainly none of these.
	places := f.homePlaces(p)
	if !strings.Contains(p, "/.") && !word.In(path.Ext(p), ".json .jsonc .toml") && len(places) < 2 &&
		!slices.ContainsFunc(f.movedFolders().places, func(place string) bool { return paths.Within(place, p) }) {
		return ""
	}
	if len(places) == 0 {
		places = []string{""}
	}
	for secrets := range agentSecrets {
		isAmong := func(inHome string) bool { return f.isAmong(secrets, p, inHome) }
		if slices.ContainsFunc(places, isAmong) && counts("secret.cli."+secrets.ID) {
			return "secret.cli." + secrets.ID
		}
	}
	return ""
}

// isAmong reports whether p, whose part below a home folder is inHome, is one of the secrets.
func (f *Finder) isAmong(secrets *layout.Secrets, p, inHome string) bool {
	inMoved, isMoved := paths.Rel(f.moved.folders[secrets], p)
	inUsual, isUsual := paths.Rel(secrets.In.Usual, inHome)
	if !isMoved && !isUsual && !strings.ContainsAny(secrets.Files, "$/") {
		return false
	}
	for file := range strings.FieldsSeq(secrets.Files) {
		var found bool
		switch {
		case strings.HasPrefix(file, "**/"):
			found = strings.HasSuffix(p, file[len("**"):])
		case strings.HasPrefix(file, "$"):
			found = strings.EqualFold(f.Host.Path(f.Host.Getenv(file[len("$"):])), p)
		case strings.HasPrefix(file, "../"):
			found = inHome == file[len("../"):]
		default:
			found = isMoved && covers(file, inMoved) || isUsual && covers(file, inUsual)
		}
		if found {
			return true
		}
	}
	return false
}

func covers(pattern, name string) bool {
	if folder, ok := strings.CutSuffix(pattern, "/"); ok {
		return paths.Within(folder, name)
	}
	matched, _ := path.Match(pattern, name) // the layouts' patterns are well formed
	return matched
}
