// Package entry is the hook as a process. Both programs start it, and it is
// all that safety-net-hook links.
package entry

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"safety-net/agents/all"
	"safety-net/core/agent"
	"safety-net/core/hook"
	"safety-net/core/host"
)

// AgentFor finds the agent that the arguments select.
func AgentFor(args []string) (agent.Hook, error) {
	var flags []string
	for _, candidate := range all.Agents() {
		info := candidate.Info()
		if len(args) == 1 && slices.Contains(info.Flags, args[0]) {
			return candidate, nil
		}
		flags = append(flags, info.Flags[0])
	}
	return nil, fmt.Errorf("hook requires exactly one integration flag: %s", strings.Join(flags, ", "))
}

// Hook answers the call on standard input, and returns the exit status.
func Hook(a agent.Hook) int {
	return hook.Run(a, hook.Process{
		Host: host.Current(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Timeout: time.After(hook.Deadline),
	})
}
