package policy

import (
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/policy/rulebook"
	"safety-net/core/rule"
)

// An administrator's policy is a floor.
//
// Users start from the managed settings, and may tighten them. What the managed files
// set is locked, and what they leave out stays the user's to choose.
//
// There are many ways to loosen a policy, and more will come. So the floor is not kept by
// refusing each of them. The managed files are compiled into a policy of their own,
// [Policy.Floor], which has seen no other file and no variable. The guard judges each call
// under that as well, and what it stops stays stopped. Settings that go below the floor
// are also left out of the policy in force, but only so that it describes itself truly.

// Overruled is a setting of the user or the project that the floor does not give way to.
type Overruled struct {
	Setting
	// By is the managed file that locks it.
	By string `json:"by"`
}

func (o Overruled) String() string {
	effect := " is ignored, because of the managed policy in "
	if field := anyField(o.Field); field.Kind == List {
		effect = " does not lift what is locked by the managed policy in "
	}
	return o.File + ": " + Consent{o.Field, o.Rule, o.Value}.String() + effect + o.By
}

// loadFloor reads the managed files, if the machine has any, and starts the policy from them.
func (l *loader) loadFloor() {
	folder := place.ManagedFolder(l.places.Host)
	if folder == "" {
		return
	}
	l.Files.ManagedFolder, l.Files.ManagedPolicy = folder, folder+"/policy.json"
	at := rulebook.ManagedLocation(folder)
	l.Settings = l.read(at, l.Files.ManagedPolicy, folder+"/guardrails.json", l.Files.Root)
	l.Floor = &Policy{
		isFloor: true, Files: l.Files, Settings: slices.Clone(l.Settings),
		Scopes: slices.Clone(l.Scopes), Problems: slices.Clone(l.Problems),
	}
	l.Floor.compile(&host.Host{})
	l.Floor.compileLists(l.places)
}

// aboveFloor is the settings that do not go below the floor. It notes the others.
func (l *loader) aboveFloor(settings Settings) Settings {
	if l.Floor == nil {
		return settings
	}
	return slices.DeleteFunc(settings, func(s Setting) bool {
		by := l.LockedBy(s.Field, s.Rule)
		if by == "" || !l.Floor.Relaxes(s) && s.Field != Exceptions {
			return false
		}
		l.Overruled = append(l.Overruled, Overruled{s, by})
		return anyField(s.Field).Kind != List // An entry may still lift a rule that is not locked.
	})
}

// LockedBy is the managed file that keeps a setting from being loosened, or "". For a
// field of overrides, id names the rule. A list is locked if the floor stops anything
// that its entries would otherwise let pass.
func (p *Policy) LockedBy(field, id string) string {
	floor := p.Floor
	switch {
	case floor == nil:
		return ""
	case id != "":
		return floor.holder(ruleOf(Setting{Field: field, Rule: id}))
	case strings.HasPrefix(field, CapabilityOverrides):
		return floor.setter(field, Level)
	}
	switch field {
	case DestructiveEnabled, WorktreeMode, FeatureForcePush, DestructiveAllow, ProductionExcept:
		return floor.setter(field, Level, DestructiveEnabled)
	case SecretsEnabled, SecretReads, SecretAllow:
		return floor.setter(field, Level, SecretsEnabled)
	case AllowCommands, AllowPaths, Exceptions:
		return floor.setter(Level, DestructiveEnabled, SecretsEnabled)
	case SecretDeny, ProductionNames, TrustedFolders, BlockCommands, ProtectedPaths, AskPaths, SecretGlobs:
		return "" // Anyone may add to these.
	}
	return floor.setter(field)
}

// Forbids reports whether a setting is locked, and goes below the floor.
func (p *Policy) Forbids(s Setting) bool {
	return p.LockedBy(s.Field, s.Rule) != "" && p.Floor.Relaxes(s)
}

// setter is the floor's file that sets one of the fields, or "". A fault in the managed
// files may hide any setting, so then they lock everything.
func (p *Policy) setter(fields ...string) string {
	for _, field := range fields {
		if s := p.Settings.Find(field); s != nil {
			return s.File
		}
	}
	if at := slices.IndexFunc(p.Problems, isError); at >= 0 {
		return p.Problems[at].File
	}
	return ""
}

// holder is the floor's file that locks a rule, or "". A rule is locked by its own
// override, by the level, or by the main switch of its protection.
func (p *Policy) holder(r *rule.Rule) string {
	for _, s := range slices.Backward(p.Settings) {
		if s.Rule == r.ID {
			return s.File
		}
	}
	for custom := range p.CustomRules {
		if r.ID == rule.CustomPrefix+custom.Key() {
			return custom.Book.File.Path
		}
	}
	switch {
	case r.ID == DenyPath:
		return p.Files.ManagedPolicy
	case strings.Contains(r.ID, "guardrails"):
		return p.Files.ManagedFolder + "/guardrails.json"
	case r.ProtectsGuard():
		return p.Files.ManagedFolder
	case r.Secret() || strings.HasPrefix(r.ID, "credentials."):
		return p.setter(Level, SecretsEnabled)
	}
	return p.setter(Level, DestructiveEnabled, CapabilityOverrides+string(r.Gate))
}

// Covers reports whether a rule is this policy's to judge. That is every rule, except
// in a floor, which leaves to the user those that it does not lock.
func (p *Policy) Covers(r *rule.Rule) bool { return !p.isFloor || p.holder(r) != "" }

// ManagedSource is the managed file that a stop by this rule comes from, or "".
func (p *Policy) ManagedSource(r *rule.Rule) string {
	if p.Floor == nil {
		return ""
	}
	return p.Floor.holder(r)
}

// Management describes an administrator's part in a policy.
type Management struct {
	Folder string `json:"folder"`
	// Settings are those of the managed files, and Rulebooks the names of theirs.
	Settings  Settings    `json:"settings"`
	Rulebooks []string    `json:"rulebooks"`
	Overruled []Overruled `json:"overruled"`
}

// Management is nil on a machine that has no managed policy.
func (p *Policy) Management() *Management {
	if p.Floor == nil {
		return nil
	}
	m := &Management{
		Folder: p.Files.ManagedFolder, Settings: append(Settings{}, p.Floor.Settings...),
		Rulebooks: []string{}, Overruled: append([]Overruled{}, p.Overruled...),
	}
	for _, book := range p.Floor.Books() {
		m.Rulebooks = append(m.Rulebooks, book.Name)
	}
	return m
}

// Summary has a line for each managed setting and rulebook.
func (m *Management) Summary() []string {
	var lines []string
	for _, s := range m.Settings {
		lines = append(lines, Consent{s.Field, s.Rule, s.Value}.String())
	}
	for _, name := range m.Rulebooks {
		lines = append(lines, "rulebook "+name)
	}
	return lines
}
