// Package commands is the command line: flags in, text out. Each command has a
// file of its own, and none holds policy logic.
package commands

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"safety-net/cli/internal/entry"
	"safety-net/core/host"
	"safety-net/core/support/self"
	"safety-net/core/support/version"
	"safety-net/core/support/word"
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
	if entry.IsFinishing(args) {
		return entry.Main(args)
	}
	// A hook needs no command tree, and its flags (-cc) are not ones that cobra reads.
	if len(args) > 0 && strings.EqualFold(args[0], "hook") {
		if target, err := entry.TargetOf(args[1:]); err == nil {
			return entry.Hook(target)
		}
	} else if target, err := entry.TargetOf(args); err == nil {
		return entry.Hook(target)
	}
	root := newRoot()
	root.SetArgs(respell(subcommandFirst(root, args)))
	err := root.Execute()
	var status exitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	}
	printer{os.Stderr}.text("", self.Spell(host.Current(), err.Error()))
	return 1
}

func newRoot() *cobra.Command {
	cobra.EnableCaseInsensitive = true
	root := &cobra.Command{
		Use:           "safety-net",
		Short:         version.Description,
		SilenceErrors: true,
		SilenceUsage:  true,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("Unknown command: %s\nRun 'safety-net --help' for usage.", args[0])
			}
			return nil
		},
		PersistentPreRunE: requireValues,
		RunE:              func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.PersistentFlags().BoolP("version", "V", false, "Print the version")
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.SetHelpCommand(helpCommand())
	for _, construct := range constructors {
		root.AddCommand(construct())
	}
	for _, group := range []string{groupSetUp, groupInspect, groupUndo, groupPolicy, groupAgents} {
		root.AddGroup(&cobra.Group{ID: group, Title: group + ":"})
	}
	setVersion(root)
	return root
}

// setVersion makes --version work after any command.
func setVersion(cmd *cobra.Command) {
	cmd.Version = version.Number
	for _, subcommand := range cmd.Commands() {
		setVersion(subcommand)
	}
}

// subcommandFirst moves a subcommand ahead of its options, as in `rule --global init`.
func subcommandFirst(root *cobra.Command, args []string) []string {
	if len(args) < 3 || !strings.HasPrefix(args[1], "-") {
		return args
	}
	for at := 2; at < len(args); at++ {
		// The error is not needed, since Find then returns the root, which has no parent.
		found, _, _ := root.Find([]string{args[0], args[at]})
		if found.HasParent() && found.Parent() != root {
			return slices.Concat([]string{args[0], args[at]}, args[1:at], args[at+1:])
		}
	}
	return args
}

// respell rewrites the forms that cobra cannot parse.
func respell(args []string) []string {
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
