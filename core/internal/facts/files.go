package facts

import (
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
)

// StoredText is what a small file holds before the call. It is empty if there is none.
func (f *Facts) StoredText(path string) string {
	const largest = 1 << 20
	text, _ := f.places.Host.ReadText(path, largest)
	return text
}

// WrittenText is what a file holds once the call has written it, if it does.
func (f *Facts) WrittenText(path string) (text string, written bool) {
	if !f.places.Disk.Planned(path) {
		return "", false
	}
	text, _ = f.places.Disk.Text(path)
	return text, true
}

// Exists reports whether anything lies at path, or will during the call.
func (f *Facts) Exists(path string) bool { return f.places.Disk.Kind(path) != disk.Missing }

// IsStoredFolder reports whether path is a folder that the call has not made itself.
func (f *Facts) IsStoredFolder(path string) bool {
	return !f.places.Disk.Planned(path) && f.places.Disk.Kind(path) == disk.Folder
}

// VisibleNames lists what "*" finds in a folder before the call.
func (f *Facts) VisibleNames(folder string) []string {
	var names []string
	for _, item := range f.places.Disk.List(folder) {
		if item.Name[0] != '.' && !f.places.Disk.Planned(paths.Child(folder, item.Name)) {
			names = append(names, item.Name)
		}
	}
	return names
}

// SettingsLinkTo is the settings file of the guard that is a link to path, or "".
// People keep their settings elsewhere, as in a repository of dotfiles.
func (f *Facts) SettingsLinkTo(path string) string {
	if f.linked == nil {
		f.linked = map[string]string{}
		for _, name := range f.settingsFiles() {
			if target := f.places.Disk.Real(name, true); target != name {
				f.linked[f.places.Host.Key(target)] = name
			}
		}
	}
	return f.linked[f.places.Host.Key(path)]
}

func (f *Facts) settingsFiles() []string {
	var files []string
	for _, top := range []string{f.places.Home, f.places.Project} {
		if top != "" {
			own := top + "/" + place.OwnFolder
			files = append(files, own+"/policy.json", own+"/rules/rule.json")
			files = append(files, top+"/.claude/guardrails.json", top+"/.claude/settings.json")
		}
	}
	if managed := f.policy.Files.ManagedFolder; managed != "" {
		files = append(files, managed+"/policy.json", managed+"/guardrails.json", managed+"/rules/rule.json")
	}
	for _, scope := range f.policy.Scopes {
		for _, source := range scope.Sources {
			files = append(files, scope.Rules()+"/"+source.Name+"/rulebook.json")
		}
	}
	return files
}

// IsFile reports whether path is an ordinary file.
func (f *Facts) IsFile(path string) bool { return f.places.Disk.Kind(path) == disk.File }

// Real is path with its links resolved.
func (f *Facts) Real(path string) string { return f.places.Disk.Real(path, true) }
