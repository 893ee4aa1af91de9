package secret

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/redact"
	"safety-net/core/support/word"
)

// Where the credentials lie in a file.
//
// In an ordinary file they are what the detector finds. In a secret file the burden
// is the other way round: whatever is not known to be a name or a plain setting
// counts as a credential, so a format that is not understood hides everything.

// IsEnvironmentFile reports whether a file is, by its name, NAME=value lines.
func IsEnvironmentFile(p string) bool {
	name := strings.ToLower(path.Base(p))
	id := byName(name)
	return strings.Contains(id, ".env") || id == "secret.basename.dev-vars"
}

// HasSettings reports whether a secret file is of a kind that has each value after a name and "=".
func HasSettings(p string) bool {
	return IsEnvironmentFile(p) || word.In(path.Base(p), ".npmrc .pypirc .my.cnf .s3cfg .boto") ||
		strings.HasSuffix(p, "/.aws/credentials") || strings.HasSuffix(p, "/.aws/config")
}

// IsArchive reports whether a file is, by its name, one that holds others.
func IsArchive(p string) bool {
	return word.In(strings.ToLower(path.Ext(p)), ".tar .tgz .gz .tbz2 .bz2 .txz .xz .zst .zip .7z")
}

// Credentials lists those in the text of a secret file, in order.
func Credentials(p, text string) []redact.Match {
	found := finding{text: text}
	switch {
	case IsEnvironmentFile(p):
		found.environment()
	case gjson.Valid(text) && gjson.Parse(text).Type == gjson.JSON:
		found.json("", gjson.Parse(text), 0)
	default:
		found.lines(0, len(text), found.configLine)
	}
	return found.matches
}

type finding struct {
	text    string
	matches []redact.Match
}

func (f *finding) add(from, to int, name string) {
	if last := len(f.matches) - 1; last >= 0 {
		from = max(from, f.matches[last].To)
	}
	if to > from {
		f.matches = append(f.matches, redact.Match{From: from, To: to, Name: name})
	}
}

// lines calls each with the bounds of every line that is not blank, less its indent.
func (f *finding) lines(from, to int, each func(from, to int)) {
	for from < to {
		end := lineEnd(f.text[:to], from)
		if line := strings.TrimLeft(f.text[from:end], " \t"+byteOrderMark); line != "" {
			each(end-len(line), end)
		}
		from = end + 1
	}
}

func (f *finding) environment() {
	read := 0
	for s := range settingsIn(f.text) {
		f.lines(read, s.start, f.strayLine)
		f.setting(s)
		read = s.To + len(s.Quote)
	}
	f.lines(read, len(f.text), f.strayLine)
}

// strayLine takes a line that is no setting for a credential, unless it is a comment.
func (f *finding) strayLine(from, to int) {
	line := f.text[from:to]
	if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, ";") {
		f.add(from, to, "")
		return
	}
	// People keep old values in comments.
	from = to - len(strings.TrimLeft(line, "#; \t"))
	for s := range settingsIn(f.text[from:to]) {
		s.From, s.To = from+s.From, from+s.To
		f.setting(s)
	}
	f.within(from, to, "")
}

func (f *finding) setting(s Setting) {
	switch {
	case redact.LooksRandom(s.Name):
		f.add(s.From-len(s.Quote)-len(s.Name)-len("="), s.To, "") // It is a line of base64.
	case isGiven(s.Value) && isSecretInFile(s.Name):
		f.add(s.From, s.To, s.Name)
	case redact.LooksRandom(s.Value) && !redact.PlainName(s.Name):
		f.add(s.From, s.To, s.Name)
	default:
		f.within(s.From, s.To, s.Name)
	}
}

// within finds the credentials in a stretch that is otherwise plain, such as an address.
func (f *finding) within(from, to int, name string) {
	text := f.text[from:to]
	matches := redact.Detector{Reach: redact.Declared}.Find(text)
	if len(matches) == 0 && hasAccount(text) {
		account := strings.Index(text, "://") + len("://")
		end := account + strings.Index(text[account:], "@")
		matches = []redact.Match{{From: account + strings.Index(text[account:], ":") + 1, To: end}}
	}
	// A webhook's address holds its key, and a comment may hold a bare one.
	for at := 0; at < len(text) && !redact.PlainName(name); {
		length := strings.IndexAny(text[at:]+" ", " \t\r\n/:@?&=.,\"'")
		if redact.LooksRandom(text[at : at+length]) {
			matches = append(matches, redact.Match{From: at, To: at + length})
		}
		at += length + 1
	}
	slices.SortFunc(matches, func(a, b redact.Match) int { return cmp.Compare(a.From, b.From) })
	for _, m := range matches {
		f.add(from+m.From, from+m.To, cmp.Or(name, m.Name))
	}
}

