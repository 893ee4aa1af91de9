// Package installer installs, updates and removes the guard in any list of
// agents, and tells whether it is active.
//
//	in, err := installer.New(host.Current(), all.Agents(), project)
//	result, err := in.Install(agent)
//
// Every edit for an agent is worked out before the first is made, so a file
// that cannot be understood stops that agent with nothing changed.
package installer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"safety-net/core/agent"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/support/self"
	"safety-net/core/support/version"
	"safety-net/installer/skills"
)

// Installer works on one user's agents.
type Installer struct {
	Site   agent.Site
	Agents []agent.Agent
	// Source is the safety-net program to install, with safety-net-hook beside
	// it, and Version is its version.
	Source, Version string
	// Skills holds a folder for each skill.
	Skills fs.FS
	// DryRun works out each result, and changes nothing.
	DryRun bool
	// Reach is set by [Installer.Widen]. With Require, a project's entries block calls where the program is missing.
	Reach   Reach
	Require bool
}

// New prepares to install the running program. The project may be empty; its
// settings are read, since they can switch hooks off, and written only for [WholeProject].
func New(h *host.Host, agents []agent.Agent, project string) (*Installer, error) {
	if h.Home == "" {
		return nil, errors.New("there is no home folder: set HOME to an absolute path")
	}
	folder, suffix := place.StateFolder(h)+"/bin/", ""
	if h.Windows {
		suffix = ".exe"
	}
	site := agent.Site{
		Host: h, Project: project,
		Hook: agent.ProgramAt(folder + "safety-net-hook" + suffix),
		Full: agent.ProgramAt(folder + "safety-net" + suffix),
	}
	source, err := os.Executable()
	if err == nil {
		source, err = filepath.EvalSymlinks(source)
	}
	if err != nil {
		return nil, fmt.Errorf("the running program cannot be found: %w", err)
	}
	return &Installer{
		Site:    site,
		Agents:  agents,
		Source:  source,
		Version: version.Number,
		Skills:  skills.Files(self.Program(site.Host, site.Full.Path)),
	}, nil
}

// Agent finds an agent by its id.
func (in *Installer) Agent(id string) (agent.Agent, bool) {
	index := slices.IndexFunc(in.Agents, func(a agent.Agent) bool { return a.Info().ID == id })
	if index < 0 {
		return nil, false
	}
	return in.Agents[index], true
}

// Result is what was done for one agent, or in a dry run what would be.
type Result struct {
	Agent    agent.Info
	Changes  []Change
	Commands [][]string // of the agent's own program
	Programs bool       // our programs were put in place
	Notes    []string
	// Next is what is left for the user to do.
	Next []string
}

// Changed reports whether the agent's own setup was touched.
func (r Result) Changed() bool { return len(r.Changes) > 0 || len(r.Commands) > 0 }

// Install registers the guard with an agent, repairs an entry that has drifted,
// and retires cc-safety-net.
func (in *Installer) Install(a agent.Agent) (Result, error) {
	if in.Reach != OneUser {
		return in.share(a, true)
	}
	return in.carryOut(a, func(p *plan) error { return p.install(repair) })
}

// Update refreshes an agent that has the guard, by either route. It leaves hook
// entries as they are, so that an approval of them holds.
func (in *Installer) Update(a agent.Agent) (Result, error) {
	if in.Reach != OneUser {
		return in.refreshShared(a)
	}
	return in.carryOut(a, (*plan).update)
}

// Uninstall removes the guard from an agent. The programs stay: sessions that
// are open still call them, and checkpoints need them.
func (in *Installer) Uninstall(a agent.Agent) (Result, error) {
	if in.Reach != OneUser {
		return in.share(a, false)
	}
	return in.carryOut(a, (*plan).uninstall)
}

func (in *Installer) carryOut(a agent.Agent, work func(*plan) error) (result Result, err error) {
	result.Agent = a.Info()
	if !in.DryRun {
		unlock, err := in.lock()
		if err != nil {
			return result, withHint(err)
		}
		defer unlock()
	}
	p, err := in.newPlan(a)
	if err == nil {
		err = work(p)
	}
	if err != nil {
		return result, withHint(err)
	}
	p.result.Changes = p.files.changes()
	if !in.DryRun {
		err = p.apply()
	}
	if err == nil && p.installing {
		p.advise()
	}
	return p.result, withHint(err)
}

// withHint says what to do about the usual failures.
func withHint(err error) error {
	switch {
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%w\nCheck that you own that path and may write to it", err)
	case errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("%w\nPart of that path is a file where a folder is needed: move it away", err)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w\nPart of that path is missing: look for a broken symbolic link", err)
	}
	return err
}
