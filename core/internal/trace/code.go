package trace

import (
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// CheckCode is called with code that is about to run. It reports an operation if
// part of the code is unknown, and returns whether any of it is left to trace.
func (p Process) CheckCode(code string) (traceable bool) {
	if word.Known(code) {
		return true
	}
	traceable = strings.TrimSpace(word.Fill(code, "")) != ""
	switch {
	case traceable && strings.Trim(word.Holes(code), word.Name+word.Credential) == "":
		// A name or a token cannot change what the code does.
	case !traceable && strings.Contains(code, word.Download):
		p.Perform(effect.RunDownloadedCode)
	case !traceable && strings.Contains(code, word.Input) && p.via == effect.ViaParallel:
		p.Perform(effect.RunJobAsCode)
	case !traceable && strings.Contains(code, word.Input):
		p.Perform(effect.RunInputAsCode)
	default:
		p.Perform(effect.RunUnknownCode)
	}
	return traceable
}

// headSize is how much of a file tells a script from a compiled program.
const headSize = 512

// TraceFile reads the file that name refers to, and lets a front end trace its
// text. A file that is missing, binary or too involved to follow is passed over.
func (p Process) TraceFile(name string, frontEnd func(p Process, code string)) {
	if !p.CheckCode(name) {
		return
	}
	target, view := p.locate(name, true)
	code, ok := p.Peek(name)
	if !ok && view.Size(target.Path) > disk.MaxFileSize {
		p.Perform(effect.RunUnknownCode)
	}
	if p.MayBeDownloaded(name) {
		p.Perform(effect.RunDownloadedCode)
	}
	if !ok || strings.Contains(code[:min(len(code), headSize)], "\x00") {
		return
	}
	p.UnlessRecursive("script "+target.Path, func() {
		// What the call has just written is the call's own text.
		if view.Planned(target.Path) || isStandardInput(target.Path) {
			frontEnd(p, code)
			return
		}
		p.FromFile(target.Path, len(code), func(p Process) { frontEnd(p, code) })
	})
}

// FromRecipe is [Process.FromFile] for a named part of a file, such as a script in
// package.json, which may run itself again. As in [Process.TraceFile], what the call
// has just written is the call's own text.
func (p Process) FromRecipe(path, name string, size int, f func(Process)) {
	p.UnlessRecursive("recipe "+path+" "+name, func() {
		if found, view := p.locate(path, true); view.Planned(found.Path) {
			f(p)
		} else {
			p.FromFile(path, size, f)
		}
	})
}

// FromFile marks what f does as coming from a stored file of the given size. Files
// share an allowance of work apart from the call's, so that a huge one cannot hide
// the rest of the call.
func (p Process) FromFile(path string, size int, f func(Process)) {
	inner, t := p, p.t
	inner.File = path
	if p.File != "" {
		t.work += min(size, baseWork) / 16
		f(inner)
		return
	}
	// The agent means every branch of its own call, so the file starts out as likely.
	inner.unlikely = false
	callWork := t.work
	t.work = t.scriptWork + size/4
	err := t.withinLimits(func() { f(inner) })
	t.scriptWork = max(t.work, baseWork/20)
	t.work = callWork
	if err != nil {
		p.Perform(effect.RunUnknownCode)
	}
}

// PeekAtStart is the start of a file that may be a script. It spares reading a
// large program only to find that it is not.
func (p Process) PeekAtStart(name string) (string, bool) {
	const largestProbable = 1 << 20
	found, view := p.locate(name, true)
	if !view.Planned(found.Path) && view.Size(found.Path) > largestProbable && !strings.HasSuffix(name, ".sh") {
		return "", false
	}
	text, ok := p.Peek(name)
	return text[:min(len(text), headSize)], ok
}
