package rulebook

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/host"
	"safety-net/core/policy/configfile"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// MaxSources is how many rulebooks one scope may list.
const MaxSources = 64

// Scope is the custom rules of the user or of a project.
type Scope struct {
	Location
	Config   *configfile.File
	Sources  []Source
	Wrappers []string
	// CommandTools are the agents' tools that are declared to run a shell command.
	CommandTools []CommandTool
	// Books are the sources that could be read, and then the legacy rules if
	// those are not yet migrated.
	Books []*Book
	// Problems covers rule.json and all of the rulebooks.
	Problems configfile.Problems
}

// WrapperFault says why a program cannot be declared a wrapper, or returns "".
func WrapperFault(name string) string {
	const reserved = "git busybox rm find xargs parallel bash sh zsh ksh dash fish csh tcsh " +
		"python python2 python3 node ruby perl awk gawk nawk mawk"
	switch {
	case !IsCommand(name):
		return "a wrapper's name " + commandFault
	case word.In(strings.ToLower(name), reserved):
		return `reserved command "` + name + `" cannot be a wrapper`
	}
	return ""
}

// ReadConfig reads a scope's rule.json, but none of its rulebooks.
func ReadConfig(h *host.Host, at Location) *Scope {
	f := configfile.Read(h, at.ConfigPath())
	s := &Scope{Location: at, Config: f}
	f.RequireVersion()
	members := f.Top()
	f.Strings(members["rules"], "rules", func(text string) string {
		source, ok := ParseSource(text)
		switch {
		case !ok:
			return "must be the name of a rulebook, or owner/repo#ref/name"
		case slices.Contains(s.Sources, source):
			return "is listed twice"
		case len(s.Sources) == MaxSources:
			return "at most 64 sources are used"
		}
		s.Sources = append(s.Sources, source)
		return ""
	})
	s.Wrappers = f.Strings(members["transparent_wrappers"], "transparent_wrappers", WrapperFault)
	f.Items(members["command_tools"], "command_tools", s.commandTool)
	return s
}

// CommandTool is a tool that runs its "command" argument in a shell.
type CommandTool struct {
	Name string
	// Folders names, with spaces between, the arguments that may say where.
	Folders string
}

func (s *Scope) commandTool(index int, entry gjson.Result) {
	field, name, folder := configfile.Item("command_tools", index), entry, gjson.Result{}
	if entry.IsObject() {
		name, folder = entry.Get("name"), entry.Get("cwd")
	}
	isWord := func(text string) bool { return text != "" && !strings.ContainsFunc(text, unicode.IsSpace) }
	switch {
	case !isWord(name.Str):
		s.Config.Reject(entry, field, "must be a tool's name, or an object with one in \"name\"")
	case !folder.Exists():
		s.CommandTools = append(s.CommandTools, CommandTool{name.Str, call.FolderArguments})
	case folder.Type == gjson.False || isWord(folder.Str):
		s.CommandTools = append(s.CommandTools, CommandTool{name.Str, folder.Str})
	default:
		s.Config.Reject(entry, field+".cwd", "must be the name of an argument, or false")
	}
}

// Load reads a scope. Taken are the rulebooks of earlier scopes, whose names
// cannot be used again.
func Load(h *host.Host, at Location, taken []*Book) *Scope {
	s := ReadConfig(h, at)
	if at.Name == Managed && s.Config.Problems.Err() != nil {
		s.listEveryBook(h)
	}
	for _, source := range s.Sources {
		sameName := func(b *Book) bool { return b.Source != "" && strings.EqualFold(b.Name, source.Name) }
		if slices.ContainsFunc(taken, sameName) || slices.ContainsFunc(s.Books, sameName) {
			s.Problems = append(s.Problems, configfile.Problem{
				File: s.Config.Path, Field: source.String(), Warning: true,
				Cause: "is skipped, because an earlier rulebook has its name",
			})
			continue
		}
		s.loadBook(h, source)
	}
	s.loadLegacy(h)
	s.Config.Members(s.Config.Top()["overrides"], "overrides", s.override)
	s.Problems = slices.Concat(s.Config.Problems, s.Problems)
	return s
}

