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
}

func (f *Finder) findMoved() *movedSecrets {
	moved := &movedSecrets{folders: map[*layout.Secrets]string{}}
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

// ofAgent is the id of the pattern in force that takes p for an agent's secret, or "".
func (f *Finder) ofAgent(p string) string {
	if f.moved == nil {
		f.moved = f.findMoved()
	}
	// Most paths are plainly none of these.
	if !strings.Contains(p, "/.") && !word.In(path.Ext(p), ".json .jsonc .toml") &&
		!slices.ContainsFunc(f.moved.places, func(place string) bool { return paths.Within(place, p) }) {
		return ""
	}
	inHome, _ := f.belowAHome(p)
	for secrets := range agentSecrets {
		if f.isAmong(secrets, p, inHome) && f.Enabled("secret.cli."+secrets.ID) {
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
