package commands

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"safety-net/agents/all"
	"safety-net/cli/internal/picker"
	"safety-net/core/agent"
)

func init() { register(installCommand, uninstallCommand) }

func installCommand() *cobra.Command {
	cmd := targetCommand(installing, "Protect every agent that is found")
	cmd.Short = "Protect coding agents"
	cmd.Long = "Copy the programs to ~/.cc-safety-net/bin, and register the hook with each chosen agent.\n" +
		"With no flag, in a terminal, choose from a list."
	cmd.Example = "  safety-net install --all\n  safety-net install --claude-code --codex --dry-run\n" +
		"  safety-net install --project --require\n  sudo safety-net install --managed"
	return cmd
}

func uninstallCommand() *cobra.Command {
	cmd := targetCommand(uninstalling, "Remove the guard from every agent that has it")
	cmd.Short = "Remove the guard from coding agents"
	cmd.Long = "Remove the hook and the skills from each chosen agent. Policy, logs and checkpoints stay.\n" +
		"With no flag, in a terminal, choose from a list."
	return cmd
}

func targetCommand(op operation, allUsage string) *cobra.Command {
	var everyAgent, dryRun bool
	cmd := &cobra.Command{Use: op.verb + " [--all | TARGET_FLAG...] [--dry-run]", GroupID: groupSetUp, Args: noArguments}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&everyAgent, "all", false, allUsage)
	flags.BoolVar(&dryRun, "dry-run", false, "Show the changes as a diff, and make none")
	var reach reachFlags
	reach.addTo(cmd)
	named := map[string]*bool{}
	var spellings []string
	for _, a := range all.Agents() {
		info := a.Info()
		named[info.ID], spellings = flags.Bool(info.Flags[0][2:], false, info.Name), append(spellings, info.Flags[0])
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		in, err := installerHere()
		if err != nil {
			return err
		}
		in.DryRun = dryRun
		targets := slices.DeleteFunc(slices.Clone(in.Agents), func(a agent.Agent) bool {
			return !*named[a.Info().ID] && (!everyAgent || reach.given() || !op.applies(in.Status(a)))
		})
		s := &setupRun{out: printerOf(cmd), errOut: warnerOf(cmd), in: in, op: op, asks: !everyAgent && picker.Interactive()}
		switch {
		case reach.given():
			return reach.run(s, targets)
		case len(targets) > 0:
			return s.each(targets)
		case everyAgent:
			s.say(op.none(in))
			return nil
		case s.asks:
			return s.pick()
		}
		return usageError(cmd, fmt.Errorf("Choose at least one %s target: --all, %s", op.verb, strings.Join(spellings, ", ")))
	}
	return cmd
}
