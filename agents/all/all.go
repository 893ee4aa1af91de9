// Package all is the one list of agents.
package all

import (
	"safety-net/agents/claudecode"
	"safety-net/core/agent"
)

// Agents lists every agent, in the order that they are installed.
func Agents() []agent.Hook {
	return []agent.Hook{
		claudecode.Agent{},
	}
}
