package trace

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// Sink receives what a process prints: the terminal, a file or a pipe.
type Sink func(from Process, text string)

// Discard is the sink for output that goes nowhere.
func Discard(Process, string) {}

// Stdin is standard input. Reading it moves on for every process that shares it.
type Stdin struct {
	Text string
	// Supplied is set when a pipe or a redirection feeds it.
	Supplied bool
	// FilledIn is set once Text has been through [Process.FillIn].
	FilledIn bool
	// IsLoaded is set when it is a file that a loop reads into variables, as `source` would.
	IsLoaded bool
	// Filtered is set once it has been through [Process.Filter].
	Filtered bool
}

// Print writes to standard output.
func (p Process) Print(text string) {
	p.Spend(len(text) / BytesPerWork)
	p.Stdout(p, text)
}

// PrintError writes to standard error, which the agent sees unless it is redirected.
func (p Process) PrintError(text string) {
	switch {
	case p.DropsErrors:
	case p.JoinsErrors:
		p.Print(text)
	default:
		p.ShowAgent(text)
	}
}

// Capture returns what f prints, in place of printing it.
func (p Process) Capture(f func(Process)) string {
	var text strings.Builder
	p.Stdout = func(_ Process, more string) { text.WriteString(more) }
	f(p)
	return text.String()
}

// WithInput gives the process text on standard input.
func (p Process) WithInput(text string) Process {
	p.Stdin = &Stdin{Text: text, Supplied: true}
	return p
}

// HasInput reports whether a pipe or a redirection feeds the process.
func (p Process) HasInput() bool { return p.Stdin.Supplied }

// Input is standard input, in which files are still holes: see [Process.FillIn].
func (p Process) Input() string { return p.Stdin.Text }

// SendAway reports that text leaves the machine, with the secret files that it holds.
func (p Process) SendAway(text string) {
	p.disclose(text)
	// An archive that an earlier call has made may hold anything.
	for _, hole := range word.Holes(text) {
		if f := p.t.fileOf(hole); f != nil && f.at.Exists && secret.IsArchive(f.at.Path) {
			p.Via(effect.ViaArchive).reportSources(f, effect.Disclose)
		}
	}
}

func (p Process) disclose(text string) {
	for _, hole := range p.DerivedFrom(text) {
		f := p.t.fileOf(hole)
		signsIn := p.purpose == effect.SigningIn && f != nil && f.excerpt != nil && f.excerpt.isValue
		if f != nil && !signsIn {
			p.reportSources(f, effect.Disclose)
		}
	}
}

// ShowAgent reports that the agent gets to see text, wherever standard output leads.
func (p Process) ShowAgent(text string) {
	if word.Known(text) {
		return
	}
	p.disclose(text)
	if strings.Contains(p.DerivedFrom(text), word.Credential) {
		p.Perform(effect.RevealCredential)
	}
}
