package secret

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/agent/layout"
	"safety-net/core/host/paths"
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

// movedSecrets is where secrets lie on this machine, once variables have moved them, in lower case.
type movedSecrets struct {
	folders map[*layout.Secrets]string
	// places holds those folders, and the single files that variables name.
	places []string
	// data holds the folders in which all programs keep their settings.
	data []string
	// homes holds the home folders of this user and of root.
	homes []string
	// usual holds the usual folders that are not hidden, and endings the names that count in any folder.
	usual, endings []string
}

func (f *Finder) movedFolders() *movedSecrets {
	if f.moved == nil {
		f.moved = f.findMoved()
	}
	return f.moved
}

func (f *Finder) findMoved() *movedSecrets {
	moved := &movedSecrets{folders: map[*layout.Secrets]string{}}
	moved.homes = []string{strings.ToLower(f.Home), strings.ToLower(f.Host.Home), "/root"}
	for _, variable := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA", "LOCALAPPDATA"} {
		if folder := f.Host.Path(f.Host.Getenv(variable)); paths.IsAbs(folder) {
			moved.data = append(moved.data, strings.ToLower(paths.Clean(folder)))
		}
	}
	for secrets := range agentSecrets {
		if !strings.HasPrefix(secrets.In.Usual, ".") && secrets.In.Usual != "" {
			moved.usual = append(moved.usual, secrets.In.Usual)
		}
		for file := range strings.FieldsSeq(secrets.Files) {
			if strings.HasPrefix(file, "**/") || strings.HasPrefix(file, "../") {
				moved.endings = append(moved.endings, file[len("**"):])
			}
		}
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
	places := f.homePlaces(p)
	if !f.mayBeOfAgent(p, places) {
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

// mayBeOfAgent spares most paths the question to each agent.
func (f *Finder) mayBeOfAgent(p string, homePlaces []string) bool {
	moved := f.movedFolders()
	isUsual := func(folder string) bool { return len(homePlaces) > 0 && paths.Within(folder, homePlaces[0]) }
	isHidden := len(homePlaces) > 0 && strings.HasPrefix(homePlaces[0], ".")
	return isHidden || len(homePlaces) > 1 || slices.ContainsFunc(moved.usual, isUsual) ||
		slices.ContainsFunc(moved.endings, func(ending string) bool { return strings.HasSuffix(p, ending) }) ||
		slices.ContainsFunc(moved.places, func(place string) bool { return paths.Within(place, p) })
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
