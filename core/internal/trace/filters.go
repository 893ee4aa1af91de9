package trace

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/filter"
	"safety-net/core/internal/secret"
	"safety-net/core/redact"
	"safety-net/core/support/word"
)

// Filters on secrets.
//
// `cut -d= -f1 .env` reads a secret and shows none of it. To tell, the filter is run
// on the real lines, by package filter. Those lines never become a word. What comes
// out is either free of credentials, and then is plain unknown text, or it is an
// excerpt: a new secret hole, which the next filter in the pipe can look behind in
// its turn, and which is followed to wherever it is shown, sent or stored.

// credential is what a mark in a filter's text stands for.
type credential struct {
	// from is the file that holds it. It is nil for a variable or a program's output.
	from *effect.Effect
	text string
}

// Filter prints what f makes of the inputs, if they hold a secret. It reports false,
// and prints nothing, if they hold none or the result cannot be worked out.
func (p Process) Filter(f filter.Filter, inputs ...string) bool {
	all := strings.Join(inputs, "")
	if strings.Trim(p.DerivedFrom(all), word.Output+word.Download) == "" || p.LoadsVariables {
		return false
	}
	texts := make([]filter.Text, len(inputs))
	for i, input := range inputs {
		text, exact := p.t.marked(input, 0)
		if !exact {
			return false
		}
		texts[i] = text
		p.Spend(texts[i].Len() / (4 * BytesPerWork))
	}
	printed, ok := f.Run(texts)
	if !ok {
		return false
	}
	p.Stdin.Filtered = true
	for _, hole := range word.Holes(all) {
		p.noteFiltered(p.t.fileOf(hole))
	}
	if strings.Contains(p.DerivedFrom(all), word.Download) {
		p.Print(word.Download)
	}
	p.Print(p.t.excerptOf(printed, all) + "\n")
	return true
}

// FindsIn reports whether a filter would print anything of a secret file. It has no effect.
func (p Process) FindsIn(f filter.Filter, name string) bool {
	text, exact := p.t.marked(p.HoleFor(name), 0)
	p.Spend(text.Len() / (4 * BytesPerWork))
	printed, ok := f.Run([]filter.Text{text})
	return exact && ok && printed.Len() > 0
}

// SplitsOffNames is for code that cuts the lines of an environment file at "=" by itself.
// It reports whether text is such a file's hole, with no credential before that sign. The
// file is then judged by where its hole goes, and no longer for being read.
func (p Process) SplitsOffNames(text string) bool {
	if !p.IsEnvironmentFile(text) || p.LoadsVariables {
		return false
	}
	f := p.t.fileOf([]rune(text)[0])
	lines, exact := p.t.marked(text, 0)
	p.Spend(lines.Len() / (4 * BytesPerWork))
	names, ok := filter.Filter(filter.Cut{List: "1", Delimiter: "="}.Run).Run([]filter.Text{lines})
	if f.lastRead == 0 || !exact || !ok || p.t.excerptOf(names, text) != word.Output {
		return false
	}
	p.t.Effects[f.lastRead-1].Filtered = true
	return true
}

// noteFiltered records that a file was read only to be filtered, if this step or
// the one that feeds it has just read it.
func (p Process) noteFiltered(f *file) {
	if f == nil || f.lastRead == 0 {
		return
	}
	step := p.Step
	for _, since := range slices.Backward(p.t.Steps[f.stepsAtRead:]) {
		if since != step {
			return
		}
		step = step.Parent
	}
	p.t.Effects[f.lastRead-1].Filtered = true
}

func (t *tracer) mark(from *effect.Effect, text string) filter.Mark {
	if len(t.credentials) == int(filter.Unseen)-1 {
		panic(ErrTooLong)
	}
	t.credentials = append(t.credentials, credential{from, text})
	return filter.Mark(len(t.credentials))
}

// marked is the real text behind a word. That is not known if a secret in it has
// been through a program that was not worked out.
func (t *tracer) marked(text string, depth int) (result filter.Text, exact bool) {
	var out filter.Builder
	for line := range strings.Lines(text) {
		before, _, _ := strings.Cut(line, word.Credential)
		switch {
		case word.HoldsFile(line):
			if !t.addFiles(&out, line, depth) {
				return result, false
			}
		case !strings.Contains(line, word.Credential):
			out.Add(filter.Marked(line, filter.Plain))
		case before != "" && !word.StartsUnknown(before):
			t.addVariable(&out, line)
		case strings.Contains(line, word.Setting):
			out.Add(filter.Sample(": ", t.mark(nil, "")))
		case strings.Contains(line, word.Assignment):
			out.Add(filter.Sample("=", t.mark(nil, "")))
		default:
			out.Add(filter.Marked(filter.StandIn+"\n", t.mark(nil, "")|filter.Unseen))
		}
	}
	return out.Text(), true
}

