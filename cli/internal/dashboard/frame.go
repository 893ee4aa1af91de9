package dashboard

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"safety-net/core/guard/posture"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/installer"
)

// frame is what every view has at its top: its title, the project, and a
// warning of anything that weakens protection there.
type frame struct {
	Title, Lead string
	Project     project
	Projects    []project
	// HasDialog is set when a further project can be chosen in a folder dialog.
	HasDialog bool
	// Policy is the one in force.
	Policy *policy.Policy
	// Posture is what that policy really stops.
	Posture posture.Posture

	// home matches the home folder at the start of a path.
	home   *regexp.Regexp
	server *Server
	places *place.Map
}

func (s *Server) frame(r *request, title, lead string) frame {
	home := regexp.QuoteMeta(strings.ToValidUTF8(cmp.Or(s.host.Home, "~"), "?") + "/")
	inForce := policy.Load(r.places)
	return frame{
		Title: title, Lead: lead,
		Project: r.project, Projects: s.projects.list(r.places), HasDialog: folderDialog(s.host) != nil,
		Policy: inForce, Posture: posture.Of(r.places, inForce),
		home: regexp.MustCompile("(^|[\\s`=(])" + home), server: s, places: r.places,
	}
}

// Guarded reports whether any agent sends its calls to the guard in this project.
func (f frame) Guarded() bool {
	in, err := installer.New(f.server.host, f.server.agents, f.places.Project)
	isActive := func(status installer.Status) bool { return status.State == installer.Active }
	return err == nil && slices.ContainsFunc(in.Statuses(), isActive)
}

// ProjectAt is the project with this root, or nil if the menu has none.
func (f frame) ProjectAt(root string) *project {
	if at := slices.IndexFunc(f.Projects, func(p project) bool { return p.Root == root }); at >= 0 {
		return &f.Projects[at]
	}
	return nil
}

// KeptDays is how far back the log may reach. Nothing is pruned while the retention is unsure.
func (f frame) KeptDays() int {
	if f.Policy.RetentionUnsure {
		return policy.MaxRetention
	}
	return f.Policy.RetentionDays
}

// Tilde shortens the paths in a text.
func (f frame) Tilde(text string) string {
	return f.home.ReplaceAllString(text, "$1~/")
}

// AgentName is the name of the agent that the log knows by this id.
func (f frame) AgentName(id string) string {
	for _, a := range f.server.agents {
		if info := a.Info(); info.ID == id {
			return info.Name
		}
	}
	return id
}

// RuleLink leads to where a rule can be seen and changed.
func (frame) RuleLink(id string) string {
	if strings.HasPrefix(id, "custom.") {
		return link("rules")
	}
	return link("policy", "q", id)
}

// Source names where the value in force of a scalar field comes from.
func (f frame) Source(field string) string { return sourceOf(f.Policy.Settings.Find(field)) }

func sourceOf(setting *policy.Setting) string {
	switch {
	case setting == nil:
		return "default"
	case setting.Scope == policy.User:
		return "your policy"
	case setting.Scope == policy.Managed:
		return "the managed policy"
	}
	return "the project"
}
