package commands

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"safety-net/agents/all"
	"safety-net/cli/internal/picker"
	"safety-net/core/agent"
	"safety-net/core/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/installer"
)

func init() { register(installCommand, uninstallCommand) }

func newInstaller(h *host.Host, project string) (*installer.Installer, error) {
	return installer.New(h, all.Agents(), project)
}

// installerHere works for this user, in the project around the current folder.
func installerHere() (*installer.Installer, error) {
	h := host.Current()
	dir, _ := os.Getwd() // without one there is no project
	return newInstaller(h, guard.Locate(h, call.Call{Dir: dir}).Project)
}

// protectionNotes says why each installed hook is not active, or that none is installed.
func protectionNotes(h *host.Host, project string) []string {
	in, err := newInstaller(h, project)
	if err != nil {
		return []string{err.Error()}
	}
	return in.Notes()
}

// protects reports whether an agent's calls in a project reach the guard.
func protects(h *host.Host, project, agentID string) bool {
	in, err := newInstaller(h, project)
	if err != nil {
		return false
	}
	a, ok := in.Agent(agentID)
	return ok && in.Status(a).State == installer.Active
}

func installCommand() *cobra.Command {
	cmd := targetCommand(installing, "Protect every agent that is found")
	cmd.Short = "Protect coding agents"
	cmd.Long = "Copy the programs to ~/.cc-safety-net/bin, and register the hook with each chosen agent.\n" +
		"With no flag, in a terminal, choose from a list."
	cmd.Example = "  safety-net install --all\n  safety-net install --claude-code --codex --dry-run"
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
			return !*named[a.Info().ID] && (!everyAgent || !op.applies(in.Status(a)))
		})
		s := &setupRun{out: cmd.OutOrStdout(), errOut: cmd.ErrOrStderr(), in: in, op: op, asks: !everyAgent && picker.Interactive()}
		switch {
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

// pick lets the person choose the agents.
func (s *setupRun) pick() error {
	list := picker.List{Title: "Choose the agents to " + s.op.verb + " safety-net " + s.op.preposition + ":", Update: s.op.verb == installing.verb}
	for index, status := range s.in.Statuses() {
		row := picker.Row{Label: status.Agent.Name, Disabled: !s.op.applies(status)}
		switch {
		case status.State == installer.Unreadable:
			row.Note = "settings cannot be read"
		case row.Disabled && list.Update:
			row.Note = "CLI not installed"
		case row.Disabled:
			row.Note = "not installed"
		case status.State == installer.Disabled:
			row.Note = "installed, not active"
		case status.Installed() && list.Update && s.in.Agents[index].Setup(s.in.Site).PluginSteps != "":
			row.Note = "global hook installed"
		case status.Installed() && list.Update:
			row.Note, row.Disabled = "already installed", true
		}
		list.Rows = append(list.Rows, row)
	}
	outcome, chosen, err := list.Ask()
	if outcome == picker.Updated {
		return update(s)
	} else if err != nil || outcome != picker.Confirmed {
		return s.left(outcome, err, "nothing was "+s.op.verb+"ed")
	}
	var targets []agent.Agent
	for _, index := range chosen {
		targets = append(targets, s.in.Agents[index])
	}
	return s.each(targets)
}

// left ends a question that got no answer.
func (s *setupRun) left(outcome picker.Outcome, err error, consequence string) error {
	if outcome == picker.Interrupted {
		return exitStatus(130)
	} else if err == nil {
		s.say("Cancelled: " + consequence + ".")
	}
	return err
}

// chooseMethod offers an agent's own plugin manager instead of the hook.
func (s *setupRun) chooseMethod(a agent.Agent) (useHook bool, err error) {
	steps := a.Setup(s.in.Site).PluginSteps
	if steps == "" || !s.asks || s.op.verb != installing.verb {
		return true, nil
	}
	list := picker.List{Title: "How should safety-net be installed in " + a.Info().Name + "?", Single: true, Rows: []picker.Row{
		{Label: "Global hook", Note: "recommended"}, {Label: "Native plugin", Note: "prints the steps, and writes nothing"},
	}}
	outcome, chosen, err := list.Ask()
	if err != nil || outcome != picker.Confirmed {
		return false, s.left(outcome, err, "nothing was installed in "+a.Info().Name)
	}
	if chosen[0] == 1 {
		s.say(steps)
	}
	return chosen[0] == 0, nil
}
