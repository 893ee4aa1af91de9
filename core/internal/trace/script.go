package trace

import (
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Unseen reports code that is not wholly known, and whether any of it is.
func (p Process) Unseen(code string) (partlyKnown bool) {
	if word.Known(code) {
		return true
	}
	known := strings.TrimSpace(word.Fill(code, "")) != ""
	switch {
	case !known && strings.Contains(code, word.Download):
		p.Do("shell.remote-code")
	case !known && strings.Contains(code, word.Input):
		p.Do(p.inputRule())
	case strings.Trim(word.Holes(code), word.Name+word.Credential) != "" || !known:
		p.Do("shell.unseen-code")
	}
	return known
}

func (p Process) inputRule() string {
	if p.via == effect.ViaParallel {
		return "parallel.shell-dynamic"
	}
	return "xargs.shell-dynamic"
}

// Script reads the file that name refers to and lets interpret trace its text.
// A file that is missing, binary or too involved to follow is passed over.
func (p Process) Script(name string, interpret func(p Process, code string)) {
	if !p.Unseen(name) {
		return
	}
	target, view := p.locate(name, true)
	code, ok := p.Contents(name)
	if !ok && view.Size(target.Path) > disk.MaxFileSize {
		p.Do("shell.unseen-code")
	}
	if !ok || strings.Contains(code[:min(len(code), 512)], "\x00") {
		return
	}
	p.t.unlessRecursive("script "+target.Path, func() {
		// What the call has just written is the call's own text.
		if view.Planned(target.Path) || isStandardInput(target.Path) {
			interpret(p, code)
			return
		}
		p.FromFile(target.Path, len(code), func(p Process) { interpret(p, code) })
	})
}

// Recipe is [Process.FromFile] for a named part of a file that may name itself again.
func (p Process) Recipe(path, name string, size int, f func(Process)) {
	p.t.unlessRecursive("recipe "+path+" "+name, func() { p.FromFile(path, size, f) })
}

// FromFile marks what f does as coming from a file of the given size. Files
// share an allowance of work, so that a huge one cannot hide the rest of the call.
func (p Process) FromFile(path string, size int, f func(Process)) {
	inner, t := p, p.t
	inner.script = path
	if p.InScript() {
		t.work += min(size, baseWork) / 16
		f(inner)
		return
	}
	callWork := t.work
	t.work = t.scriptWork + size/4
	err := t.withinLimits(func() { f(inner) })
	t.scriptWork, t.work = max(t.work, baseWork/20), callWork
	if err != nil {
		p.Do("shell.unseen-code")
	}
}

// Head is the start of a file that may be a script. It spares reading a large
// program only to find that it is not.
func (p Process) Head(name string) (string, bool) {
	const (
		headSize        = 512
		largestProbable = 1 << 20
	)
	found, view := p.locate(name, true)
	if !view.Planned(found.Path) && view.Size(found.Path) > largestProbable && !strings.HasSuffix(name, ".sh") {
		return "", false
	}
	text, ok := p.Contents(name)
	return text[:min(len(text), headSize)], ok
}
