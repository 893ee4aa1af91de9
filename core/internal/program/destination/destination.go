// Package destination finds where a command points when its arguments do not say, in
// the way that the tool itself would: in the .env files that a framework loads, in its
// configuration, or in the context that is selected.
//
// That means reading files, so a model asks only once it has an operation to report.
// The files may be secret. Nothing leaves this package but the names of hosts,
// contexts and databases.
package destination

import (
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/host/paths"
	"safety-net/core/internal/ascii"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// finder knows where some tools keep their settings.
type finder struct {
	tools string // separated by spaces
	// find completes the search's target. A command may touch several.
	find func(search) []effect.Target
}

// search is one command whose target is wanted.
type search struct {
	trace.Process
	tool string
	line catalog.Line
	// target is what the arguments and the environment give.
	target effect.Target
	// selected is what an earlier command of the call has chosen.
	selected effect.Target
}

func finderOf(tool string) *finder {
	for _, table := range [][]finder{servers, frameworks, platforms} {
		for i := range table {
			if word.In(tool, table[i].tools) {
				return &table[i]
			}
		}
	}
	return nil
}

// Complete lists all that a command acts on, given what its own words say. The list is never empty.
func Complete(p trace.Process, tool string, line catalog.Line, given effect.Target) []effect.Target {
	f := finderOf(tool)
	if f == nil {
		return []effect.Target{given}
	}
	s := search{Process: p, tool: tool, line: line, target: given}
	s.selected = (*trace.Memory[selections](p))[s.key(f)]
	targets := f.find(s)
	for i, t := range targets {
		if !word.Known(t.Host) && t.Alias == "" {
			targets[i].Alias = s.variablesNamed()
		}
	}
	return targets
}

// variablesNamed is a hint at an address that cannot be worked out. It lists the variables
// for one that the command's source names, as in psql "$PROD_DB_URL", each with the host
// that an environment file gives it, as in psql "$(grep DATABASE_URL .env | cut -d= -f2)".
func (s search) variablesNamed() string {
	const mostWords = 64
	isBreak := func(r rune) bool { return strings.ContainsRune(" \t\n\"'$^={}()|", r) }
	words := strings.FieldsFunc(s.Step.Text, isBreak)
	words = words[:min(len(words), mostWords)]
	file := ".env"
	if at := slices.IndexFunc(words, secret.IsEnvironmentFile); at >= 0 {
		file = words[at]
	}
	s = s.loading(file)
	var hints []string
	for _, name := range words {
		isAddress := word.In(name[strings.LastIndexByte(name, '_')+1:], "URL URI DSN HOST DB")
		if isAddress && ascii.NameLength(name) == len(name) {
			hints = append(hints, name, word.Fill(s.address(name).HostName(), ""))
		}
	}
	return strings.TrimSpace(strings.Join(hints, " "))
}

// Of is [Complete] for a tool that has a single target.
func Of(p trace.Process, tool string, args []string) effect.Target {
	line := catalog.Read(tool, args)
	return Complete(p, tool, line, line.Target(p.LookupEnv))[0]
}

// selections holds the contexts that the call has switched to.
type selections map[string]effect.Target

// Select notes that a command such as `kubectl config use-context` chooses the target of later ones.
func Select(p trace.Process, tool string, chosen effect.Target) {
	f, memory := finderOf(tool), trace.Memory[selections](p)
	if f == nil {
		return
	}
	if *memory == nil {
		*memory = selections{}
	}
	key := search{Process: p, tool: tool}.key(f)
	(*memory)[key] = chosen.Or((*memory)[key])
}

// key names what a selection holds for: a machine, or for some tools one folder on it.
func (s search) key(f *finder) string {
	key := f.tools + "\n" + s.Step.Remote
	if word.In(s.tool, "terraform tofu opentofu terragrunt pulumi firebase") {
		key += "\n" + s.Dir()
	}
	return key
}

func one(target effect.Target) []effect.Target { return []effect.Target{target} }

// variable is the value of an environment variable, or "".
func (s search) variable(name string) string {
	value, _ := s.LookupEnv(name)
	return value
}

// read is the text of a file, or "" if there is none.
func (s search) read(name string) string {
	text, _ := s.Configuration(name)
	return text
}

// projectFolders yields the working folder and those above it, up to the top of its repository.
func (s search) projectFolders() iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := range s.FoldersUpwards() {
			if dir == s.Home() || !yield(dir) || s.Exists(paths.Child(dir, ".git")) {
				return
			}
		}
	}
}

// inFolderWith moves the search up to the nearest folder that has a file, if any has.
func (s search) inFolderWith(name string) search {
	for dir := range s.projectFolders() {
		if s.Exists(paths.Child(dir, name)) {
			s.Process = s.In(dir)
			break
		}
	}
	return s
}

// setting finds "key = value" or "key: value" in a file of lines, as in INI and TOML.
// The section "" is what comes before any heading, and "*" is the whole file.
func setting(text, section, key string) string {
	current := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			current = strings.Trim(line, "[]")
		}
		rest, found := strings.CutPrefix(line, key)
		rest = strings.TrimSpace(rest)
		if found && (section == current || section == "*") && strings.IndexAny(rest, "=:") == 0 {
			value, _, _ := strings.Cut(rest[1:], " #")
			return strings.Trim(value, " \t\"',")
		}
	}
	return ""
}

// field is the text at a path in a JSON file.
func (s search) field(name, path string) string {
	return word.Literal(gjson.Get(s.read(name), path).String())
}
