package commands

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"safety-net/core/agent"
	"safety-net/installer"
)

// reachFlags are the flags with which install, uninstall and update work for a whole team.
type reachFlags struct{ project, managed, require bool }

func (f *reachFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.project, "project", false, "Use this project's hook settings, which can be committed")
	flags.BoolVar(&f.managed, "managed", false, "Use the managed hook settings of this machine, as its administrator")
	if cmd.Name() == installing.verb {
		flags.BoolVar(&f.require, "require", false, "With --project, block every call where safety-net is missing")
	}
}

func (f *reachFlags) given() bool { return f.project || f.managed || f.require }

// run carries out an operation on the named agents, or with none on every agent that it fits.
// Which agents are on this machine does not matter, since the files are for other people too.
func (f *reachFlags) run(s *setupRun, named []agent.Agent) error {
	reach := installer.WholeProject
	switch {
	case f.project && f.managed:
		return errors.New("--project cannot be combined with --managed")
	case f.require && !f.project:
		return errors.New("--require needs --project")
	case f.managed:
		reach = installer.WholeMachine
	}
	if err := s.in.Widen(reach); err != nil {
		return err
	}
	s.in.Require, s.asks = f.require, false
	if len(named) == 0 {
		named = slices.DeleteFunc(slices.Clone(s.in.Agents), func(a agent.Agent) bool {
			return !s.in.Reaches(a) || s.op.verb != installing.verb && !s.in.Shares(a)
		})
	}
	if len(named) == 0 {
		s.say("safety-net is in no " + either(f.managed, "managed", "project") + " hook settings here.")
		return nil
	}
	if newer := s.in.Newer(); newer != "" && f.managed && s.op.verb == updating.verb {
		return fmt.Errorf("safety-net %s is installed, and update does not go back to %s", newer, s.in.Version)
	}
	return s.each(named)
}