// listEveryBook adds the rulebooks that lie beside a faulty rule.json, so that a slip
// in an administrator's list does not switch a rule off for everyone.
func (s *Scope) listEveryBook(h *host.Host) {
	entries, _ := h.FS.ReadDir(s.Rules()) // The fault in rule.json is the one to report.
	for _, entry := range entries {
		isListed := slices.ContainsFunc(s.Sources, func(source Source) bool { return source.Name == entry.Name() })
		if IsName(entry.Name()) && !isListed && len(s.Sources) < MaxSources {
			s.Sources = append(s.Sources, Source{Name: entry.Name()})
		}
	}
}

func (s *Scope) loadBook(h *host.Host, source Source) {
	b := ReadBook(configfile.Read(h, s.BookPath(source.Name)), source.Name)
	b.Source, b.Scope = source.String(), s.Name
	s.Problems = append(s.Problems, b.File.Problems...)
	if b.Format != 0 {
		s.Books = append(s.Books, b)
	}
	if b.File.Exists {
		return
	}
	cause := "the rulebook is missing; create it, or run `safety-net rule remove " + b.Source
	if s.Name == Managed {
		s.Problems = append(s.Problems, configfile.Problem{File: b.File.Path, Cause: "the rulebook is missing"})
		return
	}
	if _, err := h.FS.Lstat(s.Rules() + "/rule.lock"); err == nil && source.Remote() {
		cause = "the rulebook is missing; to restore it from the old cache, run `safety-net rule sync"
	} else if source.Remote() {
		cause = "the rulebook is missing; to fetch it, run `safety-net rule update " + source.Name
	}
	s.Problems = append(s.Problems, configfile.Problem{File: b.File.Path, Cause: cause + s.Flag() + "`"})
}

// Migrated is the listed rulebook that was made from the legacy file, or nil.
func (s *Scope) Migrated() *Book {
	for _, b := range s.Books {
		if b.MigratedFrom != "" && b.MigratedFrom == s.LegacyMark {
			return b
		}
	}
	return nil
}

// ReadLegacy reads a scope's inline rules as a rulebook that has no source.
func ReadLegacy(h *host.Host, at Location) *Book {
	b := &Book{Format: 1, Name: at.Name + "-rules", Version: "legacy", Scope: at.Name, File: configfile.Read(h, at.Legacy)}
	if b.File.Root.Exists() {
		b.File.RequireVersion()
		b.readRules(b.File.Top()["rules"], nil)
	}
	return b
}

func (s *Scope) loadLegacy(h *host.Host) {
	if s.Legacy == "" || s.Migrated() != nil {
		return
	}
	b := ReadLegacy(h, s.Location)
	s.Problems = append(s.Problems, b.File.Problems...)
	if len(b.Rules) > 0 {
		s.Books = append(s.Books, b)
		cause := "these inline rules are enforced, but their format is retired; run `safety-net rule migrate`"
		s.Problems = append(s.Problems, configfile.Problem{File: s.Legacy, Cause: cause, Warning: true})
	}
}

func (s *Scope) override(key string, value gjson.Result) {
	field, r := "overrides."+key, s.find(key)
	reason, intent := value.Get("reason").Str, value.Get("intent")
	switch {
	case value.Str != "off" && !value.IsObject():
		s.Config.Reject(value, field, `must be "off" or an object with a reason`)
	case value.IsObject() && !isReason(reason):
		s.Config.Reject(value, field+".reason", reasonFault)
	case intent.Exists() && !isIntent(intent.Str):
		s.Config.Reject(value, field+".intent", intentFault)
	case r == nil && s.failedToLoad(key): // The rulebook's own problem is the one to report.
	case r == nil:
		s.Config.Warn(value, field, "names no <rulebook>/<rule> of this scope; built-in rules are set in policy.json")
	case value.Str == "off":
		r.Off = true
	default:
		r.Reason, r.Reworded = reason, true
		if intent.Exists() {
			r.Intent = rule.Intent(intent.Str)
		}
	}
}

// failedToLoad reports whether an override's rulebook is listed, but not in force.
func (s *Scope) failedToLoad(key string) bool {
	book, _, _ := strings.Cut(key, "/")
	return slices.ContainsFunc(s.Sources, func(source Source) bool { return source.Name == book }) &&
		!slices.ContainsFunc(s.Books, func(b *Book) bool { return b.Name == book })
}

func (s *Scope) find(key string) *Rule {
	book, name, _ := strings.Cut(key, "/")
	for _, b := range s.Books {
		for i := 0; b.Name == book && i < len(b.Rules); i++ {
			if b.Rules[i].Name == name {
				return &b.Rules[i]
			}
		}
	}
	return nil
}
