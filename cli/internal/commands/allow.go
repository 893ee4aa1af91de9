package commands

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"safety-net/core/audit"
	"safety-net/core/host"
	"safety-net/core/policy/permit"
)

func init() { register(allowCommand) }

func allowCommand() *cobra.Command {
	var period string
	cmd := &cobra.Command{
		Use:     "allow <id> [--for <time>]",
		Short:   "Let a refused call through, once or for a while",
		Long:    "Let the refused call with this log id through: the same call, in the same folder.\nIt needs a terminal, and never lifts a catastrophic rule.",
		Example: "  safety-net allow 3fa9c2d1a70e8b42\n  safety-net allow 3fa9c2d1a70e8b42 --for 2h",
		GroupID: groupPolicy,
		Args:    arguments(1, "the id that the refusal shows"),
		RunE: func(cmd *cobra.Command, args []string) error {
			var lasting time.Duration
			if cmd.Flags().Changed("for") {
				var err error
				if lasting, err = time.ParseDuration(period); err != nil || lasting <= 0 || lasting > permit.MaxLifetime {
					return errors.New("--for must be a time such as 30m or 2h, of at most 168h")
				}
				args = append(args, "--for", period)
			}
			return allowCall(cmd, args, lasting)
		},
	}
	cmd.Flags().StringVar(&period, "for", "", "Allow it any number of times for this long, such as 2h")
	return cmd
}

func allowCall(cmd *cobra.Command, args []string, lasting time.Duration) error {
	h := host.Current()
	r, err := audit.Refusal(audit.Folder(h), args[0])
	if err != nil {
		return fmt.Errorf("Cannot allow %s: %w.", args[0], err)
	}
	out := printerOf(cmd)
	if len(r.Files) == 0 {
		out.line("Call:    %s", r.Command)
	} else {
		out.each("Call:    %s", strings.Split(r.Subject(), "\n"))
	}
	if r.Truncated {
		out.line("         (the log holds only the start of it)")
	}
	if r.Segment != r.Command {
		out.line("Part:    %s", r.Segment)
	}
	out.line("Folder:  %s", r.Dir)
	out.line("Rule:    %s", r.Rule)
	out.line("Reason:  %s", r.Reason)
	how := "once"
	if lasting > 0 {
		how = "for " + args[len(args)-1]
	}
	if err := needsPerson(cmd, args...); err != nil || !confirmed(cmd, "Allow this call "+how+"?") {
		return err
	}
	granted, err := r.Permits(h).Grant(r.Fingerprint, r.ID, lasting, time.Now())
	if err == nil {
		out.line("Allowed %s in %s, until %s. Ask the agent to make the same call again.", how, cmp.Or(r.Project, r.Dir), granted.Expires.Format("2006-01-02 15:04"))
	}
	return err
}
