package dashboard

import (
	"strings"

	"safety-net/core/agent"
	"safety-net/core/host"
	"safety-net/core/policy"
)

// frame is what every view has at its top: its title, the project, and a
// warning of anything that weakens protection there.
type frame struct {
	Title, Lead string
	Project     project
	Projects    []project
	// Policy is the one in force.
	Policy *policy.Policy

	host   *host.Host
	agents []agent.Agent
}

func (s *Server) frame(r *request, title, lead string) frame {
	return frame{title, lead, r.project, s.projects.list(r.places), policy.Load(r.places), s.host, s.agents}
}

// Tilde shortens the paths in a text.
func (f frame) Tilde(text string) string {
	if len(f.host.Home) < 2 {
		return text
	}
	return strings.ReplaceAll(text, f.host.Home+"/", "~/")
}

// AgentName is the name of the agent that the log knows by this id.
func (f frame) AgentName(id string) string {
	for _, a := range f.agents {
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
	}
	return "the project"
}
