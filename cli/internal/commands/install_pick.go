package commands

import (
	"safety-net/cli/internal/picker"
	"safety-net/core/agent"
	"safety-net/installer"
)

// pick lets the person choose the agents.
func (s *setupRun) pick() error {
	title := "Choose the agents to " + s.op.verb + " safety-net " + s.op.preposition + ":"
	list := picker.List{Title: title, Update: s.op.verb == installing.verb}
	for index, status := range s.in.Statuses() {
		row := picker.Row{Label: status.Agent.Name, Disabled: !s.op.applies(status)}
		switch {
		case status.State == installer.Unreadable:
			row.Note = "settings cannot be read"
		case row.Disabled && list.Update:
			row.Note = "CLI not installed"
		case row.Disabled:
			row.Note = "not installed"
		case status.State == installer.Disabled:
			row.Note = "installed, not active"
		case status.Installed() && list.Update && s.in.Agents[index].Setup(s.in.Site).PluginSteps != "":
			row.Note = "global hook installed"
		case status.Installed() && list.Update:
			row.Note, row.Disabled = "already installed", true
		}
		list.Rows = append(list.Rows, row)
	}
	outcome, chosen, err := list.Ask()
	if outcome == picker.Updated {
		return update(s)
	}
	if err != nil || outcome != picker.Confirmed {
		return s.left(outcome, err, "nothing was "+s.op.verb+"ed")
	}
	var targets []agent.Agent
	for _, index := range chosen {
		targets = append(targets, s.in.Agents[index])
	}
	return s.each(targets)
}

// left ends a question that got no answer.
func (s *setupRun) left(outcome picker.Outcome, err error, consequence string) error {
	if outcome == picker.Interrupted {
		return exitStatus(130)
	} else if err == nil {
		s.say("Cancelled: " + consequence + ".")
	}
	return err
}

// chooseMethod offers an agent's own plugin manager instead of the hook.
func (s *setupRun) chooseMethod(a agent.Agent) (useHook bool, err error) {
	steps := a.Setup(s.in.Site).PluginSteps
	if steps == "" || !s.asks || s.op.verb != installing.verb {
		return true, nil
	}
	title := "How should safety-net be installed in " + a.Info().Name + "?"
	list := picker.List{Title: title, Single: true, Rows: []picker.Row{
		{Label: "Global hook", Note: "recommended"},
		{Label: "Native plugin", Note: "prints the steps, and writes nothing"},
	}}
	outcome, chosen, err := list.Ask()
	if err != nil || outcome != picker.Confirmed {
		return false, s.left(outcome, err, "nothing was installed in "+a.Info().Name)
	}
	if chosen[0] == 1 {
		s.say(steps)
	}
	return chosen[0] == 0, nil
}
