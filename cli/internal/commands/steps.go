package commands

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"safety-net/core/checkpoint/history"
	"safety-net/core/host"
	"safety-net/core/redact"
	"safety-net/core/support/self"
	"safety-net/core/support/show"
)

func init() { register(listCommand, showCommand) }

// recentSteps is how many steps list prints unless it is asked for all.
const recentSteps = 30

func listCommand() *cobra.Command {
	var filter history.Filter
	var since string
	var verify bool
	cmd := &cobra.Command{
		Use:   "list [--session ID] [--since TIME] [--all] [-- PATH...]",
		Short: "List the recent steps under their prompts, with what each changed",
		Long: "List what agents have changed here, oldest first. A step is one call of a tool.\n" +
			"Its number is also that of the checkpoint before it.",
		Example:     "  safety-net list\n  safety-net list --since 2h -- src/app.js",
		Annotations: map[string]string{"hint": pathsHint},
		Args:        func(cmd *cobra.Command, args []string) error { return noArguments(cmd, beforeDash(cmd, args)) },
	}
	cmd.Flags().StringVar(&filter.Session, "session", "", "List only this session's steps; the start of its id is enough")
	cmd.Flags().StringVar(&since, "since", "", "List only steps since a time, such as 30m, 2h, 3d or 2027-01-02")
	cmd.Flags().BoolVar(&filter.Idle, "all", false, "List every step, also the old ones and those that changed nothing")
	cmd.Flags().BoolVar(&verify, "verify", false, "First read back what is saved, and fail if any of it is damaged")
	return checkpointCommand(cmd, func(out printer, past *history.History, asJSON bool, args []string) (err error) {
		filter.Since, err = parseSince(since)
		if err == nil && verify {
			err = past.Verify()
		}
		if err != nil {
			return err
		}
		if len(args) > 0 {
			filter.Paths = args
		}
		if !filter.Idle {
			filter.Limit = recentSteps
		}
		listing, err := past.Steps(filter)
		switch {
		case err != nil:
			return err
		case asJSON:
			return printListAsJSON(out, past, listing)
		}
		printListing(out, past, listing)
		return nil
	})
}

