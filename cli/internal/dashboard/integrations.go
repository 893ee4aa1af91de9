package dashboard

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"safety-net/core/support/show"
	"safety-net/installer"
)

type agentRow struct {
	installer.Status
	Version string
	// LastCall is the time of the newest record that this agent's hook wrote.
	LastCall time.Time
	// ProjectOnly is set when nothing but this project's files registers the hook.
	ProjectOnly bool
}

// Present reports whether there is anything of the agent on this machine.
func (a agentRow) Present() bool { return a.Found || a.MayBeInstalled() }

// Tone is the colour of the agent's state.
func (a agentRow) Tone() string {
	switch {
	case a.State == installer.Disabled:
		return "deny"
	case a.State == installer.Unreadable, a.ProjectOnly:
		return "ask"
	case a.State == installer.Active:
		return "allow"
	}
	return ""
}

func (s *Server) agentRows(in *installer.Installer) (rows []agentRow) {
	entries, _ := s.log.Since(time.Time{}) // Activity reports what cannot be read.
	last := map[string]time.Time{}
	for _, e := range entries {
		if _, seen := last[e.Agent]; e.Ours && !seen {
			last[e.Agent] = e.Time
		}
	}
	for _, status := range in.Statuses() {
		rows = append(rows, agentRow{
			Status: status, LastCall: last[status.Agent.ID], ProjectOnly: status.OnlyIn(in.Site.Project),
		})
	}
	return rows
}

type integrationsView struct {
	frame
	Agents            []agentRow
	Version, Platform string
}

func (s *Server) integrations(r *request) (reply, error) {
	in, err := installer.New(s.host, s.agents, r.places.Project)
	if err != nil {
		return reply{}, err
	}
	v := integrationsView{
		frame:  s.frame(r, "Integrations", "The coding agents on this machine, and whether each is guarded."),
		Agents: s.agentRows(in), Version: in.Version, Platform: runtime.GOOS + " " + runtime.GOARCH,
	}
	var slow sync.WaitGroup
	for i, a := range in.Agents {
		slow.Go(func() { v.Agents[i].Version = in.ProgramVersion(a.Setup(in.Site).Commands...) })
	}
	slow.Wait()
	return reply{"integrations", v}, nil
}

// setUpView is the outcome of a button beside an agent. Done says it, and Tone colours it.
type setUpView struct {
	installer.Result
	Done, Tone string
	Files      []string
}

func (s *Server) setUp(r *request) (reply, error) {
	in, err := installer.New(s.host, s.agents, r.places.Project)
	if err != nil {
		return reply{}, err
	}
	a, ok := in.Agent(r.FormValue("agent"))
	if !ok {
		return reply{}, fmt.Errorf("there is no agent %q", r.FormValue("agent"))
	}
	v := setUpView{Tone: "allow"}
	switch r.PathValue("command") {
	case "probe":
		v.Done = "The hook ran, and refused a harmful call as it should."
		return reply{"set-up", v}, in.Probe(a)
	case "install":
		v.Done = "Installed."
		v.Result, err = in.Install(a)
	case "update":
		v.Done = "Updated."
		v.Result, err = in.Update(a)
	case "uninstall":
		v.Done = "Uninstalled. Your policy, log and checkpoints stay."
		v.Result, err = in.Uninstall(a)
	default:
		err = errors.New("an agent can be installed, updated, probed or uninstalled")
	}
	if !v.Changed() && !v.Programs {
		v.Done, v.Tone = "Nothing was changed.", ""
	}
	for _, change := range v.Changes {
		if !change.Skill {
			v.Files = append(v.Files, show.Path(s.host, change.Path))
		}
	}
	return reply{"set-up", v}, err
}
