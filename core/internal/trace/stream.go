package trace

import (
	"strings"
	"unicode/utf8"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// sink receives what a process prints.
type sink func(from Process, text string)

func discard(Process, string) {}

// input is standard input. Reading it moves on for everyone who shares it.
type input struct {
	text     string
	supplied bool // by a pipe or a redirection
	revealed bool
}

// file is what a hole made by word.File stands for.
type file struct {
	at     effect.Effect
	read   func() (string, error)
	secret bool
	// filtered marks text that went into a filter, whose output may still hold it.
	filtered bool
}

// Print writes to standard output.
func (p Process) Print(text string) {
	p.t.spend(len(text) / bytesPerWork)
	p.out(p, text)
}

// Capture returns what f prints, in place of printing it.
func (p Process) Capture(f func(Process)) string {
	var text strings.Builder
	p.out = func(_ Process, more string) { text.WriteString(more) }
	f(p)
	return text.String()
}

// WithInput gives the process text on standard input.
func (p Process) WithInput(text string) Process {
	p.in = &input{text: text, supplied: true}
	return p
}

// HasInput reports whether a pipe or a redirection feeds the process.
func (p Process) HasInput() bool { return p.in.supplied }

// Input is standard input, in which files are still holes: see [Process.Reveal].
func (p Process) Input() string { return p.in.text }

// Reveal reads the files whose contents text refers to. A secret stays a hole.
func (p Process) Reveal(text string) string { return p.t.reveal(text, 0) }

func (t *tracer) reveal(text string, depth int) string {
	const maxCopies = 8 // a file copied onto itself refers to itself
	return word.Replace(text, func(hole rune) string {
		number, isFile := word.FileNumber(hole)
		if !isFile || number >= len(t.files) || t.files[number].secret {
			return string(hole)
		}
		if t.files[number].filtered {
			return ""
		}
		contents, err := t.files[number].read()
		if err != nil || depth == maxCopies {
			return word.Output
		}
		t.spend(1 + len(contents)/(4*bytesPerWork))
		return t.reveal(contents, depth+1)
	})
}

// Derive is unknown text computed from text. It keeps the holes that mark a
// download or a secret, which a filter does not make harmless.
func (p Process) Derive(text string) string {
	return p.t.derive(text, 0) + word.Output
}

// Filter is [Process.Derive] for a program whose output resembles its input.
// [Process.Unfiltered] can recover that input.
func (p Process) Filter(text string) string {
	t := p.t
	if len(t.files) > word.MaxFiles/2 {
		return p.Derive(text)
	}
	t.files = append(t.files, file{read: func() (string, error) { return text, nil }, filtered: true})
	return p.Derive(text) + word.File(len(t.files)-1)
}

// Unfiltered is what went into the filters that text came out of, or "". It is
// a fair guess at the code that a shell or a database reads from them.
func (p Process) Unfiltered(text string) string {
	var sources strings.Builder
	for _, hole := range word.Holes(text) {
		if number, isFile := word.FileNumber(hole); isFile && number < len(p.t.files) && p.t.files[number].filtered {
			source, _ := p.t.files[number].read() // it is in memory
			p.Nested(func() { sources.WriteString(p.Reveal(source) + "\n" + p.Unfiltered(source)) })
		}
	}
	return sources.String()
}

func (t *tracer) derive(text string, depth int) string {
	return word.Replace(word.Holes(text), func(hole rune) string {
		number, isFile := word.FileNumber(hole)
		switch {
		case !isFile && strings.ContainsRune(word.Download+word.Credential, hole):
			return string(hole)
		case !isFile || number >= len(t.files) || t.files[number].filtered:
		case t.files[number].secret:
			return string(hole)
		case depth == 0 && t.Disk.Planned(t.files[number].at.Path):
			return t.derive(t.reveal(string(hole), 0), 1)
		}
		return ""
	})
}

// Send reports that text leaves the machine, with the secret files that it holds.
func (p Process) Send(text string) {
	for _, hole := range p.Derive(text) {
		if number, isFile := word.FileNumber(hole); isFile {
			disclosed := p.t.files[number].at
			disclosed.Kind = effect.Disclose
			p.Emit(disclosed)
		}
	}
}

// Show reports that text is printed for the agent to see, wherever standard
// output leads.
func (p Process) Show(text string) {
	if word.Known(text) {
		return
	}
	p.Send(text)
	if strings.Contains(p.Derive(text), word.Credential) {
		p.Do("credentials.print")
	}
}

// SourceOf names the file that text is the whole of, unless the call wrote it.
func (p Process) SourceOf(text string) (string, bool) {
	hole, size := utf8.DecodeRuneInString(text)
	number, isFile := word.FileNumber(hole)
	if !isFile || size != len(text) || number >= len(p.t.files) || p.t.files[number].filtered {
		return "", false
	}
	path := p.t.files[number].at.Path
	return path, !p.t.Disk.Planned(path)
}

func (t *tracer) holeFor(found effect.Effect, view *disk.View) string {
	key := found.Path
	if found.Remote {
		key = "remote " + key
	}
	if hole, ok := t.fileHoles[key]; ok {
		return hole
	}
	isSecret := t.Secret(found.Path) || found.Named != found.Path && t.Secret(found.Named)
	// The last numbers are kept for secrets, which must not be lost from sight.
	if len(t.files) == word.MaxFiles || !isSecret && len(t.files) > word.MaxFiles/2 {
		return word.Output
	}
	t.fileHoles[key] = word.File(len(t.files))
	t.files = append(t.files, file{at: found, read: func() (string, error) { return view.Text(found.Path) }, secret: isSecret})
	return t.fileHoles[key]
}
