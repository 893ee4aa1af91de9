package commands

import (
	"fmt"

	"github.com/spf13/cobra"

	"safety-net/core/policy"
	"safety-net/core/policy/rulebook/manage"
	"safety-net/core/support/self"
)

func ruleMigrate() *cobra.Command {
	cmd := &cobra.Command{Use: "migrate", Short: "Turn legacy inline rules into rulebooks", Args: arguments(0, "")}
	cleanup := cmd.Flags().Bool("cleanup", false, "Delete the legacy files once they are migrated")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return eachScope(func(e manage.Editor) error {
			found, err := e.Migrate(*cleanup)
			switch out := printerOf(cmd); {
			case err != nil:
			case !found:
				out.line("No legacy config found at %s", e.Legacy)
			case *cleanup:
				out.line("Migrated and deleted legacy config at %s", e.Legacy)
			default:
				out.line("Migrated legacy config at %s. Legacy file is no longer used.", e.Legacy)
			}
			return err
		}, policy.Project, policy.User)
	}
	return cmd
}

func ruleSync() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Migrate the lock and cache that cc-safety-net kept until 2.2",
		Args:  arguments(0, ""),
	}
	return editsScope(cmd, func(e editing) error {
		e.line("`rule sync` is deprecated: rulebooks are read as they are. " +
			"This only migrates the lock and cache of an earlier cc-safety-net.")
		if len(e.Leftovers()) == 0 {
			e.line("No v2 lock or cache leftovers found in %s; nothing to migrate.", e.Folder)
			return nil
		}
		results, err := e.Sync()
		for _, r := range results {
			switch {
			case !r.Cached:
				remedy := fmt.Sprintf("%s rule update %s%s", self.Command(e.Host), r.Source, e.Flag())
				e.line("Could not migrate %s from the v2 cache. Run `%s` to vendor it.", r.Source, remedy)
			case r.Replaced:
				e.line("Restored %s from the v2 cache over an invalid file.", r.Source)
			default:
				e.line("Vendored %s from the v2 cache.", r.Source)
			}
		}
		if err == nil {
			e.line("Removed the v2 lock and cache under %s.", e.Folder)
		}
		return err
	})
}
