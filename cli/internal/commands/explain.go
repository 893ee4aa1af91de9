package commands

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/guard/explain"
	"safety-net/core/redact"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

func init() { register(explainCommand) }

func explainCommand() *cobra.Command {
	var asJSON, powerShell bool
	var dir, agentName string
	cmd := &cobra.Command{
		Use:   "explain [--json] [--cwd <path>] <command>",
		Short: "Show what a command would do, and the verdict on it",
		Long: "Trace a command without running it, and show each step, its effects and the verdict.\n" +
			"Nothing is logged.",
		Example:     "  safety-net explain 'git reset --hard'\n  safety-net explain --cwd src -- rm -rf ../dist",
		GroupID:     groupInspect,
		Annotations: map[string]string{"hint": "Pass -- before a command that starts with dashes."},
		RunE: func(cmd *cobra.Command, args []string) error {
			args, err := withTrailingOptions(cmd, args)
			if err != nil {
				return err
			}
			script := call.Script{Text: word.Quote(args...)}
			if len(args) == 1 {
				script.Text = args[0]
			}
			if powerShell {
				script.Dialect = call.PowerShell
			}
			if strings.TrimSpace(script.Text) == "" {
				return usageError(cmd, errors.New("Error: No command provided"))
			}
			h, c, err := agentCall(agentName, dir)
			if err != nil {
				return err
			}
			c.Scripts = []call.Script{script}
			d := guard.Check(h, c)
			return buffered(cmd, func(out printer) error { return printExplanation(out, &d, asJSON) })
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print the result as JSON")
	cmd.Flags().BoolVar(&powerShell, "powershell", false, "Read the command as PowerShell")
	cmd.Flags().StringVar(&dir, "cwd", "", "Judge the command as if run in this folder")
	cmd.Flags().StringVar(&agentName, "agent", "", agentHelp)
	return cmd
}

// withTrailingOptions reads the options that follow a command in quotes. After
// a single word, as in `explain ls --json`, they are that program's.
func withTrailingOptions(cmd *cobra.Command, args []string) ([]string, error) {
	if len(args) < 2 || cmd.ArgsLenAtDash() >= 0 {
		return args, nil
	}
	command := args[0]
	wasQuoted := strings.ContainsAny(command, " \t\n")
	if !wasQuoted || !strings.HasPrefix(args[1], "--") {
		return args, nil
	}
	if err := cmd.Flags().Parse(args[1:]); err != nil {
		return nil, flagError(cmd, err)
	}
	if cmd.Flags().Changed("help") {
		return nil, pflag.ErrHelp
	}
	return []string{command}, cmp.Or(requireValues(cmd, nil), noArguments(cmd, cmd.Flags().Args()))
}

func printExplanation(out printer, d *guard.Decision, asJSON bool) error {
	if d.Failure != nil && d.Finding.Rule.ID == rule.Failure(d.Failure, d.Verdict).ID {
		if !asJSON {
			return errors.New(d.Finding.Rule.Reason)
		}
		failure := map[string]string{"error": d.Finding.Rule.Reason, "verdict": d.Verdict.String()}
		if err := printJSON(out, failure); err != nil {
			return err
		}
		return exitStatus(1)
	}
	result := explain.Of(d)
	if asJSON {
		return printJSON(out, result)
	}
	out.line("Project  %s", result.Project)
	out.line("Level    %s", result.EffectiveLevel)
	out.line("")
	for _, step := range result.Trace.Steps {
		indent := strings.Repeat("  ", step.Depth)
		out.line("%s$ %s%s", indent, step.Command, whereabouts(step))
		for _, e := range step.Effects {
			out.line("%s  %s", indent, e)
		}
	}
	if result.Trace.Omitted > 0 {
		out.line("and %d more steps", result.Trace.Omitted)
	}
	out.line("")
	out.line("Verdict  %s", strings.ToUpper(result.Verdict))
	if result.RuleID != "" {
		out.line("Rule     %s", result.RuleID)
		out.line("Segment  %s", redact.Excerpt(result.Segment, 200))
		out.line("Reason   %s", result.Reason)
	}
	out.each("Note     %s", result.Notes)
	return nil
}

// whereabouts says where a step runs, when that is not simply here.
func whereabouts(step explain.Step) string {
	var notes []string
	for _, note := range [][2]string{{"on ", step.Remote}, {"in ", step.Dir}, {"from ", step.Script}} {
		if note[1] != "" {
			notes = append(notes, note[0]+note[1])
		}
	}
	if len(notes) == 0 {
		return ""
	}
	return "   (" + strings.Join(notes, ", ") + ")"
}
