// Package all is the one list of agents.
package all

import (
	"safety-net/agents/claudecode"
	"safety-net/core/agent"
)

// Agents lists every agent, in the order that they are installed.
func Agents() []agent.Agent {
	return []agent.Agent{
		claudecode.Agent{},
	}
}

// Default is the agent whose entry arrives without its flag: others run the
// hooks in Claude Code's settings, and drop their arguments.
func Default() agent.Agent { return claudecode.Agent{} }
