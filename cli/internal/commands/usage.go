package commands

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"safety-net/core/support/word"
)

func flagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	var valueless *pflag.ValueRequiredError
	name := strings.Fields(cmd.CommandPath())[1:]
	switch {
	case errors.As(err, &valueless):
		err = fmt.Errorf("--%s requires a value", valueless.GetFlag().Name)
	case errors.As(err, &unknown):
		option := "--" + unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			option = "-" + letters
		}
		if len(name) == 0 {
			return fmt.Errorf("Unknown option: %s\nRun 'safety-net --help' for usage.", option)
		}
		subject := name[0]
		// Another subcommand takes these options, so the message must say which one does not.
		if len(name) > 1 && word.In(option, "-g --global --cleanup --delete-source --example --ref --only") {
			subject = commandName(cmd)
		}
		err = fmt.Errorf("Unknown option for %s: %s", subject, option)
	}
	return usageError(cmd, err)
}

// usageError follows err with the command's usage line, and its hint if it has one.
func usageError(cmd *cobra.Command, err error) error {
	usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
	return fmt.Errorf("%w\n%s", err, strings.TrimSpace("Usage: "+usage+"\n"+cmd.Annotations["hint"]))
}

// helpError follows err with all of the command's help.
func helpError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\n\n%s\n\n%s", err, cmd.Long, cmd.UsageString())
}

// requireValues rejects `--agent --all`, where an option would be taken for a value.
func requireValues(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		if slices.ContainsFunc(values, func(value string) bool { return strings.HasPrefix(value, "--") }) {
			err = usageError(cmd, fmt.Errorf("--%s requires a value", flag.Name))
		}
	})
	return err
}

// noArguments is the Args of a command that takes only flags.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, fmt.Errorf("Unexpected argument for %s: %s", cmd.Name(), args[0]))
	}
	return nil
}

// withSubcommands makes cmd a group, which on its own shows its help and fails.
func withSubcommands(cmd *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(subcommands...)
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("Unknown %s subcommand: %s", commandName(cmd), args[0])
		}
		cmd.SetOut(cmd.ErrOrStderr())
		return cmp.Or[error](cmd.Help(), exitStatus(1))
	}
	return cmd
}

// commandName is the words that select a command, such as "rule add".
func commandName(cmd *cobra.Command) string {
	return strings.TrimPrefix(cmd.CommandPath(), "safety-net ")
}

// arguments is the Args of a subcommand that takes at most so many, and needs
// the one that required describes, if any.
func arguments(most int, required string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > most {
			return fmt.Errorf("Unexpected %s argument: %s", strings.Fields(commandName(cmd))[0], args[most])
		} else if len(args) == 0 && required != "" {
			return fmt.Errorf("%s requires %s", commandName(cmd), required)
		}
		return nil
	}
}