// configLine reads a line of INI, TOML, YAML or their like.
func (f *finding) configLine(from, to int) {
	line := strings.TrimRight(f.text[from:to], " \t")
	isSection := line[0] == '[' && strings.HasSuffix(line, "]")
	if line[0] == '#' || line[0] == ';' {
		f.strayLine(from, to)
		return
	}
	if isSection || strings.Trim(line, "-{}[],") == "" {
		f.within(from, to, "")
		return
	}
	sign := strings.IndexAny(line, ":=")
	name := strings.Trim(line[:max(0, sign)], `-"' `)
	isSetting := IsSettingName(name) && !redact.LooksRandom(name) &&
		(line[sign] == '=' && strings.Trim(line[sign:], "=") != "" || strings.HasPrefix(line[sign:]+" ", ": "))
	if !isSetting {
		f.add(from, from+len(line), "")
		return
	}
	value := strings.TrimLeft(line[sign+1:], ` "'`)
	from += len(line) - len(value)
	f.configValue(from, from+len(strings.TrimRight(value, `"'`)), name)
}

func (f *finding) configValue(from, to int, name string) {
	value := f.text[from:to]
	isAddress := word.In(lastWord(name), "SERVER URL URI ENDPOINT")
	switch {
	case word.In(value, "true false null {} [] | |- > >-"):
	case IsPlainName(name, false) && !VariableName(name) && !strings.HasSuffix(strings.ToLower(name), "key_id"), isAddress:
		f.within(from, to, name)
	default:
		f.add(from, to, name)
	}
}

func (f *finding) json(name string, value gjson.Result, depth int) {
	const maxDepth = 64
	switch end := value.Index + len(value.Raw); {
	case value.Type == gjson.String:
		f.configValue(value.Index+1, end-1, name)
	case value.Type == gjson.Number && isSecretInFile(name), depth == maxDepth:
		f.add(value.Index, end, name)
	case value.Type == gjson.JSON:
		for key, member := range value.ForEach {
			f.json(cmp.Or(key.Str, name), member, depth+1)
		}
	}
}

// MayHold reports whether a file is of a kind that often holds a credential, and
// often does not. Such a file is judged by its contents.
func (f *Finder) MayHold(p string) bool {
	lower := strings.ToLower(p)
	inHome, _ := f.belowAHome(lower)
	return word.In(path.Base(lower), ".npmrc .envrc .pypirc .my.cnf wp-config.php") ||
		word.In(inHome, ".ssh/config .ssh/known_hosts .aws/config .docker/config.json")
}

// IsHarmless reports whether a file that only may hold a credential is seen to hold none.
func (f *Finder) IsHarmless(p string) bool {
	if !f.MayHold(p) {
		return false
	}
	text, err := f.Host.ReadText(p, MaxScanned)
	return err == nil && len(redact.Detector{Reach: redact.Declared}.Find(text)) == 0
}

// Limits on looking into ordinary files, for one file and for one call. What lies
// beyond them is left to the masking of output.
const (
	MaxScanned      = 1 << 20
	maxScannedInAll = 16 << 20
	costOfOpening   = 8 << 10
)

// Inside lists the credentials in a file that its name does not make a secret. It is
// empty for one that git has, whose keys are samples or else are out already.
func (f *Finder) Inside(p string) []redact.Match {
	_, matches := f.Scan(p)
	if len(matches) > 0 && !f.isForCredentials(p) && f.Tracked(p) {
		return nil
	}
	return matches
}

// scan is what was found in a file. Its text is kept only if there are matches.
type scan struct {
	text    string
	matches []redact.Match
}

// Scan looks into an ordinary file, once and within the limits. The matches refer to the text.
func (f *Finder) Scan(p string) (text string, matches []redact.Match) {
	found, known := f.scans[p]
	if known || f.scanned > maxScannedInAll || isVendored(p) || IsTemplate(p) {
		return found.text, found.matches
	}
	text, _ = f.Host.ReadText(p, MaxScanned) // What cannot be read is not shown either.
	f.scanned += costOfOpening + len(text)
	if !strings.Contains(text[:min(len(text), 1024)], "\x00") {
		text = word.Literal(text)
		found.matches = redact.Detector{Reach: f.ReachFor(p)}.Find(text)
	}
	if len(found.matches) > 0 {
		found.text = text
	}
	if f.scans == nil {
		f.scans = map[string]scan{}
	}
	f.scans[p] = found
	return found.text, found.matches
}

// ScanAsPlanned is [Finder.Scan] for the file as the call leaves it.
func (f *Finder) ScanAsPlanned(p string) (text string, matches []redact.Match) {
	if !f.Disk.Planned(p) || isVendored(p) || IsTemplate(p) {
		return f.Scan(p)
	}
	text, _ = f.Disk.Text(p) // What cannot be read holds nothing that is known.
	matches = redact.Detector{Reach: f.ReachFor(p)}.Find(text)
	if len(matches) == 0 && !word.Known(text) { // A program may have kept what the file holds now.
		return f.Scan(p)
	}
	return text, slices.DeleteFunc(matches, func(m redact.Match) bool { return !word.Known(text[m.From:m.To]) })
}

// ReachFor is how readily a value in a file is taken for a credential.
func (f *Finder) ReachFor(p string) redact.Reach {
	name := strings.ToLower(path.Base(p))
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	isNamedSo := word.In(stem, "env secrets") && !IsSource(name) && !isTemplate(name) && !f.Tracked(p)
	if isNamedSo || f.isForCredentials(p) {
		return redact.Declared
	}
	return redact.Likely
}

// isForCredentials reports whether a file is a program's place for them, which makes
// one in it real even if git has the file.
func (f *Finder) isForCredentials(p string) bool {
	return f.MayHold(p) || f.ofAgent(strings.ToLower(p), OptIn) != ""
}
