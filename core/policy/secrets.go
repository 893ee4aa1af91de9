package policy

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/host/place"
	"safety-net/core/internal/secret"
	"safety-net/core/redact"
	"safety-net/core/rule"
)

// Secrets tells which files and values are secret under a policy, in one project.
type Secrets struct {
	secret.Finder
	policy *Policy
	known  *redact.Known
	floor  *Secrets // nil without a managed policy
}

// Secrets applies the policy to the files of a project and its machine.
func (p *Policy) Secrets(places *place.Map) *Secrets {
	s := &Secrets{policy: p, Finder: secret.Finder{
		Host: places.Host, Disk: places.Disk, Home: places.Home, Project: places.Project,
		Enabled: func(id string) bool { return p.Verdict(rule.ForSecret(id)) != rule.Allow },
	}}
	if p.Floor != nil {
		s.floor = p.Floor.Secrets(places)
	}
	return s
}

// Rule is the rule that makes the file at a clean path a secret, or nil. What the
// managed policy locks stays a secret, whatever the user allows.
func (s *Secrets) Rule(path string) *rule.Rule {
	r := s.ownRule(path)
	if r == nil && s.floor != nil {
		r = s.floor.ownRule(path)
		if r != nil && !s.floor.policy.Covers(r) {
			return nil
		}
	}
	return r
}

// floorLocks reports whether the managed policy has the last word on a pattern.
func (s *Secrets) floorLocks(id string) bool {
	return s.floor != nil && s.floor.policy.Covers(rule.ForSecret(id))
}

func (s *Secrets) ownRule(path string) *rule.Rule {
	id := s.Match(path)
	if id != "" && !s.policy.FailClosed && s.IsHarmless(path) {
		id = ""
	}
	return s.ruleFor(id, path)
}

// RuleByName is [Secrets.Rule] for a file on another machine, which cannot be looked into.
func (s *Secrets) RuleByName(path string) *rule.Rule { return s.ruleFor(s.Match(path), path) }

func (s *Secrets) ruleFor(id, path string) *rule.Rule {
	p := s.policy
	if entry := p.Denied.Covering(path); entry != "" {
		return DeniedPathRule(entry)
	}
	if id == "" && (p.SecretsOff || p.SecretGlobs.Covering(path) == "") {
		return nil
	}
	// No list of paths lifts the protection of an agent's own sign-in.
	if !strings.HasPrefix(id, "secret.cli.") && s.isExempt(path) {
		return nil
	}
	return rule.ForSecret(cmp.Or(id, rule.SecretGuardrailsGlob))
}

func (s *Secrets) isExempt(path string) bool {
	return s.policy.SecretsAllowed.Covering(path) != "" || s.policy.Exempted.Covering(path) != ""
}

// Hidden reports whether the contents of the file at a clean path must not be shown.
func (s *Secrets) Hidden(path string) bool { return s.Rule(path) != nil && !s.Public(path) }

// HiddenInHistory is [Secrets.Hidden] for a file's earlier versions. It goes by the name,
// since what the file holds today says nothing of them. Only a list of paths lifts it.
func (s *Secrets) HiddenInHistory(path string) bool {
	return s.Hidden(path) || s.defaultPattern(path) != "" && !s.isExempt(path) && !s.Public(path)
}

// Holds reports whether a file that is not hidden has a credential in it that must not be shown.
func (s *Secrets) Holds(path string) bool {
	if s.floorLocks(secret.ByContents) && s.floor.Holds(path) {
		return true
	}
	return s.Enabled(secret.ByContents) && len(s.Inside(path)) > 0 && !s.isExempt(path) && !s.isSwitchedOff(path)
}

// Pasted lists the credentials in a file that git tracks, or that the call writes. They may
// be samples that git has already, or may have been put there since.
func (s *Secrets) Pasted(path string) []string {
	if !s.Enabled(secret.ByContents) || s.isExempt(path) || s.isSwitchedOff(path) {
		return nil
	}
	text, matches := s.ScanAsPlanned(path)
	var values []string
	for _, m := range matches {
		values = append(values, text[m.From:m.To])
	}
	return values
}

