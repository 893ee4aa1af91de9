package commands

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"safety-net/core/checkpoint/history"
	"safety-net/core/host"
	"safety-net/core/redact"
	"safety-net/core/support/self"
	"safety-net/core/support/show"
)

func init() { register(undoCommand, checkpointDiffCommand) }

const pathsHint = "Put -- before paths."

// checkpointThenPaths is the Args of a command that takes [N] [-- PATH...].
func checkpointThenPaths(cmd *cobra.Command, args []string) error {
	args = beforeDash(cmd, args)
	return noArguments(cmd, args[min(len(args), 1):])
}

func splitAtDash(cmd *cobra.Command, args []string) (which string, paths []string) {
	if len(args) == 0 || cmd.ArgsLenAtDash() == 0 {
		return "", args
	}
	return args[0], args[1:]
}

func undoCommand() *cobra.Command {
	var request history.Undo
	cmd := &cobra.Command{
		Use:   "undo [N] [--dry-run] [--force] [-- PATH...]",
		Short: "Put files back as they were at a checkpoint",
		Long: "Restore checkpoint N, or else the newest one after which anything changed.\n" +
			"The present state is saved first, and new files are never deleted.",
		Example:     "  safety-net undo\n  safety-net undo 12 --dry-run\n  safety-net undo 12 -- src/app.js docs",
		Annotations: map[string]string{"hint": pathsHint},
		Args:        checkpointThenPaths,
	}
	cmd.Flags().BoolVarP(&request.DryRun, "dry-run", "n", false, "Say what would be restored, and change nothing")
	cmd.Flags().BoolVar(&request.Force, "force", false, "Restore a checkpoint that was taken on another branch")
	return checkpointCommand(cmd, func(out printer, past *history.History, asJSON bool, args []string) error {
		request.Which, request.Paths = splitAtDash(cmd, args)
		undone, err := past.Undo(request)
		switch {
		case errors.Is(err, history.ErrUnchanged):
			return printUnchanged(out, asJSON, "Nothing to undo: no checkpoint would change a file.", "restored")
		case err != nil:
			return err
		case asJSON:
			err = printJSON(out, undone)
		default:
			printUndone(cmd, undone)
		}
		if err == nil && len(undone.Failed) > 0 {
			return exitStatus(1)
		}
		return err
	})
}

func printUnchanged(out printer, asJSON bool, text, emptyField string) error {
	if asJSON {
		return printJSON(out, map[string]any{"checkpoint": nil, emptyField: []string{}})
	}
	_, err := fmt.Fprintln(out, text)
	return err
}

func printUndone(cmd *cobra.Command, undone *history.Undone) {
	out := printerOf(cmd)
	verb := "Restored"
	if undone.DryRun {
		verb = "Would restore"
	}
	c := &undone.Checkpoint
	count := show.Count(len(undone.Restored), "path")
	if undone.LastSeen {
		out.line("%s %s in %s as last seen", verb, count, undone.Root)
	} else {
		out.line("%s %s in %s from checkpoint %s", verb, count, undone.Root, checkpointName(c))
		out.line("It was taken before %s: %s", c.Tool, strings.Join(strings.Fields(c.Summary), " "))
	}
	printPaths(out, undone.Restored, undone.DryRun)
	if len(undone.New) > 0 {
		fmt.Fprintln(out, "\nNew since then, and not deleted:")
		printPaths(out, undone.New, undone.DryRun)
		out.line("To remove what a step has added, use revert.")
	}
	if len(undone.SetAside) > 0 {
		fmt.Fprintln(out, "\nJournals that were newer than their database, under their new names:")
		printPaths(out, undone.SetAside, true)
	}
	printOmissions(out, "Left as it is:", undone.Left)
	printOmissions(out, "Could not be restored:", undone.Failed)
	for _, root := range c.Elsewhere {
		out.line("")
		out.line("That call also has a checkpoint in %s. To see it: %s list --root %s",
			root, self.Command(host.Current()), self.Quote(host.Current(), root))
	}
	if undone.Before != nil {
		fmt.Fprintf(out, "\nThe state before this undo is checkpoint %s\n", checkpointName(undone.Before))
		out.line("To take this back: %s", wayBack(cmd, undone.Root, undone.Before.Number))
	}
}

const mostPrinted = 200

func printPaths(out printer, names []string, all bool) {
	for i, name := range names {
		if i == mostPrinted && !all {
			fmt.Fprintf(out, "  and %d more\n", len(names)-mostPrinted)
			break
		}
		out.line("  %s", name)
	}
}

func printOmissions(out printer, heading string, omissions []history.Omission) {
	if len(omissions) > 0 {
		fmt.Fprintln(out, "\n"+heading)
	}
	for i, o := range omissions {
		if i == mostPrinted {
			fmt.Fprintf(out, "  and %d more, which --json lists\n", len(omissions)-mostPrinted)
			break
		}
		out.line("  %s: %s", o.Path, o.Reason)
		out.line("    %s", o.Remedy)
	}
}

func checkpointDiffCommand() *cobra.Command {
	var namesOnly bool
	cmd := &cobra.Command{
		Use:   "diff [N] [--name-status] [-- PATH...]",
		Short: "Show what has changed since a checkpoint",
		Long: "Compare checkpoint N, or else the one that undo would restore, with the files as they are.\n" +
			"The contents of secret files are not shown.",
		Annotations: map[string]string{"hint": pathsHint},
		Args:        checkpointThenPaths,
	}
	cmd.Flags().BoolVar(&namesOnly, "name-status", false, "List the changed paths without their contents")
	return checkpointCommand(cmd, func(out printer, past *history.History, asJSON bool, args []string) error {
		difference, err := past.Diff(splitAtDash(cmd, args))
		switch {
		case errors.Is(err, history.ErrUnchanged):
			return printUnchanged(out, asJSON, "No checkpoint differs from the files as they are.", "files")
		case err != nil:
			return err
		case asJSON:
			return printJSON(out, difference)
		}
		count := show.Count(len(difference.Files), "path")
		fmt.Fprintf(out, "%s changed since checkpoint %s\n", count, checkpointName(&difference.Checkpoint))
		for _, file := range difference.Files {
			printChangedFile(out, file, namesOnly)
		}
		return nil
	})
}

func printChangedFile(out printer, file history.File, namesOnly bool) {
	if file.Note != "" {
		file.Note = " (" + file.Note + ")"
	}
	if !namesOnly {
		out.line("")
	}
	out.line("%-8s %s%s", file.Status, file.Path, file.Note)
	if !namesOnly {
		fmt.Fprint(out, redact.PrintableLines(file.Patch))
	}
}