// parseSince takes an age, or a local date with or without a time.
func parseSince(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if age, err := time.ParseDuration(text); err == nil {
		return time.Now().Add(-age), nil
	}
	// A bare number is days, as it is for logs.
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil {
		return time.Now().AddDate(0, 0, -int(days)), nil
	}
	for _, layout := range [...]string{time.DateOnly, time.DateTime, "2006-01-02 15:04", time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since takes an age such as 2h or 3d, or a date such as 2027-01-02, not %q", text)
}

func printListAsJSON(out printer, past *history.History, listing history.Listing) error {
	checkpoints, err := past.List()
	if err != nil {
		return err
	}
	return printJSON(out, map[string]any{
		"root": past.Root(), "checkpoints": checkpoints, "prompts": listing.Prompts, "more": listing.More,
	})
}

func printListing(out printer, past *history.History, listing history.Listing) {
	switch {
	case len(listing.Prompts) > 0:
		out.line("History of %s", past.Root())
	case past.Status().Count == 0:
		out.line("There are no checkpoints of %s yet.", past.Root())
	default:
		out.line("No such step has changed anything in %s. To see every step, run list --all.", past.Root())
	}
	if listing.More {
		out.line("Older steps are left out. To see them, add --all.")
	}
	heading, isUncertain := "", false
	for _, prompt := range listing.Prompts {
		if next := promptHeading(prompt); next != heading {
			heading = next
			out.line("")
			out.line("%s", heading)
		}
		for _, step := range prompt.Steps {
			out.line("%5d  %s  %s%s", step.Number, step.Time.Local().Format(time.TimeOnly), stepTitle(step), stepMarks(step))
			printStepSummary(out, past.Root(), step)
			isUncertain = isUncertain || step.Uncertain
		}
	}
	if isUncertain {
		out.line("")
		out.line("%s", uncertainNote)
	}
	for _, other := range past.Others() {
		out.line("%s has checkpoints of its own. To use them, add: --root %s", other, self.Quote(host.Current(), other))
	}
}

const uncertainNote = "The author is uncertain where the agent did not report a call's end, or another ran beside it."

func oneLine(text string) string { return redact.Excerpt(strings.Join(strings.Fields(text), " "), 70) }

func promptHeading(p history.Prompt) string {
	who := p.Time.Local().Format(time.DateOnly) + ", " + p.Agent
	if p.Session != "" {
		// Some agents' ids start with the time, so a short start would not tell them apart.
		who += ", session " + p.Session[:min(len(p.Session), 13)]
	}
	if p.Number == 0 {
		return "No prompt (" + who + ")"
	}
	return fmt.Sprintf("Prompt %d: %s (%s)", p.Number, oneLine(p.Text), who)
}

func stepTitle(step history.Step) string { return step.Tool + ": " + oneLine(step.Summary) }

func stepMarks(step history.Step) (marks string) {
	if step.Uncertain {
		marks += " (author uncertain)"
	}
	if step.RevertedBy != 0 {
		marks += fmt.Sprintf(" (reverted by %d)", step.RevertedBy)
	}
	return marks
}

func printStepSummary(out printer, root string, step history.Step) {
	const mostFiles, indent = 6, "         "
	for _, c := range step.Changes[:min(len(step.Changes), mostFiles)] {
		out.line("%s%-8s %s", indent, c.Status, fileFrom(root, c).Path)
	}
	if len(step.Changes) > mostFiles {
		out.line("%sand %d more", indent, len(step.Changes)-mostFiles)
	}
	printGitChanges(out, indent, root, step.Git, 1)
}

// fileFrom names a file in full if it lies in another root.
func fileFrom(root string, c history.Changed) history.File {
	if c.Root != root {
		c.Path = strings.TrimSuffix(c.Root, "/") + "/" + c.Path
	}
	return c.File
}

// printGitChanges only counts the changes to the index if there are more than mostStaged.
func printGitChanges(out printer, indent, root string, changes []history.GitChange, mostStaged int) {
	staged := 0
	for _, c := range changes {
		if c.Kind == "index" {
			staged++
		}
	}
	for _, c := range changes {
		if c.Kind != "index" || staged <= mostStaged {
			out.line("%sgit      %s%s", indent, c.Text, either(c.Root == root, "", " (in "+c.Root+")"))
		}
	}
	if staged > mostStaged {
		out.line("%sgit      index: %s", indent, show.Count(staged, "path"))
	}
}

func beforeDash(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}

func stepNumbers(args []string) (numbers []int64, err error) {
	for _, arg := range args {
		number, err := strconv.ParseInt(strings.TrimPrefix(arg, "#"), 10, 64)
		if err != nil || number < 1 {
			return nil, fmt.Errorf("%q is not the number of a step. Paths go after --", arg)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

func showCommand() *cobra.Command {
	var namesOnly bool
	cmd := &cobra.Command{
		Use:         "show N [--name-status] [-- PATH...]",
		Short:       "Show what one step changed",
		Long:        "Show what step N itself changed, as a diff. The contents of secret files are not shown.",
		Annotations: map[string]string{"hint": pathsHint},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(beforeDash(cmd, args)) == 0 {
				return usageError(cmd, errors.New("Error: show needs the number of a step"))
			}
			return checkpointThenPaths(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&namesOnly, "name-status", false, "List the changed paths without their contents")
	return checkpointCommand(cmd, func(out printer, past *history.History, asJSON bool, args []string) error {
		numbers, err := stepNumbers(args[:1])
		if err != nil {
			return err
		}
		step, err := past.Show(numbers[0], args[1:])
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(out, step)
		}
		when := step.Time.Local().Format(time.DateTime)
		out.line("Step %d (%s, %s)%s", step.Number, when, step.Agent, stepMarks(step))
		out.line("%s: %s", step.Tool, strings.Join(strings.Fields(step.Summary), " "))
		if len(step.Changes)+len(step.Git) == 0 {
			out.line("It changed nothing%s.", either(len(args) > 1, " there", ""))
		}
		printGitChanges(out, "", past.Root(), step.Git, mostPrinted)
		for _, c := range step.Changes {
			printChangedFile(out, fileFrom(past.Root(), c), namesOnly)
		}
		return nil
	})
}
