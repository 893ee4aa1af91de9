package commands

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"safety-net/agents/all"
	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/installer"
)

// callIn is a call made in the folder dir, or in the current one if that is empty.
func callIn(h *host.Host, dir string) (call.Call, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return call.Call{}, fmt.Errorf("Error: the working folder cannot be found: %w", err)
	}
	if info, err := os.Stat(absolute); err != nil || !info.IsDir() {
		return call.Call{}, fmt.Errorf("Error: --cwd path does not exist: %s", dir)
	}
	return call.Call{Dir: h.Path(absolute)}, nil
}

const agentHelp = "Judge as the hook of this agent would, such as codex (default claude-code)"

// agentCall is a shell call in the folder dir as an agent's hook would read it:
// with the agent's project, its own folders, and whether it can ask.
func agentCall(name, dir string) (*host.Host, call.Call, error) {
	h, sender := host.Current(), all.Default()
	c, err := callIn(h, dir)
	if err != nil {
		return nil, c, err
	}
	if name != "" {
		isNamed := func(a agent.Agent) bool { return a.Info().ID == name || slices.Contains(a.Info().Flags, "--"+name) }
		at := slices.IndexFunc(all.Agents(), isNamed)
		if at < 0 {
			return nil, c, fmt.Errorf("Error: unknown agent: %s\nRun 'safety-net help hook' for their names.", name)
		}
		sender = all.Agents()[at]
	}
	// A hook finds these in its environment, but a terminal may lack them.
	h.Env = append(h.Env, "PWD="+c.Dir)
	if h.Getenv("CLAUDE_PROJECT_DIR") == "" && sender == all.Default() {
		h.Env = append(h.Env, "CLAUDE_PROJECT_DIR="+guard.Locate(h, c).Project)
	}
	payload, err := agent.ParseObject(sender.Payload(c.Dir, "true").String())
	if err == nil {
		var event agent.Event
		event, err = sender.Decode(h, payload)
		c = event.Call
	}
	c.Scripts = nil
	return h, c, err
}

// placesHere locates the project that the current folder belongs to.
func placesHere(h *host.Host) (*place.Map, error) {
	c, err := callIn(h, "")
	if err != nil {
		return nil, err
	}
	return guard.Locate(h, c), nil
}

// policyHere loads the policy for the current folder.
func policyHere() (*place.Map, *policy.Policy, error) {
	places, err := placesHere(host.Current())
	if err != nil {
		return nil, nil, err
	}
	return places, policy.Load(places), nil
}

// errNoProject is for a command that needs a project, run in a home or a root.
var errNoProject = errors.New("This folder is not a project. " +
	"Run the command in one, or pass --global for your own settings.")

// scopeFlag adds --global to a command, and returns the scope that it selects.
func scopeFlag(cmd *cobra.Command) func() string {
	global := cmd.Flags().BoolP("global", "g", false, "Use your own settings instead of the project's")
	return func() string {
		if *global {
			return policy.User
		}
		return policy.Project
	}
}

// installerHere works for this user, in the project around the current folder.
func installerHere() (*installer.Installer, error) {
	h := host.Current()
	dir, _ := os.Getwd() // without one there is no project
	return installer.New(h, all.Agents(), guard.Locate(h, call.Call{Dir: dir}).Project)
}

// protects reports whether an agent's calls in a project reach the guard.
func protects(h *host.Host, project, agentID string) bool {
	in, err := installer.New(h, all.Agents(), project)
	if err != nil {
		return false
	}
	a, ok := in.Agent(agentID)
	return ok && in.Status(a).State == installer.Active
}