// addVariable adds a line that gives a name and then its credential, as env prints them.
func (t *tracer) addVariable(out *filter.Builder, line string) {
	name, _, _ := strings.Cut(line, "=")
	stored := t.Host.Getenv(name[strings.LastIndexByte(name, ' ')+1:])
	if address := WithoutCredential(stored); strings.Contains(line, "="+address) {
		line = strings.Replace(line, "="+address, "="+word.Credential, 1) // The stored value has the host too.
	}
	// Of an address, only the password is secret.
	whole := name + "=" + stored
	if matches := secret.Credentials(".env", whole); len(matches) > 0 && line == name+"="+word.Credential+"\n" {
		out.Add(t.markedAt(whole+"\n", matches, nil, 0))
		return
	}
	if stored == "" || !out.HasRoom(2*len(stored)*strings.Count(line, word.Credential)) {
		stored = filter.StandIn
	}
	for i, part := range strings.Split(line, word.Credential) {
		if i > 0 {
			out.Add(filter.Marked(stored, t.mark(nil, stored)))
		}
		out.Add(filter.Marked(part, filter.Plain))
	}
}

// addFiles adds a line that has holes for files, and reports whether it is exact.
func (t *tracer) addFiles(out *filter.Builder, line string, depth int) bool {
	const maxCopies = 8
	if !out.HasRoom(len(line)) || depth == maxCopies {
		return false
	}
	for _, r := range line {
		f := t.fileOf(r)
		switch {
		case f != nil && f.excerpt != nil:
			out.Add(f.excerpt.text)
		case f != nil && t.isGuarded(f):
			contents, exact := t.markedFile(f, depth)
			if !exact || strings.Contains(line, word.Output) || !out.HasRoom(contents.Len()) {
				return false
			}
			out.Add(contents)
		case f != nil && !f.filtered && f.label == NoLabel && t.Disk.Planned(f.at.Path):
			written, _ := f.read() // It is in memory.
			contents, exact := t.marked(written, depth+1)
			if !exact || !out.HasRoom(contents.Len()) {
				return false
			}
			out.Add(contents)
		case string(r) == word.Output || string(r) == word.Credential && !t.endsInExcerpt(line):
			return false
		case string(r) != word.Credential && f == nil:
			// An ordinary file's lines are left out, which can only bring a secret's forward.
			out.Add(filter.Marked(string(r), filter.Plain))
		}
	}
	return true
}

func (t *tracer) endsInExcerpt(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool { return t.fileOf(r) != nil && t.fileOf(r).excerpt != nil })
}

func (t *tracer) markedFile(f *file, depth int) (contents filter.Text, exact bool) {
	at := f.at
	text, err := f.read()
	switch {
	case err == nil && !word.Known(text) && f.secret:
		return contents, false // The call has put something unknown into it.
	case err == nil && !word.Known(text):
		return t.marked(text, depth+1)
	case (err != nil || len(text) > secret.MaxScanned) && secret.HasSettings(at.Path):
		return filter.Sample("=", t.mark(&at, "")), true
	case err != nil || len(text) > secret.MaxScanned || strings.HasPrefix(at.Path, "/proc/"):
		return filter.Marked(filter.StandIn+"\n", t.mark(&at, "")|filter.Unseen), true
	}
	name := at.Path
	if !t.Secret(name) && f.secret {
		name = at.Named
	}
	matches := t.Secrets.Credentials(name, text)
	// A file that is one key has nothing to pick from. Aiming a search at it could
	// only test what the key is, so its lines are not looked at.
	var unseen filter.Mark
	isNamed := func(m redact.Match) bool { return m.Name != "" }
	if f.lastRead > 0 && !secret.IsEnvironmentFile(name) && !slices.ContainsFunc(matches, isNamed) {
		unseen = filter.Unseen
	}
	return t.markedAt(text, matches, &at, unseen), true
}

