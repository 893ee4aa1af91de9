// Package all is the one list of agents.
package all

import (
	"safety-net/agents/amp"
	"safety-net/agents/antigravity"
	"safety-net/agents/claudecode"
	"safety-net/agents/codex"
	"safety-net/agents/copilot"
	"safety-net/agents/copilot/vscode"
	"safety-net/agents/cursor"
	"safety-net/agents/droid"
	"safety-net/agents/gemini"
	"safety-net/agents/grok"
	"safety-net/agents/hermes"
	"safety-net/agents/kimi"
	"safety-net/agents/openclaw"
	"safety-net/agents/opencode"
	"safety-net/agents/pi"
	"safety-net/agents/qwen"
	"safety-net/core/agent"
)

// Agents lists every agent, in the order that they are installed.
func Agents() []agent.Agent {
	return []agent.Agent{
		amp.Agent{},
		antigravity.Agent{},
		claudecode.Agent{},
		codex.Agent{},
		cursor.Agent{},
		gemini.Agent{},
		copilot.Agent{},
		grok.Agent{},
		hermes.Agent{},
		kimi.Agent{},
		openclaw.Agent{},
		opencode.Agent{},
		pi.Agent{},
		qwen.Agent{},
		droid.Agent{},
	}
}

// Guests lists the agents that are guarded through another's entries.
func Guests() []agent.Guest { return []agent.Guest{vscode.Agent{}} }

// Default is the agent whose entry arrives without its flag: others run the
// hooks in Claude Code's settings, and drop their arguments.
func Default() agent.Agent { return claudecode.Agent{} }
