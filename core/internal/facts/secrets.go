package facts

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/checkpoint/target"
	"safety-net/core/host/paths"
	"safety-net/core/internal/secret"
	"safety-net/core/redact"
)

// OutputIsMasked reports whether the call is a file tool's, in an agent that lets
// its output be masked. That of a command is not counted on: agents do not report
// one that fails or is still running.
func (f *Facts) OutputIsMasked() bool { return f.call.Masks && len(f.call.Scripts) == 0 }

// MasksInCall names the masks in the text that the call runs or writes.
func (f *Facts) MasksInCall() []string {
	if f.masks == nil {
		// A patch or an unknown tool has its text anywhere in the input.
		unescaped := strings.ReplaceAll(strings.ReplaceAll(f.call.Input, `\u003c`, "<"), `\u003e`, ">")
		f.masks = append([]string{}, redact.MasksIn(unescaped)...)
		for _, script := range f.call.Scripts {
			f.masks = append(f.masks, redact.MasksIn(script.Source())...)
		}
		for _, file := range f.call.Files {
			f.masks = append(f.masks, redact.MasksIn(file.New)...)
		}
	}
	return f.masks
}

// IsCommitted reports whether a tracked file is as the last commit has it.
func (f *Facts) IsCommitted(path string) bool {
	changes, known := f.Changes(paths.Dir(path), []string{path})
	return known && len(changes) == 0 && !f.places.Disk.Planned(path)
}

// WasCommitted reports whether git has a text in its own copy of a tracked file. That is
// the last commit's, or the index's for a file that has been added or renamed since.
func (f *Facts) WasCommitted(file, text string) bool {
	dir := paths.Dir(file)
	committed, known := f.git(dir, "cat-file", "blob", "HEAD:./"+path.Base(file))
	if !known {
		committed, _ = f.git(dir, "cat-file", "blob", ":./"+path.Base(file))
	}
	return strings.Contains(strings.ReplaceAll(committed, "\r", ""), strings.ReplaceAll(text, "\r", ""))
}

// ArchiveHolds reports whether a stored archive has a member that isSecret accepts.
func (f *Facts) ArchiveHolds(archive string, isSecret func(path string) bool) bool {
	if !secret.IsArchive(archive) || f.places.Disk.Planned(archive) {
		return false
	}
	return slices.ContainsFunc(target.NamesInArchive(archive), func(name string) bool {
		// Its members mostly come from the project, where the policy's paths and the real files are.
		isOwn := !strings.HasSuffix(name, "/") && !strings.Contains(name, "node_modules/")
		return isOwn && isSecret(paths.Join(f.places.Project, "./"+name))
	})
}