// markedAt gives each credential in a text a mark of its own.
func (t *tracer) markedAt(text string, matches []redact.Match, from *effect.Effect, unseen filter.Mark) filter.Text {
	var out filter.Builder
	copied := 0
	for _, m := range matches {
		value := text[m.From:m.To]
		out.Add(filter.Marked(text[copied:m.From], filter.Plain), filter.Marked(value, t.mark(from, value)|unseen))
		copied = m.To
	}
	out.Add(filter.Marked(text[copied:], filter.Plain))
	return out.Text()
}

// excerpt is what a filter has printed of secrets.
type excerpt struct {
	text filter.Text
	from []*effect.Effect
	// isValue is set when it is one setting's value, which a program may be given
	// as it may be given a variable.
	isValue bool
}

// excerptOf is the word for what a filter printed when it was given input.
func (t *tracer) excerptOf(printed filter.Text, input string) string {
	shown := map[filter.Mark]string{}
	for mark, text := range printed.Runs() {
		if mark != filter.Plain {
			shown[mark] += text
		}
	}
	made, ofVariable := &excerpt{text: printed.WithoutLastBreak()}, ""
	for mark, text := range shown {
		switch whole := t.credentials[mark&^filter.Unseen-1]; {
		case isGlimpse(text, whole.text):
		case whole.from == nil:
			ofVariable = word.Credential
		case !slices.ContainsFunc(made.from, func(e *effect.Effect) bool { return e.Path == whole.from.Path }):
			made.from = append(made.from, whole.from)
		}
	}
	if made.from == nil && ofVariable == "" {
		return word.Output + t.resembling(input)
	}
	slices.SortFunc(made.from, func(a, b *effect.Effect) int { return strings.Compare(a.Path, b.Path) })
	made.isValue = printed.IsOneValue() && (made.from == nil || secret.IsEnvironmentFile(made.from[0].Path))
	return t.addFile(file{secret: true, excerpt: made}) + ofVariable
}

// resembling is a hole that [Process.BeforeFilters] can look behind, for input that
// may be a script with a credential in it. There is none for a secret file.
func (t *tracer) resembling(input string) string {
	isSecret := func(r rune) bool { return t.fileOf(r) != nil && t.fileOf(r).secret }
	if strings.ContainsFunc(input, isSecret) {
		return ""
	}
	return t.addFile(file{read: func() (string, error) { return input, nil }, filtered: true})
}

// isGlimpse reports whether so little of a credential's start or end is shown that
// it only tells which one it is.
func isGlimpse(shown, whole string) bool {
	const most = 8
	return len(shown) <= min(most, len(whole)/4) && (strings.HasPrefix(whole, shown) || strings.HasSuffix(whole, shown))
}

// KeepsInput reports that standard input goes into a program that is not followed,
// unless a filter has taken it. One that signs in with it may be given a single value.
func (p Process) KeepsInput(signsIn bool) {
	if !p.Stdin.Filtered {
		p.passOn(p.Input(), !signsIn)
	}
}

// passOn reports that the excerpts in text go where they are not followed.
func (p Process) passOn(text string, valuesToo bool) {
	for _, hole := range word.Holes(text) {
		if f := p.t.fileOf(hole); f != nil && f.excerpt != nil && (valuesToo || !f.excerpt.isValue) {
			p.reportSources(f, effect.Read)
		}
	}
}

// reportSources reports an effect on the file, or the files, that a hole came from.
func (p Process) reportSources(f *file, kind effect.Kind) {
	sources := []*effect.Effect{&f.at}
	if f.excerpt != nil {
		sources = f.excerpt.from
	}
	for _, source := range sources {
		e := *source
		e.Kind = kind
		p.Via(cmp.Or(e.Via, p.via)).Report(e)
	}
}

// SecretsBelow names the files below a folder that hold credentials, and that a
// program which walks it in the given way would take.
func (p Process) SecretsBelow(folder string, walk secret.Walk) []string {
	found, _ := p.locate(folder, true)
	if found.Remote || p.t.Secrets == nil || !word.Known(found.Path) {
		return nil
	}
	var names []string
	for _, path := range p.t.Secrets.Below(found.Path, walk) {
		names = append(names, strings.TrimSuffix(folder, "/")+"/"+strings.TrimPrefix(path[len(found.Path):], "/"))
	}
	return names
}

// IsUntracked reports whether a file is there, and git's index does not have it.
func (p Process) IsUntracked(name string) bool {
	found, _ := p.locate(name, false)
	return !found.Remote && found.Exists && p.t.Secrets != nil && !p.t.Secrets.Tracked(found.Path)
}
