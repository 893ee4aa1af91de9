package installer

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"safety-net/core/agent"
	"safety-net/core/support/self"
)

// plan collects everything that one operation does for one agent.
type plan struct {
	*Installer
	setup   agent.Setup
	status  Status
	agent   agent.Agent
	receipt *receipt
	files   *overlay
	result  Result

	installing bool
	// The agent's own program runs before files are removed, or after they are written.
	before, after []step
}

type step struct {
	args []string
	// optional marks a step whose failure leaves the guard working.
	optional bool
}

// mode says what becomes of an entry of ours that differs from what we write.
type mode bool

const (
	repair mode = true
	keep   mode = false
)

func (in *Installer) newPlan(a agent.Agent) (*plan, error) {
	p := &plan{
		Installer: in, agent: a, setup: a.Setup(in.Site), status: in.Status(a),
		files: &overlay{host: in.Site.Host}, result: Result{Agent: a.Info()},
	}
	var err error
	p.receipt, err = in.loadReceipt()
	return p, err
}

func (p *plan) note(format string, values ...any) {
	if text := fmt.Sprintf(format, values...); !slices.Contains(p.result.Notes, text) {
		p.result.Notes = append(p.result.Notes, text)
	}
}

func (p *plan) install(m mode) error {
	p.installing = true
	steps := []func() error{
		func() error { return p.register(m) },
		func() error { return p.writePlugin(m) },
		p.writeSkills,
		p.sweep,
		p.retireRivals,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) update() error {
	if p.status.Err != nil {
		return p.status.Err
	}
	for _, plugin := range p.status.plugins {
		for _, args := range plugin.Update {
			p.run(&p.after, step{args: args})
		}
		if plugin.Update == nil {
			p.result.Next = append(p.result.Next, "The plugin "+plugin.ID+" is yours to update. "+plugin.UpdateAdvice)
		}
	}
	if !p.status.direct {
		if len(p.after) > 0 {
			p.result.Next = append(p.result.Next, p.setup.Next)
		}
		return nil
	}
	return p.install(keep)
}

func (p *plan) uninstall() error {
	for _, plugin := range p.status.plugins {
		if plugin.Remove == nil {
			p.result.Next = append(p.result.Next, "The plugin "+plugin.ID+" is still installed. "+plugin.Advice)
		} else {
			p.run(&p.after, step{args: plugin.Remove}) // it may edit the same file as we do
		}
	}
	for _, step := range []func() error{p.unregister, p.removePlugin, p.removeSkills, p.sweep} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// run schedules a command of the agent's own program, or else leaves it to the user.
func (p *plan) run(when *[]step, s step) {
	command := append([]string{p.setup.Commands[0]}, s.args...)
	if p.status.Command == "" {
		p.result.Next = append(p.result.Next,
			fmt.Sprintf("%s is not on PATH. Run: %s", command[0], self.Quote(p.Site.Host, command...)))
		return
	}
	*when = append(*when, s)
	p.result.Commands = append(p.result.Commands, command)
}

// apply puts the programs in place before any entry names them.
func (p *plan) apply() (err error) {
	if p.installing {
		if p.result.Programs, err = p.installPrograms(); err != nil {
			return err
		}
	}
	if err := p.runAll(p.before); err != nil {
		return err
	}
	for _, change := range p.result.Changes {
		if change.After != nil {
			p.receipt.noteFolders(path.Dir(change.Path))
		}
	}
	// The receipt is saved first so that it covers a run that is cut short.
	if p.installing {
		if err := p.receipt.save(); err != nil {
			return err
		}
	}
	for _, change := range p.result.Changes {
		if err := change.apply(); err != nil {
			return err
		}
	}
	p.receipt.removeEmptyFolders(p.files.vacated())
	if err := p.receipt.save(); err != nil {
		return err
	}
	return p.runAll(p.after)
}

func (p *plan) runAll(steps []step) error {
	for _, s := range steps {
		if _, err := p.execute(agentTimeout, "", p.status.Command, s.args...); err != nil && s.optional {
			p.note("%v", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// advise lists what still stands between the user and a working hook.
func (p *plan) advise() {
	status := p.Status(p.agent)
	if !p.DryRun {
		for _, problem := range status.Off {
			p.result.Next = append(p.result.Next, "Not active yet: "+problem.Text+". "+problem.Fix)
		}
		for _, problem := range status.Warnings {
			p.note("%s. %s", strings.ToUpper(problem.Text[:1])+problem.Text[1:], problem.Fix)
		}
	}
	if p.result.Changed() && !strings.Contains(strings.Join(p.result.Next, "\n"), p.setup.Next) {
		p.result.Next = append(p.result.Next, p.setup.Next)
	}
}
