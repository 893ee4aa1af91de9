package policy

import (
	"cmp"
	"strings"

	"safety-net/core/host/place"
	"safety-net/core/internal/secret"
	"safety-net/core/rule"
)

// Secrets tells which files are secret under a policy, in one project.
type Secrets struct {
	secret.Finder
	policy *Policy
}

// Secrets applies the policy to the files of a project and its machine.
func (p *Policy) Secrets(places *place.Map) *Secrets {
	return &Secrets{policy: p, Finder: secret.Finder{
		Host: places.Host, Disk: places.Disk, Home: places.Home, Project: places.Project,
		Enabled: func(id string) bool { return p.Verdict(rule.ForSecret(id)) != rule.Allow },
	}}
}

// Rule is the rule that makes the file at a clean path a secret, or nil.
func (s *Secrets) Rule(path string) *rule.Rule {
	p := s.policy
	if entry := p.Denied.Covering(path); entry != "" {
		return DeniedPathRule(entry)
	}
	id := s.Match(path)
	if id == "" && (p.SecretsOff || p.SecretGlobs.Covering(path) == "") {
		return nil
	}
	// No list of paths lifts the protection of an agent's own sign-in.
	isSignIn := strings.HasPrefix(id, "secret.cli.")
	if !isSignIn && (p.SecretsAllowed.Covering(path) != "" || p.Exempted.Covering(path) != "") {
		return nil
	}
	return rule.ForSecret(cmp.Or(id, rule.SecretGuardrailsGlob))
}

// Hidden reports whether the contents of the file at a clean path must not be shown.
func (s *Secrets) Hidden(path string) bool { return s.Rule(path) != nil && !s.Public(path) }

// DeniedPathRule is the rule that an entry of deny_paths stands for.
func DeniedPathRule(entry string) *rule.Rule {
	return usersRule(DenyPath, rule.HardStop, "The policy puts this path out of reach (deny_paths: "+entry+").")
}
