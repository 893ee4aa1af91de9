package policy

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/internal/glob"
	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
	"safety-net/core/support/self"
)

// Options load a policy that is not the one in force, to see what it would do.
type Options struct {
	// Draft stands in for the policy.json of DraftScope.
	Draft      *configfile.File
	DraftScope string
	// Consents are taken as given, beside those on record.
	Consents []Consent
	// Trusting takes all of the project's loosenings as trusted.
	Trusting bool
	// UserOnly leaves out the project and the environment, which gives the policy
	// that every other project starts from.
	UserOnly bool
}

// ForDraft is the options that load what saving a draft would put in force. Saving
// trusts the loosenings that the draft adds, and none that the file has already.
func ForDraft(places *place.Map, scope string, draft *configfile.File) Options {
	o := Options{Draft: draft, DraftScope: scope}
	if scope == User {
		return o
	}
	before, after := Load(places).Trustable(), o.Load(places)
	for _, l := range after.Loosenings {
		if l.File == after.Files.ProjectPolicy && l.Trustable && !slices.Contains(before, l.Consent) {
			o.Consents = append(o.Consents, l.Consent)
		}
	}
	return o
}

// Load reads the settings that apply to a project.
func Load(places *place.Map) *Policy { return Options{}.Load(places) }

// Defaults is the policy of a machine with no files and no variables.
func Defaults() *Policy {
	p := &Policy{}
	p.compile(&host.Host{})
	return p
}

// Load reads the settings that would apply to a project.
func (o Options) Load(places *place.Map) *Policy {
	h := places.Host
	p := &Policy{Files: Files{UserFolder: places.UserFolder(), Root: Root(places)}}
	l := loader{Options: o, Policy: p, places: places}
	l.loadFloor()
	if p.Files.UserFolder != "" {
		p.Files.UserPolicy = p.Files.UserFolder + "/policy.json"
		at := rulebook.UserLocation(places.Disk.Real(p.Files.UserFolder, true))
		own := l.read(at, p.Files.UserPolicy, guardrailsBelow(h.Home), p.Files.Root)
		p.Settings = append(p.Settings, l.aboveFloor(own)...)
	}
	if o.UserOnly {
		p.compile(&host.Host{})
		p.compileLists(places)
		return p
	}
	p.compile(h)
	if root := p.Files.Root; root != "" {
		at := rulebook.ProjectLocation(root)
		p.Files.ProjectPolicy = at.Folder + "/policy.json"
		l.merge(l.read(at, p.Files.ProjectPolicy, guardrailsBelow(root), root), true)
	}
	// An agent may declare a folder below the repository's top as the project.
	if inner := places.Project; inner != p.Files.Root {
		at := rulebook.ProjectLocation(inner)
		l.merge(l.read(at, at.Folder+"/policy.json", guardrailsBelow(inner), inner), false)
	}
	p.compileLists(places)
	p.Problems = append(p.Problems, environmentProblems(h)...)
	for i := range p.Problems {
		p.Problems[i].Cause = self.Spell(h, p.Problems[i].Cause)
	}
	return p
}

// Root is the folder that holds a project's files: the top of its repository,
// or else its own folder. It is empty when there is no project.
func Root(places *place.Map) string {
	if top := places.Repository().Top; top != "" && places.Of(top) != place.RootOrHome {
		return top
	}
	return places.Project
}

// loader builds a policy, one scope at a time.
type loader struct {
	Options
	*Policy
	places *place.Map
}

// guardrailsBelow is the guardrails.json of a home or a project, or "" if there is no such folder.
func guardrailsBelow(folder string) string {
	if folder == "" {
		return ""
	}
	return folder + "/.claude/guardrails.json"
}

// read loads one scope's custom rules, and returns the settings of its two files.
// Relative paths in them start at root.
func (l *loader) read(at rulebook.Location, path, guardrailsPath, root string) Settings {
	h := l.places.Host
	file, guardrails := configfile.Read(h, path), configfile.Read(h, guardrailsPath)
	if l.Draft != nil && l.DraftScope == at.Name && (at.Name == User || path == l.Files.ProjectPolicy) {
		draft := *l.Draft
		draft.Path, draft.Problems = path, slices.Clone(draft.Problems)
		file = &draft
	}
	settings := append(ReadSettings(h, file, at.Name), readGuardrails(h, guardrails, at.Name)...)
	for i := range settings {
		settings[i].root = root
	}
	if at.Name != Project && MayHideRetention(file.Problems, settings) {
		l.RetentionUnsure = true
	}
	for _, f := range []*configfile.File{file, guardrails} {
		l.Problems = append(l.Problems, f.Problems...)
		if f.Exists {
			l.Files.Read = append(l.Files.Read, f.Path)
		}
	}
	scope := rulebook.Load(h, at, l.Books())
	l.Scopes = append(l.Scopes, scope)
	l.Problems = append(l.Problems, scope.Problems...)
	return settings
}

