// Command safety-net-hook is `safety-net hook` without the rest of the CLI.
// Agents start it before every tool call, so it links as little as it can.
package main

import (
	"fmt"
	"os"

	"safety-net/cli/internal/entry"
)

func main() {
	agent, err := entry.AgentFor(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(entry.Hook(agent))
}
