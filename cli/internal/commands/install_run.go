package commands

import (
	"fmt"

	"safety-net/cli/internal/picker"
	"safety-net/core/agent"
	"safety-net/core/host"
	"safety-net/core/host/paths"
	"safety-net/core/support/self"
	"safety-net/installer"
)

// operation is one of install, uninstall and update, and its wording.
type operation struct {
	verb, preposition, doing, done, unchanged string

	do      func(*installer.Installer, agent.Agent) (installer.Result, error)
	applies func(installer.Status) bool
	none    func(*installer.Installer) string
}

var (
	installing = operation{
		verb: "install", preposition: "in", doing: "Installing", done: "Installed", unchanged: "already installed",
		do:      (*installer.Installer).Install,
		applies: func(s installer.Status) bool { return s.Found || s.Installed() },
		none: func(in *installer.Installer) string {
			return "No coding agent was found, so nothing was installed.\n" +
				"Once you have one, run: " + in.Command("install", "--all")
		},
	}
	uninstalling = operation{
		verb: "uninstall", preposition: "from", doing: "Uninstalling", done: "Uninstalled", unchanged: "not installed",
		do:      (*installer.Installer).Uninstall,
		applies: installer.Status.MayBeInstalled,
		none:    func(*installer.Installer) string { return "safety-net is not installed in any agent." },
	}
	updating = operation{
		verb: "update", preposition: "in", doing: "Updating", done: "Updated", unchanged: "up to date",
		do:      (*installer.Installer).Update,
		applies: uninstalling.applies,
		none: func(in *installer.Installer) string {
			return "No installed integrations found. Run `" + in.Command("install") + "` to set one up."
		},
	}
)

// setupRun carries out an operation, and reports on it.
type setupRun struct {
	out, errOut printer
	in          *installer.Installer
	op          operation
	asks        bool
}

func (s *setupRun) say(text string) { s.out.text("", text) }

// each goes on after a failure, so that one broken file leaves no other agent unguarded.
func (s *setupRun) each(targets []agent.Agent) error {
	var failure error
	changed := false
	for _, a := range targets {
		if useHook, err := s.chooseMethod(a); err != nil {
			return err
		} else if !useHook {
			continue
		}
		var result installer.Result
		var err error
		picker.Spin(s.op.doing+" "+a.Info().Name+" integration…", func() { result, err = s.op.do(s.in, a) })
		if result.Programs {
			s.say("Put safety-net " + s.in.Version + " in " + paths.Dir(s.in.Site.Full.Path) + ".")
		}
		if err != nil {
			s.errOut.text("", "Error ("+a.Info().Name+"): "+err.Error())
			failure = exitStatus(1)
			continue
		}
		s.report(result)
		changed = changed || result.Changed()
	}
	switch {
	case s.in.DryRun:
		s.say("Dry run: nothing was changed.")
	case changed && s.op.verb == installing.verb:
		s.say("Check it with: " + s.in.Command("doctor"))
	case changed && s.op.verb == uninstalling.verb && s.in.Reach != installer.WholeProject:
		s.say("The programs, your policy, logs and checkpoints stay in " + paths.Dir(paths.Dir(s.in.Site.Full.Path)) + ".")
	}
	return failure
}

func (s *setupRun) report(r installer.Result) {
	subject := "safety-net " + s.op.preposition + " " + r.Agent.Name
	switch {
	case !r.Changed() && len(r.Next) > 0 && s.op.verb != installing.verb:
		s.say(r.Agent.Name + ": nothing was changed.")
	case !r.Changed():
		s.say(r.Agent.Name + ": " + s.op.unchanged + ".")
	case s.in.DryRun:
		s.say("Would " + s.op.verb + " " + subject + ":")
	default:
		s.say(s.op.done + " " + subject + ".")
	}
	skills := 0
	for _, change := range r.Changes {
		switch {
		case change.Skill:
			skills++
		case s.in.DryRun:
			s.say(change.Diff())
		case change.After == nil:
			s.out.text("  ", "removed "+change.Path)
		default:
			s.out.text("  ", "wrote "+change.Path)
		}
	}
	if a, _ := s.in.Agent(r.Agent.ID); skills > 0 {
		s.out.text("  ", fmt.Sprintf("skill files in %s: %d", a.Setup(s.in.Site).Skills, skills))
	}
	for _, command := range r.Commands {
		s.out.text("  ", "$ "+self.Quote(host.Current(), command...))
	}
	for _, note := range r.Notes {
		s.out.text("  ", note)
	}
	for _, next := range r.Next {
		s.out.text("  ", "Next: "+next)
	}
}
