package policy

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/policy/configfile"
	"safety-net/core/rule"
	"safety-net/core/support/safefile"
)

// Loosening is one way in which a project's files relax the user's policy.
type Loosening struct {
	Text string `json:"text"`
	File string `json:"file"`
	// Trusted is set when it is in force.
	Trusted bool `json:"trusted"`
	// Trustable is set when consent is all that it needs.
	Trustable bool `json:"trustable"`
}

// Relaxes reports whether adding a setting would loosen p.
func (p *Policy) Relaxes(s Setting) bool { return p.loosening(s) != "" }

// loosening words what a project's setting relaxes in p, or returns "".
func (p *Policy) loosening(s Setting) string {
	field, subject := FieldNamed(s.Field), "project policy "
	if field == nil {
		field, subject = fieldNamed(GuardrailsFields, s.Field), "project guardrails.json "
	}
	switch field.Kind {
	case Choice:
		if current := p.Settings.Value(Level); rank(s.Value) < rank(current) {
			return subject + "lowers level: " + current + " -> " + s.Value
		}
	case Switch:
		current := p.Settings.Value(s.Field)
		if gate, ok := strings.CutPrefix(s.Field, CapabilityOverrides); ok {
			current = strconv.FormatBool(p.Has(rule.Gate(gate)))
		}
		if s.Value == field.loose && current != s.Value {
			return subject + field.loosening
		}
	case Number:
		if (Settings{s}).number(s.Field) < p.Settings.number(s.Field) {
			return subject + "lowers " + s.Field + ": " + p.Settings.Value(s.Field) + " -> " + s.Value
		}
	case List:
		if field.loosening != "" && !slices.ContainsFunc(p.Settings, func(o Setting) bool { return o.Field == s.Field && o.Value == s.Value && o.root == s.root }) {
			return subject + field.loosening + s.Value
		}
	case Overrides:
		r := ruleOf(s)
		if verdictOf(s.Value) >= p.Verdict(r) || r.Is(rule.Catastrophic) {
			return ""
		} else if s.Value == "ask" {
			return subject + "only asks for rule " + s.Rule
		}
		return subject + "disables rule " + s.Rule
	}
	return ""
}

func ruleOf(override Setting) *rule.Rule {
	if override.Field == SecretOverrides {
		return rule.ForSecret(override.Rule)
	}
	return rule.Get(override.Rule)
}

// Pending lists the loosenings that wait for the user's consent.
func (p *Policy) Pending() []Loosening {
	return slices.DeleteFunc(slices.Clone(p.Loosenings), func(l Loosening) bool { return l.Trusted || !l.Trustable })
}

// Trustable words the loosenings that consent covers, given or not, as [Trust] takes them.
func (p *Policy) Trustable() (texts []string) {
	for _, l := range p.Loosenings {
		if l.Trustable {
			texts = append(texts, l.Text)
		}
	}
	return texts
}

// consent returns the test of whether the user has agreed to a loosening.
func (l *loader) consent() func(Setting, string) bool {
	folders := l.pathList(l.places, TrustedFolders)
	all := l.Trusting || folders.Covering(identity(l.places)) != "" || folders.Covering(l.Files.Root) != ""
	recorded, problems := Trusted(l.places)
	l.Problems = append(l.Problems, problems...)
	return func(s Setting, text string) bool {
		drafted := l.Draft != nil && l.DraftScope == Project && s.File == l.Files.ProjectPolicy
		return !l.TightenOnly && (all || drafted || slices.Contains(recorded, text))
	}
}

// identity is the same for all work trees of a repository. A folder that only
// claims to be one of them has its own.
func identity(places *place.Map) string {
	root := Root(places)
	if repository := places.Repository(); root == repository.Top && repository.Verified(places.Disk) {
		return strings.TrimSuffix(repository.Common, "/.git")
	}
	return root
}

func trustPath(places *place.Map) string {
	if folder := places.UserFolder(); folder != "" {
		return paths.Child(folder, "trust.json")
	}
	return ""
}

// Trusted lists the loosenings that the user has agreed to in this repository.
func Trusted(places *place.Map) ([]string, configfile.Problems) {
	f := configfile.Read(places.Host, trustPath(places))
	f.RequireVersion()
	recorded := f.Root.Get("repositories").Map()[places.Host.Key(identity(places))]
	texts := f.Strings(recorded, "repositories", nil)
	return texts, f.Problems
}

// Trust records consent to exactly these loosenings, in this repository and its
// work trees. With none, it withdraws all consent.
func Trust(places *place.Map, texts []string) error {
	path := trustPath(places)
	if path == "" || Root(places) == "" {
		return errors.New("trust needs a home folder and a project")
	}
	document, err := configfile.Open(places.Host, path, configfile.Blank)
	if err != nil {
		return err
	}
	if at := []string{"repositories", places.Host.Key(identity(places))}; len(texts) == 0 {
		err = document.Remove(at)
	} else {
		err = document.Set(at, texts)
	}
	if err != nil {
		return err
	}
	return safefile.Write(path, document.Bytes(), 0o600)
}
