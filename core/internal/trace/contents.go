package trace

import (
	"strings"
	"unicode/utf8"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
	"safety-net/core/redact"
	"safety-net/core/support/word"
)

// Holes that stand for contents.
//
// Reading a file yields a numbered hole, and the file is opened only if a model
// needs the text, as a shell does that is to run it. A secret file is never filled
// in. Its hole travels on instead, so that wherever it ends up being shown or sent,
// the effect names the file that it came from.

// file is what a hole made by word.File stands for.
type file struct {
	at     effect.Effect
	read   func() (string, error)
	secret bool
	// filtered marks text that went into a filter, whose output may still hold it.
	filtered bool
	label    Label
	// excerpt is set for what a filter has printed of secrets. It has no file of its own.
	excerpt *excerpt
	// lastRead counts the effects up to its last read, and stepsAtRead the steps.
	lastRead, stepsAtRead int
}

// isGuarded reports whether a file's hole must be followed, since it holds a credential.
func (t *tracer) isGuarded(f *file) bool {
	isStored := f.at.Exists && !f.at.Remote && !t.Disk.Planned(f.at.Path)
	return f.secret || isStored && t.Secrets != nil && t.Secrets.Holds(f.at.Path)
}

// maxOrdinaryFiles keeps half of the numbers for secrets, which must not be lost from sight.
const maxOrdinaryFiles = word.MaxFiles / 2

func (t *tracer) fileOf(hole rune) *file {
	if number, isFile := word.FileNumber(hole); isFile && number < len(t.files) {
		return &t.files[number]
	}
	return nil
}

func (t *tracer) addFile(f file) (hole string) {
	if len(t.files) == word.MaxFiles || !f.secret && len(t.files) > maxOrdinaryFiles {
		return word.Output
	}
	t.files = append(t.files, f)
	return word.File(len(t.files) - 1)
}

// HoleFor is a hole for a file's contents. Unlike [Process.Read] it reports nothing.
func (p Process) HoleFor(name string) string { return p.t.holeFor(p.locate(name, true)) }

func (t *tracer) holeFor(found effect.Effect, view *disk.View) string {
	key := found.Path
	if found.Remote {
		key = "remote " + key
	}
	hole, ok := t.fileHoles[key]
	if !ok {
		hole = t.addFile(file{
			at:     found,
			read:   func() (string, error) { return view.Text(found.Path) },
			secret: t.Secret(found.Path) || found.Named != found.Path && t.Secret(found.Named),
		})
		t.fileHoles[key] = hole
	}
	return hole
}

// PackedHole is a hole for a secret that lies in an archive.
func (p Process) PackedHole(name string) string {
	found, _ := p.locate(name, true)
	found.Via = effect.ViaArchive
	return p.t.addFile(file{at: found, secret: true, read: func() (string, error) { return word.Output, nil }})
}

// FillIn replaces the holes for files by their contents. A secret stays a hole,
// and so does a credential in an ordinary file.
func (p Process) FillIn(text string) string { return p.t.fillIn(text, 0) }

func (t *tracer) fillIn(text string, depth int) string {
	const maxCopies = 8 // A file that is copied onto itself refers to itself.
	return word.Replace(text, func(hole rune) string {
		f := t.fileOf(hole)
		switch {
		case f == nil || f.secret || f.label != NoLabel:
			return string(hole)
		case f.filtered:
			return ""
		}
		contents, err := f.read()
		if err != nil || depth == maxCopies {
			return word.Output
		}
		t.spend(1 + len(contents)/(4*BytesPerWork))
		if t.isGuarded(f) {
			found := t.Secrets.Credentials(f.at.Path, contents)
			contents = redact.Replace(contents, found, func(redact.Match) string { return word.Credential })
		}
		return t.fillIn(contents, depth+1)
	})
}

// DerivedFrom is unknown text that was computed from text. It keeps the holes that
// mark a download or a secret, since encoding or cutting does not make those harmless.
func (p Process) DerivedFrom(text string) string { return p.t.lastingHoles(text, 0) + word.Output }

func (t *tracer) lastingHoles(text string, depth int) string {
	return word.Replace(word.Holes(text), func(hole rune) string {
		switch f := t.fileOf(hole); {
		case strings.ContainsRune(word.Download+word.Credential, hole), f != nil && t.isGuarded(f):
			return string(hole)
		case f != nil && f.label >= ProcessList:
			return string(hole)
		case f != nil && depth == 0 && t.Disk.Planned(f.at.Path):
			// The call has written this file, perhaps with a secret or a download.
			return t.lastingHoles(t.fillIn(string(hole), 0), 1)
		}
		return ""
	})
}

