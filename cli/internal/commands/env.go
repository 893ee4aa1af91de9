package commands

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"safety-net/core/guard/envfile"
	"safety-net/core/host"
)

func init() { register(envCommand) }

func envCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "env <list|set>",
		Short: "Show or change an environment file, without its secrets",
		Long: "Show or change an environment file such as .env.\n" +
			"No secret is ever shown, replaced or removed, so agents may run both subcommands.",
		GroupID: groupAgents,
	}
	return withSubcommands(cmd, envListCommand(), envSetCommand())
}

func envListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list [file] [--json]",
		Short:   "Print the names, the plain settings, and whether each secret is set",
		Example: "  safety-net env list\n  safety-net env list apps/web/.env.local",
		Args:    arguments(1, ""),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := environmentFile(args)
			if err != nil {
				return err
			}
			entries, err := file.List()
			switch {
			case err != nil:
				return fmt.Errorf("Error: %w.", err)
			case asJSON:
				return printJSON(cmd.OutOrStdout(), map[string]any{"file": file.Path, "settings": entries})
			case len(entries) == 0:
				warnerOf(cmd).line("%s has no line of the form NAME=value.", file.Path)
			}
			return buffered(cmd, func(out printer) error {
				for _, entry := range entries {
					out.line("%s", entry)
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print the result as JSON")
	return cmd
}

func envSetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "set <name> <value> [file]",
		Short:   "Add a setting or change a plain one, after a checkpoint",
		Example: "  safety-net env set LOG_LEVEL debug\n  safety-net env set PORT 8080 apps/web/.env.local",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 || len(args) > 3 {
				return usageError(cmd, errors.New("env set takes a name, a value and perhaps a file"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := environmentFile(args[2:])
			if err != nil {
				return err
			}
			changed, err := file.Set(args[0], args[1])
			if err != nil {
				return fmt.Errorf("Error: %w.", err)
			}
			printerOf(cmd).line(either(changed, "Set %s in %s.", "%s already has that value in %s."), args[0], file.Path)
			return nil
		},
	}
	cmd.Flags().SetInterspersed(false) // A value may start with a dash.
	return cmd
}

// environmentFile finds the file that the arguments name, if they name one.
func environmentFile(args []string) (*envfile.File, error) {
	h := host.Current()
	c, err := callIn(h, "")
	if err != nil {
		return nil, err
	}
	name := ""
	if len(args) > 0 {
		name = args[0]
	}
	file, err := envfile.Find(h, c.Dir, name)
	if err != nil {
		return nil, fmt.Errorf("Error: %w.", err)
	}
	return file, nil
}
