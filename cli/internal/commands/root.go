// Package commands is the command line: flags in, text out. Each command has a
// file of its own, and none holds policy logic.
package commands

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"safety-net/cli/internal/entry"
	"safety-net/core/host"
	"safety-net/core/redact"
	"safety-net/core/self"
	"safety-net/core/version"
	"safety-net/core/word"
)

// constructors make the commands. Each file adds its own, with [register].
var constructors []func() *cobra.Command

func register(commands ...func() *cobra.Command) { constructors = append(constructors, commands...) }

// The groups that --help lists commands under.
const (
	groupSetUp   = "Set up"
	groupInspect = "Inspect"
	groupUndo    = "Undo"
	groupPolicy  = "Configure"
	groupAgents  = "For agents"
)

// exitStatus ends the program with a status, when all has been said already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Main runs the command line, and returns the exit status.
func Main(args []string) int {
	// A hook needs no command tree, and its flags (-cc) are not ones that cobra reads.
	if len(args) > 0 && strings.EqualFold(args[0], "hook") {
		if agent, err := entry.AgentFor(args[1:]); err == nil {
			return entry.Hook(agent)
		}
	} else if agent, err := entry.AgentFor(args); err == nil {
		return entry.Hook(agent)
	}
	root := newRoot()
	root.SetArgs(respell(args))
	err := root.Execute()
	var status exitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	}
	for line := range strings.Lines(self.Spell(host.Current(), err.Error())) {
		fmt.Fprintln(os.Stderr, redact.Printable(strings.TrimSuffix(line, "\n")))
	}
	return 1
}

func newRoot() *cobra.Command {
	cobra.EnableCaseInsensitive = true
	root := &cobra.Command{
		Use:           "safety-net",
		Short:         "Stops coding agents from destroying work or leaking secrets, and checkpoints the rest.",
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("Unknown command: %s\nRun 'safety-net --help' for usage.", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.Flags().BoolP("version", "V", false, "Print the version")
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.SetHelpCommand(helpCommand())
	for _, construct := range constructors {
		root.AddCommand(construct())
	}
	for _, group := range []string{groupSetUp, groupInspect, groupUndo, groupPolicy, groupAgents} {
		if slices.ContainsFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.GroupID == group }) {
			root.AddGroup(&cobra.Group{ID: group, Title: group + ":"})
		}
	}
	return root
}

// respell rewrites the forms that cobra cannot parse.
func respell(args []string) []string {
	if len(args) > 2 && word.In(args[1], "-g --global") { // it belongs to the subcommand that follows
		args = slices.Concat([]string{args[0], args[2], args[1]}, args[3:])
	}
	respelled := make([]string, 0, len(args))
	listing := false // after --only, which takes several words
	for i, arg := range args {
		switch {
		case arg == "--":
			return append(respelled, args[i:]...)
		case i == 0 && arg == "--doctor":
			arg = "doctor"
		case arg == "-cc" && !word.In(strings.ToLower(args[0]), "explain test"): // there it may be part of a command
			arg = "--claude-code"
		case listing && !strings.HasPrefix(arg, "-") && args[i-1] != "--only":
			arg = "--only=" + arg
		case strings.HasPrefix(arg, "-"):
			listing = arg == "--only" && strings.EqualFold(args[0], "rule")
		}
		respelled = append(respelled, arg)
	}
	return respelled
}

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
		err = fmt.Errorf("Unknown option for %s: %s", name[0], option)
		if word.In(option, "-g --global --cleanup --delete-source --example --ref --only") && len(name) > 1 { // another subcommand's
			err = fmt.Errorf("Unknown option for %s: %s", commandName(cmd), option)
		}
	}
	return usageError(cmd, err)
}

// usageError follows err with the command's usage line, and its hint if it has one.
func usageError(cmd *cobra.Command, err error) error {
	usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
	return fmt.Errorf("%w\n%s", err, strings.TrimSpace("Usage: "+usage+"\n"+cmd.Annotations["hint"]))
}

// noArguments is the Args of a command that takes only flags.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, fmt.Errorf("Unexpected argument for %s: %s", cmd.Name(), args[0]))
	}
	return nil
}

func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [command]",
		Short: "Show how a command is used",
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, err := cmd.Root().Find(args)
			if err != nil || topic == cmd.Root() && len(rest) > 0 {
				return fmt.Errorf("Unknown command: %s\nRun 'safety-net --help' for available commands.", args[0])
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