// FilteredFrom is [Process.DerivedFrom] for a program whose output resembles its
// input. [Process.BeforeFilters] can recover that input.
func (p Process) FilteredFrom(text string) string {
	input := file{read: func() (string, error) { return text, nil }, filtered: true}
	return p.DerivedFrom(text) + p.t.addFile(input)
}

// BeforeFilters is what went into the filters that text came out of, or "". It is
// a fair guess at the code that a shell or a database reads from them.
func (p Process) BeforeFilters(text string) string {
	var sources strings.Builder
	for _, hole := range word.Holes(text) {
		if f := p.t.fileOf(hole); f != nil && f.filtered {
			source, _ := f.read() // It is in memory.
			p.Nested(func() { sources.WriteString(p.FillIn(source) + "\n" + p.BeforeFilters(source)) })
		}
	}
	return sources.String()
}

// SourceOf names the file that text is the whole of, unless the call wrote it.
func (p Process) SourceOf(text string) (string, bool) {
	hole, size := utf8.DecodeRuneInString(text)
	f := p.t.fileOf(hole)
	if f == nil || size != len(text) || f.at.Path == "" {
		return "", false
	}
	return f.at.Path, !p.t.Disk.Planned(f.at.Path)
}

// FilesBehind names the files that text is made of, or that went into the filters which printed it.
func (p Process) FilesBehind(text string) (files []string) {
	for _, hole := range word.Holes(text) {
		switch f := p.t.fileOf(hole); {
		case f == nil:
		case f.filtered:
			source, _ := f.read() // It is in memory.
			p.Nested(func() { files = append(files, p.FilesBehind(source)...) })
		default:
			files = append(files, f.at.Path)
		}
	}
	return files
}

// IsSecret reports whether the contents of a file must stay out of the trace.
func (p Process) IsSecret(name string) bool { return p.t.Secret(p.Resolve(name)) }

// IsEnvironmentFile reports whether text is the hole for a secret environment file.
func (p Process) IsEnvironmentFile(text string) bool {
	hole, size := utf8.DecodeRuneInString(text)
	f := p.t.fileOf(hole)
	return f != nil && size == len(text) && f.secret && secret.IsEnvironmentFile(f.at.Path)
}

// SecretsIn lists the real contents of the secret files whose holes text holds.
// The caller must keep each credential in them out of the trace.
func (p Process) SecretsIn(text string) []string {
	var found []string
	for _, hole := range p.DerivedFrom(text) {
		if f := p.t.fileOf(hole); f != nil && f.secret && f.excerpt == nil {
			contents, _ := f.read() // A missing file holds nothing.
			found = append(found, contents)
		}
	}
	return found
}

// Label says what unknown text is, where that matters to the program that is given it.
type Label uint8

// The labels.
const (
	NoLabel Label = iota
	// WorkTreeDiff is git's patch of the uncommitted changes, whose reverse discards them.
	WorkTreeDiff
	// DestroyPlan is a saved plan that destroys infrastructure when it is applied.
	DestroyPlan

	// The labels from here on are for lists. They also last through a filter, which
	// usually only picks the column with the ids. A search has to drop them itself.

	// ProcessList is a list of all processes.
	ProcessList
	// ProcessesByName lists the processes of a runtime or an application, whoever has started
	// them, or the bare ids of all.
	ProcessesByName
	// EveryContainer lists all containers.
	EveryContainer
	// EverySession lists all of a terminal multiplexer's sessions.
	EverySession
	// EveryJob lists all of the jobs that are queued, or all of one user's.
	EveryJob
)

// Labelled is a hole for unknown text that has a label. The label stays with it
// through pipes, variables and copies of files, but not through a filter.
func (p Process) Labelled(label Label) string { return p.t.addFile(file{label: label}) }

// HasLabel reports whether some of text, or of a file in it, has the label.
func (p Process) HasLabel(text string, label Label) bool {
	return strings.ContainsFunc(p.FillIn(text), func(hole rune) bool {
		f := p.t.fileOf(hole)
		return f != nil && f.label == label
	})
}

// WithoutListLabels is text after a search has picked some of the lines of a list.
func (p Process) WithoutListLabels(text string) string {
	return word.Replace(text, func(hole rune) string {
		if f := p.t.fileOf(hole); f != nil && f.label >= ProcessList {
			return ""
		}
		return string(hole)
	})
}
