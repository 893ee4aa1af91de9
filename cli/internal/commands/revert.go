package commands

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"safety-net/core/checkpoint/history"
	"safety-net/core/host"
	"safety-net/core/support/self"
)

func init() { register(revertCommand) }

func revertCommand() *cobra.Command {
	var request history.Revert
	cmd := &cobra.Command{
		Use:   "revert [N... | --prompt N | --session ID] [--dry-run] [--force] [-- PATH...]",
		Short: "Take back what an agent did, and keep everybody else's changes",
		Long: "Take back some steps, or else the latest prompt that changed something.\n" +
			"Files that they made are removed, and git's state goes back too. The present is saved first.",
		Example: "  safety-net revert\n  safety-net revert 12 14 --dry-run\n  safety-net revert --prompt 3 -- src",
		Args: func(cmd *cobra.Command, args []string) error {
			flags := cmd.Flags()
			switch byPrompt, bySession := flags.Changed("prompt"), flags.Changed("session"); {
			case byPrompt && bySession || (byPrompt || bySession) && len(beforeDash(cmd, args)) > 0:
				return usageError(cmd, errors.New("Error: give only one of step numbers, --prompt and --session"))
			case byPrompt && request.Prompt < 1 || bySession && request.Session == "":
				return usageError(cmd, errors.New("Error: --prompt needs a prompt's number, and --session an id"))
			}
			return nil
		},
	}
	cmd.Flags().Int64Var(&request.Prompt, "prompt", 0, "Take back all steps of this prompt")
	cmd.Flags().StringVar(&request.Session, "session", "", "Take back all steps of this session")
	cmd.Flags().BoolVarP(&request.DryRun, "dry-run", "n", false, "Say what would be taken back, and change nothing")
	cmd.Flags().BoolVar(&request.Force, "force", false, "Go ahead even where others have changed the same lines")
	return checkpointCommand(cmd, func(out printer, past *history.History, asJSON bool, args []string) (err error) {
		numbers := beforeDash(cmd, args)
		request.Paths = args[len(numbers):]
		request.Steps, err = stepNumbers(numbers)
		if err != nil {
			return err
		}
		reverted, err := past.Revert(request)
		switch {
		case errors.Is(err, history.ErrNothingToRevert) && asJSON:
			return printJSON(out, map[string]any{"root": past.Root(), "steps": []int{}, "changes": []int{}, "git": []int{}})
		case errors.Is(err, history.ErrNothingToRevert):
			out.line("Nothing to revert: %s.", err)
			return nil
		case err != nil:
			return err
		}
		isRefused := len(reverted.Conflicts) > 0 && !request.Force
		switch {
		case asJSON:
			err = printJSON(out, reverted)
		case isRefused:
			printConflicts(out, reverted)
		default:
			printReverted(out, reverted, wayBack(cmd, reverted.Root, reverted.Step))
		}
		if err == nil && (isRefused || len(reverted.Failed) > 0) {
			return exitStatus(1)
		}
		return err
	})
}

// wayBack is the command that reverts a step, from the folder that the user is in.
func wayBack(cmd *cobra.Command, root string, step int64) string {
	command := fmt.Sprintf("%s revert %d", self.Command(host.Current()), step)
	if cmd.Flags().Changed("root") || cmd.Flags().Changed("cwd") {
		command += " --root " + self.Quote(host.Current(), root)
	}
	return command
}

func revertedName(r *history.Reverted) string {
	const mostNamed = 12
	name := either(len(r.Steps) == 1, "step ", "steps ") + strings.Trim(fmt.Sprint(r.Steps), "[]")
	if len(r.Steps) > mostNamed {
		name = fmt.Sprintf("%d steps from %d to %d", len(r.Steps), r.Steps[0], r.Steps[len(r.Steps)-1])
	}
	if r.Prompt != 0 {
		name += fmt.Sprintf(" (of prompt %d: %s)", r.Prompt, oneLine(r.PromptText))
	}
	return name
}

func printConflicts(out printer, r *history.Reverted) {
	out.line("Nothing was changed, since other changes overlap with %s:", revertedName(r))
	for _, c := range r.Conflicts {
		out.line("  %s: %s", c.Path, c.Reason)
	}
	out.line("%s", r.Conflicts[0].Remedy)
}

func printReverted(out printer, r *history.Reverted, wayBack string) {
	out.line("%s %s in %s", either(r.DryRun, "Would revert", "Reverted"), revertedName(r), r.Root)
	verbs := map[string]string{"added": "restored", "modified": "reversed", "deleted": "removed"}
	var lines []string
	for _, c := range r.Changes {
		lines = append(lines, fmt.Sprintf("%-8s %s", verbs[c.Status], fileFrom(r.Root, c).Path))
	}
	printPaths(out, lines, r.DryRun)
	printGitChanges(out, "  ", r.Root, r.Git, 1)
	if len(r.Changes)+len(r.Git)+len(r.Left)+len(r.Failed) == 0 {
		out.line("  All was already as before.")
	}
	if len(r.Conflicts) > 0 {
		out.line("")
		out.line("Other changes give way in:")
	}
	for _, c := range r.Conflicts {
		out.line("  %s", c.Path)
	}
	printOmissions(out, "Left as it is:", r.Left)
	printOmissions(out, "Could not be taken back:", r.Failed)
	if r.Uncertain {
		out.line("")
		out.line("Some of this may have been somebody else's work. %s", uncertainNote)
	}
	if r.Step != 0 {
		out.line("")
		out.line("To take this back: %s", wayBack)
	}
}