// MayHideRetention reports whether the problems of the user's file may have cost it
// the retention that it was meant to set. Settings are what could be read from it.
func MayHideRetention(problems configfile.Problems, settings Settings) bool {
	isAboutLog := func(p configfile.Problem) bool { return strings.HasPrefix(p.Field, "audit") }
	return len(problems) > 0 && (settings.Find(Retention) == nil || slices.ContainsFunc(problems, isAboutLog))
}

// merge adds a project's settings, except for the loosenings that are not trusted.
//
// Each setting is compared with the policy as it was before this project, so the
// order within the project's files cannot hide a loosening. The record of trust
// is read only once a loosening is found, which spares most calls a file.
func (l *loader) merge(settings Settings, mayLoosen bool) {
	settings = l.aboveFloor(settings)
	if len(settings) == 0 {
		return
	}
	var trusted func(Consent) bool
	var accepted Settings
	slices.SortStableFunc(settings, func(a, b Setting) int { return cmp.Compare(order(a), order(b)) })
	for _, s := range settings {
		text := l.loosening(s)
		if text == "" {
			accepted = append(accepted, s)
			continue
		}
		if trusted == nil {
			trusted = l.consent()
		}
		consent := Consent{s.Field, s.Rule, s.Value}
		loosening := Loosening{
			Consent: consent, Text: text, File: s.File,
			Trusted: mayLoosen && trusted(consent), Trustable: mayLoosen && !l.TightenOnly,
		}
		l.Loosenings = append(l.Loosenings, loosening)
		if loosening.Trusted {
			accepted = append(accepted, s)
		}
	}
	l.Settings = append(l.Settings, accepted...)
	l.compile(l.places.Host)
}

// order sorts settings as [Fields] lists them, with those of guardrails.json last.
func order(s Setting) int {
	if at := slices.IndexFunc(Fields, func(f Field) bool { return f.Name == s.Field }); at >= 0 {
		return at
	}
	return len(Fields)
}

// compile derives the scalars from the settings and the environment.
func (p *Policy) compile(h *host.Host) {
	s := p.Settings
	on := func(field string) bool { return s.Value(field) == "true" }
	p.Observing = s.Value(Mode) == Observe
	p.capabilities = capabilities(h, s)
	p.FailClosed = p.capabilities[0].Enabled
	p.ParanoidRm = p.capabilities[1].Enabled
	p.ParanoidInterpreters = p.capabilities[2].Enabled
	p.WorktreeMode = on(WorktreeMode) || variableOn(h, "WORKTREE") != "" && p.LockedBy(WorktreeMode, "") == ""
	p.FeatureForcePush, p.SecretReads = on(FeatureForcePush), on(SecretReads)
	p.DestructiveOff, p.SecretsOff = !on(DestructiveEnabled), !on(SecretsEnabled)
	p.TightenOnly = variableOn(h, "PROJECT_TIGHTEN_ONLY") != ""
	scope := h.Getenv(variablePrefix + "AUDIT_SCOPE")
	p.LogAllowed = scope == "" || scope == "all" || p.Floor != nil
	p.RetentionDays = int(s.number(Retention))
	megabytes := func(name string) int64 { return s.number("checkpoints.max_"+name+"_mb") << 20 }
	p.Checkpoints = Checkpoints{
		Enabled: on(CheckpointsEnabled),
		MaxFile: megabytes("file"), MaxTargets: megabytes("targets"),
		MaxProject: megabytes("project"), MaxTotal: megabytes("total"),
	}
	p.overrides = map[string]string{}
	for _, setting := range s {
		if setting.Rule != "" {
			p.overrides[setting.Rule] = setting.Value
		}
	}
}

func (p *Policy) compileLists(places *place.Map) {
	p.compilePathRules(places)
	p.DeleteAllowed = p.pathList(places, DestructiveAllow)
	p.Denied = p.pathList(places, SecretDeny)
	p.SecretsAllowed = p.pathList(places, SecretAllow)
	p.Protected = p.pathList(places, ProtectedPaths)
	p.Asked = p.pathList(places, AskPaths)
	p.SecretGlobs = p.pathList(places, SecretGlobs)
	p.Exempted = p.pathList(places, AllowPaths)
	for _, s := range p.Settings {
		switch s.Field {
		case AllowCommands:
			p.AllowCommands = append(p.AllowCommands, glob.Command(s.Value))
		case BlockCommands:
			p.BlockCommands = append(p.BlockCommands, glob.Command(s.Value))
		}
	}
}
