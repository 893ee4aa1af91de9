package commands

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"safety-net/core/checkpoint/history"
	"safety-net/core/host"
	"safety-net/core/support/self"
	"safety-net/core/support/show"
)

func init() { register(keepCommand, checkpointExportCommand) }

func checkpointName(c *history.Checkpoint) string {
	return fmt.Sprintf("#%d (%s, %s)", c.Number, c.ID, c.Time.Local().Format(time.DateTime))
}

type historyAction func(out printer, past *history.History, asJSON bool, args []string) error

// checkpointCommand completes cmd with the flags that all checkpoint commands take, and
// runs it on the project's history.
func checkpointCommand(cmd *cobra.Command, run historyAction) *cobra.Command {
	var asJSON bool
	var dir, root string
	cmd.GroupID = groupUndo
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print the result as JSON")
	cmd.Flags().StringVar(&dir, "cwd", "", "Use the project that this folder is in")
	cmd.Flags().StringVar(&root, "root", "", "Use the checkpoints that are kept for exactly this folder")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		h := host.Current()
		c, err := callIn(h, dir)
		if err != nil {
			return err
		}
		var branch *history.BranchError
		var status exitStatus
		past := history.Find(h, c.Dir)
		if root != "" {
			past = history.Exactly(h, h.Abs(h.Path(c.Dir), root), c.Dir)
		}
		err = run(printerOf(cmd), past, asJSON, args)
		if errors.Is(err, history.ErrReadOnly) {
			err = fmt.Errorf("%w.\nNothing was changed. Run this outside the sandbox, with raised permissions or in a "+
				"terminal:\n  cd %s\n  %s %s", err, self.Quote(h, c.Dir), self.Command(h), self.Quote(h, os.Args[1:]...))
		}
		switch {
		case err == nil || errors.As(err, &status):
			return err
		case asJSON:
			return errors.Join(exitStatus(1), printJSON(cmd.OutOrStdout(), map[string]string{"error": err.Error()}))
		case errors.Is(err, history.ErrReadOnly):
			return fmt.Errorf("Error: %w", err)
		case errors.As(err, &branch):
			return fmt.Errorf("Error: %w.\nSwitch back first, or pass --force to put its files on this branch.", err)
		case errors.Is(err, history.ErrUnknown) || errors.Is(err, history.ErrNoStep):
			return fmt.Errorf("Error: %w.\nTo see them, run: %s list", err, self.Command(h))
		default:
			return fmt.Errorf("Error: %w.", err)
		}
	}
	return cmd
}

func keepCommand() *cobra.Command {
	var all, yes bool
	cmd := &cobra.Command{
		Use:   "keep [--all] [--yes]",
		Short: "Keep the files as they are, and delete this project's checkpoints",
		Long: "Delete this project's checkpoints. No file of the project changes.\n" +
			"An agent's next call starts a new series.",
		Args: noArguments,
	}
	cmd.Flags().BoolVar(&all, "all", false, "Delete the checkpoints of every project")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "Do not ask first, even in a terminal")
	return checkpointCommand(cmd, func(out printer, past *history.History, asJSON bool, _ []string) error {
		mayAsk := !yes && !asJSON && onTerminal(os.Stdin) && onTerminal(os.Stdout)
		if mayAsk && !agreesToClear(cmd, past, all) {
			return nil
		}
		count, err := past.Clear()
		if err == nil && all {
			err = past.ClearAll()
		}
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(out, map[string]any{"root": past.Root(), "deleted": count, "all": all})
		case all:
			fmt.Fprintln(out, "Deleted the checkpoints of every project.")
		default:
			out.line("Deleted %s of %s. Its files are as they were.", show.Count(count, "checkpoint"), past.Root())
		}
		return nil
	})
}

// agreesToClear says what would go, and asks unless that is nothing.
func agreesToClear(cmd *cobra.Command, past *history.History, all bool) bool {
	out := printerOf(cmd)
	list, _ := past.List() // A damaged store is cleared too.
	if len(list) > 0 {
		first := list[0].Time.Local().Format(time.DateTime)
		out.line("This deletes %s of %s, which go back to %s.", show.Count(len(list), "checkpoint"), past.Root(), first)
	}
	if all {
		out.line("It deletes the checkpoints of these folders:")
		printPaths(out, past.AllRoots(), false)
	}
	return len(list) == 0 && !all || confirmed(cmd, "Nothing up to now can then be undone or reverted. Delete them?")
}

func checkpointExportCommand() *cobra.Command {
	return checkpointCommand(&cobra.Command{
		Use:   "export N",
		Short: "Make a git commit of a checkpoint's tracked files",
		Long: "Make a commit of a checkpoint's tracked files, for use with git.\n" +
			"No branch moves, and no push sends it.",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, errors.New("Error: export needs the number of a checkpoint"))
			}
			return noArguments(cmd, args[1:])
		},
	}, func(out printer, past *history.History, asJSON bool, args []string) error {
		exported, err := past.Export(args[0])
		if err != nil {
			return err
		} else if asJSON {
			return printJSON(out, exported)
		}
		fmt.Fprintf(out, "Checkpoint %s is commit %s\n", checkpointName(&exported.Checkpoint), exported.Commit)
		for _, name := range exported.Unsaved {
			out.line("  %s was not saved, and is as git has it now", name)
		}
		fmt.Fprintf(out, "To take a file from it: git checkout %s -- <file>\n", exported.Commit)
		return nil
	})
}
