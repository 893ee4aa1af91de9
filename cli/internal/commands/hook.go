package commands

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"safety-net/agents/all"
	"safety-net/cli/internal/entry"
)

func init() {
	register(hookCommand)
	entry.SessionStart = sessionStart
}

// hookCommand only explains itself: Main starts a well-formed hook directly.
func hookCommand() *cobra.Command {
	const purpose = "Read one event, such as a tool call, as JSON on standard input, and answer in the agent's format.\n" +
		"`install` sets this up; it is not meant to be run by hand."
	var long strings.Builder
	long.WriteString(purpose + "\n\nAgents:")
	for _, agent := range all.Agents() {
		fmt.Fprintf(&long, "\n  %-34s %s", strings.Join(agent.Info().Flags, ", "), agent.Info().Name)
	}
	return &cobra.Command{
		Use:                "hook AGENT_FLAG",
		Short:              "Judge one tool call for an agent",
		Long:               long.String(),
		GroupID:            groupAgents,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			_, err := entry.TargetOf(args)
			return helpError(cmd, err)
		},
	}
}
