package guard

import (
	"slices"
	"strings"
	"sync"

	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/redact"
)

// Masker hides the credentials in what one call has printed.
type Masker struct {
	call     *call.Call
	detector func() *redact.Detector // nil if the policy lets the output through
	names    []string
}

// NewMasker prepares for the output of a call, under a policy.
func NewMasker(places *place.Map, p *policy.Policy, c *call.Call) *Masker {
	m := &Masker{call: c}
	secrets, shown := p.Secrets(places), filesShown(places, c)
	if secrets.Masks(shown...) {
		// It has to search for the project's secrets, which a command that prints nothing is spared.
		m.detector = sync.OnceValue(func() *redact.Detector {
			detector := secrets.Detector(places.Disk.Real(paths.Clean(places.Host.Path(c.Dir)), true), shown...)
			return &detector
		})
	}
	return m
}

// filesShown lists the files that a file tool has read, if that is all that the call does.
func filesShown(places *place.Map, c *call.Call) []string {
	var shown []string
	for _, file := range c.Files {
		if file.Action != call.Read && file.Action != call.Search || len(c.Scripts) > 0 {
			return nil
		}
		shown = append(shown, places.Disk.Real(absolute(places.Host, c.Dir, file.Path), true))
	}
	return shown
}

func absolute(h *host.Host, dir, name string) string {
	return h.Abs(h.Path(dir), strings.TrimPrefix(name, "file://"))
}

// Mask is a text of the output with a mask in place of each credential.
func (m *Masker) Mask(text string) string {
	if m.detector == nil || text == "" {
		return text
	}
	matches := m.detector().Find(text)
	given := map[string]bool{}
	matches = slices.DeleteFunc(matches, func(match redact.Match) bool {
		value := text[match.From:match.To]
		if _, asked := given[value]; !asked {
			given[value] = m.wasGiven(value)
		}
		return given[value]
	})
	for _, match := range matches {
		m.names = append(m.names, match.Name)
	}
	return redact.Replace(text, matches, redact.Match.Mask)
}

// wasGiven reports whether the agent itself wrote a value into the call, and so has it already.
func (m *Masker) wasGiven(value string) bool {
	return strings.Contains(m.call.Input, value) ||
		slices.ContainsFunc(m.call.Scripts, func(s call.Script) bool { return strings.Contains(s.Text, value) }) ||
		slices.ContainsFunc(m.call.Files, func(f call.File) bool { return strings.Contains(f.New, value) })
}

// Names lists what has been masked so far, in order and each once.
func (m *Masker) Names() []string {
	const most = 20
	slices.Sort(m.names)
	m.names = slices.Compact(m.names)
	return m.names[:min(len(m.names), most)]
}