// isSwitchedOff reports whether the user has turned off the pattern that covers a file.
func (s *Secrets) isSwitchedOff(path string) bool {
	id := s.defaultPattern(path)
	return id != "" && !s.Enabled(id)
}

// defaultPattern is the one that covers a file's name where no setting switches any off, or "".
func (s *Secrets) defaultPattern(path string) string {
	return s.MatchAmong(path, func(id string) bool { return !secret.OptIn(id) })
}

// Credentials lists those in the text of a file that is hidden, or that holds some.
func (s *Secrets) Credentials(path, text string) []redact.Match {
	switch r := s.Rule(path); {
	case r != nil && r.ID == DenyPath:
		return []redact.Match{{To: len(text)}}
	case r == nil || s.MayHold(path):
		return redact.Detector{Reach: s.ReachFor(path)}.Find(text)
	}
	return secret.Credentials(path, text)
}

// Below lists the files below a real folder that hold credentials. An environment
// file that has only plain settings is not among them.
func (s *Secrets) Below(folder string, walk secret.Walk) []string {
	return s.Finder.Below(folder, walk, func(path string, lookInside bool) bool {
		if walk.Staging && s.Tracked(path) && !secret.IsEnvironmentFile(path) {
			return len(s.Pasted(path)) > 0
		}
		if walk.Staging && s.Disk.Planned(path) && len(s.Pasted(path)) > 0 {
			return true
		}
		if !s.Hidden(path) {
			return lookInside && s.Holds(path)
		}
		text, err := s.Disk.Text(path)
		return err != nil || len(s.Credentials(path, text)) > 0
	})
}

// Masks reports whether credentials are to be masked in the output of a call that reads these files.
func (s *Secrets) Masks(read ...string) bool {
	if s.floorLocks(secret.InOutput) && s.floor.Masks(read...) {
		return true
	}
	isAllowed := func(path string) bool { return s.isExempt(path) || s.isSwitchedOff(path) }
	return s.Enabled(secret.InOutput) && !s.policy.SecretReads && (len(read) == 0 || !allOf(read, isAllowed))
}

func allOf(paths []string, is func(string) bool) bool {
	return !slices.ContainsFunc(paths, func(path string) bool { return !is(path) })
}

// Detector finds credentials in what a call prints: any that look like one, and the
// values in the environment and in the project's secret files. The call runs in dir,
// and shows the files that are given.
func (s *Secrets) Detector(dir string, shown ...string) redact.Detector {
	if s.known == nil {
		s.known = new(redact.Known)
		s.learnFiles(dir)
		for _, entry := range s.Host.Env {
			name, value, _ := strings.Cut(entry, "=")
			if secret.Variable(name, value) {
				s.learn(".env", name+"="+strings.ReplaceAll(value, " #", "#"))
			}
		}
	}
	d := redact.Detector{Known: s.known}
	for _, path := range shown {
		d.Reach = max(d.Reach, s.ReachFor(path))
	}
	return d
}

func (s *Secrets) learnFiles(dir string) {
	for _, path := range s.Near(dir, func(path string, _ bool) bool { return s.Hidden(path) }) {
		text, _ := s.Host.ReadText(path, secret.MaxScanned) // What cannot be read here is not printed either.
		if r := s.Rule(path); r.ID != DenyPath && !strings.Contains(text, "\x00") {
			s.learn(path, text)
		}
	}
}

func (s *Secrets) learn(path, text string) {
	matches := secret.Credentials(path, text)
	if s.MayHold(path) {
		matches = s.Credentials(path, text)
	}
	for _, m := range matches {
		// Outside an environment file, a value is only presumed to be a credential.
		value := text[m.From:m.To]
		isLikely := m.Name == "" && !strings.Contains(value, " ") || secret.VariableName(m.Name) || redact.LooksRandom(value)
		if isLikely || m.Name != "" && secret.IsEnvironmentFile(path) {
			s.known.Add(cmp.Or(m.Name, path[strings.LastIndexByte(path, '/')+1:]), value)
		}
	}
}

// DeniedPathRule is the rule that an entry of deny_paths stands for.
func DeniedPathRule(entry string) *rule.Rule {
	return usersRule(DenyPath, rule.HardStop, "The policy puts this path out of reach (deny_paths: "+entry+").")
}
