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
	"safety-net/core/policy/proposal"
)

func init() { register(allowCommand) }

func allowCommand() *cobra.Command {
	var period string
	var always bool
	cmd := &cobra.Command{
		Use:   "allow <id> [--for <time> | --always]",
		Short: "Let a refused call through: once, for a while or always",
		Long: "Let the refused call with this log id through. Alone, it passes that very call once.\n" +
			"With --for it passes the stopped command, in any line. With --always it saves an\n" +
			"exception for that rule and target to your policy. `permits` lists and revokes them.\n" +
			"It needs a terminal, and never lifts a catastrophic rule.",
		Example: "  safety-net allow 3fa9c2d1a70e8b42\n  safety-net allow 3fa9c2d1a70e8b42 --for 2h",
		GroupID: groupPolicy,
		Args:    arguments(1, "the id that the refusal shows"),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case always && cmd.Flags().Changed("for"):
				return errors.New("--for and --always cannot be combined")
			case always:
				return allowAlways(cmd, args[0])
			case !cmd.Flags().Changed("for"):
				return allowFor(cmd, args, "once", 0)
			}
			lasting, err := time.ParseDuration(period)
			if err != nil || lasting <= 0 || lasting > permit.MaxLifetime {
				return errors.New("--for must be a time such as 30m or 2h, of at most 168h")
			}
			return allowFor(cmd, append(args, "--for", period), "for "+period, lasting)
		},
	}
	cmd.Flags().StringVar(&period, "for", "", "Allow the stopped command any number of times for this long, such as 2h")
	cmd.Flags().BoolVar(&always, "always", false, "Save an exception for this rule and target to your policy")
	return cmd
}

// showRefusal finds a refused call in the log, and prints it.
func showRefusal(cmd *cobra.Command, id string) (audit.Record, error) {
	r, err := audit.Refusal(audit.Folder(host.Current()), id)
	if err != nil {
		return r, fmt.Errorf("Cannot allow %s: %w.", id, err)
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
	return r, nil
}

func allowFor(cmd *cobra.Command, args []string, how string, lasting time.Duration) error {
	r, err := showRefusal(cmd, args[0])
	if err != nil {
		return err
	}
	if err := needsPerson(cmd, args...); err != nil || !confirmed(cmd, "Allow this call "+how+"?") {
		return err
	}
	granted, err := r.Allow(host.Current(), lasting, time.Now())
	if err != nil {
		return err
	}
	printerOf(cmd).line("Allowed %s in %s, until %s. Ask the agent to make the same call again.",
		how, cmp.Or(r.Project, r.Dir), granted.Expires.Format("2006-01-02 15:04"))
	return nil
}

func allowAlways(cmd *cobra.Command, id string) error {
	r, err := showRefusal(cmd, id)
	if err != nil {
		return err
	}
	if r.Exceptions == "" {
		const reason = "The log does not name this call's target exactly, so there is no narrow exception to save."
		return errors.New(reason + " Use --for.")
	}
	out, exceptions := printerOf(cmd), strings.Split(r.Exceptions, "\n")
	out.section("Exceptions to save", exceptions)
	if err := needsPerson(cmd, id, "--always"); err != nil {
		return err
	}
	if !confirmed(cmd, "Save these to your policy?") {
		return nil
	}
	if err := proposal.ChangeExceptions(r.Places(host.Current()), exceptions, nil); err != nil {
		return fmt.Errorf("Nothing was saved: %w", err)
	}
	out.line("Saved. Ask the agent to make the same call again.")
	return nil
}
