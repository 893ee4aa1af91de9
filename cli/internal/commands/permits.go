package commands

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"safety-net/core/host"
	"safety-net/core/policy/proposal"
	"safety-net/core/support/show"
)

func init() { register(permitsCommand) }

func permitsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "permits",
		Short:   "List or revoke what `allow` has let through",
		Example: "  safety-net permits\n  safety-net permits revoke 3fa9c2d1a70e8b42",
		GroupID: groupPolicy,
		Args:    arguments(0, ""),
		RunE:    func(cmd *cobra.Command, _ []string) error { return listPermits(cmd, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print JSON")
	cmd.AddCommand(&cobra.Command{
		Use:   "revoke <id>",
		Short: "End a permit, or remove an exception from your policy",
		Args:  arguments(1, "an id that `permits` lists"),
		RunE:  revokePermit,
	})
	return cmd
}

func listPermits(cmd *cobra.Command, asJSON bool) error {
	places, err := placesHere(host.Current())
	if err != nil {
		return err
	}
	out, grants := printerOf(cmd), proposal.Grants(places, time.Now())
	if asJSON {
		return printJSON(cmd.OutOrStdout(), grants)
	}
	if len(grants) == 0 {
		out.line("Nothing is allowed beyond the policy's rules.")
	}
	for _, g := range grants {
		out.line("%s  %s", g.ID, g.Lasts())
		out.line("  %s", g.What)
		if g.Project != "" {
			out.line("  %s, in %s", g.Rule, show.Path(places.Host, g.Project))
		}
	}
	return nil
}

func revokePermit(cmd *cobra.Command, args []string) error {
	places, err := placesHere(host.Current())
	if err != nil {
		return err
	}
	revoked, err := proposal.Revoke(places, args[0], time.Now())
	if err != nil {
		return fmt.Errorf("Cannot revoke %s: %w.", args[0], err)
	}
	printerOf(cmd).line("Revoked: %s", revoked.What)
	return nil
}
