package commands

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"safety-net/core/agent"
)

func init() { register(updateCommand) }

func updateCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "update [--dry-run]",
		Short: "Bring every installed agent up to this version",
		Long: "Install the running program over the one that agents call, and refresh their plugin files and skills.\n" +
			"Hook entries stay as they are, and no agent is added.",
		GroupID: groupSetUp,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := installerHere()
			if err != nil {
				return err
			}
			in.DryRun = dryRun
			return update(&setupRun{out: cmd.OutOrStdout(), errOut: cmd.ErrOrStderr(), in: in})
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "Show the changes as a diff, and make none")
	return cmd
}

func update(s *setupRun) error {
	s.op = updating
	targets := slices.DeleteFunc(slices.Clone(s.in.Agents), func(a agent.Agent) bool { return !s.op.applies(s.in.Status(a)) })
	if len(targets) == 0 {
		s.say(s.op.none(s.in))
		return nil
	}
	if newer := s.in.Newer(); newer != "" {
		return fmt.Errorf("safety-net %s is installed, and this is %s. Nothing was changed: update does not go back a version.", newer, s.in.Version)
	}
	return s.each(targets)
}
