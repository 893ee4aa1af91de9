package commands

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"safety-net/core/host"
	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
	"safety-net/core/policy/proposal"
	"safety-net/core/redact"
	"safety-net/core/support/show"
)

func init() { register(policyCommand) }

func policyCommand() *cobra.Command {
	return withSubcommands(&cobra.Command{
		Use:   "policy <subcommand>",
		Short: "Check, apply and trust policies",
		Example: "  safety-net policy check proposal.json\n" +
			"  safety-net policy apply proposal.json --global\n  safety-net policy trust",
		GroupID: groupPolicy,
	},
		proposalCommand("check", "Show what a proposed policy.json would change"),
		proposalCommand("apply", "Save a proposed policy.json, after confirming in a terminal"),
		&cobra.Command{
			Use: "trust", Short: "Agree to what this project's files loosen",
			Args: arguments(0, ""), RunE: trustProject,
		},
		&cobra.Command{Use: "untrust", Short: "Withdraw that agreement", Args: arguments(0, ""), RunE: untrustProject},
	)
}

func proposalCommand(name, short string) *cobra.Command {
	cmd := &cobra.Command{Use: name + " <file>", Short: short, Args: arguments(1, "a file")}
	scope := scopeFlag(cmd)
	replace := false
	if name == "apply" {
		cmd.Flags().BoolVar(&replace, "replace", false, "Replace a policy.json that does not parse, and keep a copy")
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := readProposal(args[0], scope())
		if err != nil {
			return err
		}
		p.Replace = replace
		printProposal(printerOf(cmd), p, args[0])
		if name == "check" {
			return nil
		}
		return applyProposal(cmd, p, args)
	}
	return cmd
}

func applyProposal(cmd *cobra.Command, p *proposal.Proposal, args []string) error {
	if p.Scope == policy.User {
		args = append(args, "--global")
	}
	if p.Replace {
		args = append(args, "--replace")
	}
	if err := p.Obstacle(); errors.Is(err, proposal.ErrUneditable) {
		return fmt.Errorf("%w, or pass --replace to give up all that it holds", err)
	} else if err != nil {
		return err
	}
	if err := needsPerson(cmd, args...); err != nil || !confirmed(cmd, "Apply this policy to "+p.Target+"?") {
		return err
	}
	backup, err := p.Apply(time.Now())
	if backup != "" {
		printerOf(cmd).line("The old file is kept as %s", backup)
	}
	if err == nil {
		printerOf(cmd).line("Policy applied: %s", p.Target)
	}
	return err
}

func readProposal(name, scope string) (*proposal.Proposal, error) {
	places, err := placesHere(host.Current())
	if err != nil {
		return nil, err
	} else if scope == policy.Project && places.Project == "" {
		return nil, errNoProject
	}
	return proposal.New(places, scope, configfile.Read(places.Host, name))
}

func printProposal(out printer, p *proposal.Proposal, name string) {
	const shownFlips = 50
	out.line("Scope: %s (%s)", p.Scope, p.Target)
	out.line("Proposal: %s", name)
	if p.Scope == policy.Project {
		out.line("Effective policy (user + project merged):")
	}
	changes := p.Changes()
	if len(changes) == 0 {
		out.line("No changes.")
		return
	}
	out.heading("Changes", len(changes))
	for _, c := range changes {
		out.line("  %s: %s -> %s", c.Field, c.Before, c.After)
	}
	if loosenings := p.Loosenings(); len(loosenings) > 0 {
		out.section("Loosenings that applying would trust", textsOf(loosenings))
	}
	replay := p.Replay(time.Now())
	if replay.Calls == 0 {
		return
	}
	calls := show.Count(replay.Calls, "distinct call")
	out.line("Replayed %s from the last %d days of the log.", calls, proposal.ReplayDays)
	out.heading("Verdicts that would change", len(replay.Flips))
	for _, f := range replay.Flips[:min(len(replay.Flips), shownFlips)] {
		call := redact.Excerpt(f.Command, 80)
		out.line("  %s -> %s  %s  (%s, %s)", f.Before, f.After, call, f.Rule, show.Count(f.Times, "time"))
	}
	if more := len(replay.Flips) - shownFlips; more > 0 {
		out.line("  and %d more", more)
	}
}

func textsOf(loosenings []policy.Loosening) []string {
	texts := make([]string, len(loosenings))
	for i, l := range loosenings {
		texts[i] = l.Text
	}
	return texts
}

func trustProject(cmd *cobra.Command, _ []string) error {
	places, p, err := policyHere()
	switch {
	case err != nil:
		return err
	case p.Files.Root == "":
		return errors.New("This folder is not a project, so there is nothing to trust.")
	case p.TightenOnly:
		return errors.New("CC_SAFETY_NET_PROJECT_TIGHTEN_ONLY is set, so no project can loosen anything.")
	}
	out := printerOf(cmd)
	out.line("Project: %s", p.Files.Root)
	pending := textsOf(p.Pending())
	if len(pending) == 0 {
		out.line("Nothing waits for trust.")
		return nil
	}
	out.section("Loosenings that wait for trust", pending)
	if err := needsPerson(cmd); err != nil || !confirmed(cmd, "Trust these, in this repository and its worktrees?") {
		return err
	}
	if err := policy.Trust(places, p.Trustable()); err != nil {
		return err
	}
	out.line("Trusted. Any further loosening will wait for you again.")
	return nil
}

func untrustProject(cmd *cobra.Command, _ []string) error {
	places, err := placesHere(host.Current())
	if err != nil {
		return err
	}
	recorded, problems := policy.Trusted(places)
	if err := problems.Err(); err != nil {
		return err
	}
	out := printerOf(cmd)
	if len(recorded) == 0 {
		out.line("No trust is recorded for this project.")
	} else if err := policy.Trust(places, nil); err != nil {
		return err
	} else {
		out.heading("Trust withdrawn", len(recorded))
		for _, consent := range recorded {
			out.line("  %s", consent.String())
		}
	}
	if still := policy.Load(places).StillTrusted(); still != "" {
		out.line("%s", still)
	}
	return nil
}
