package installer

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/support/safefile"
)

// Reach is whom an installation guards.
type Reach uint8

// The reaches. The last two are shared: their files are for everyone to read, and they
// leave no receipt and no skills, since somebody else may be the one to remove them.
const (
	OneUser      Reach = iota
	WholeProject       // Entries are committed with the project, and find the program wherever they run.
	WholeMachine       // Entries and programs are where only an administrator can change them.
)

// Widen makes the installer work on a project's or a machine's settings instead of the user's.
func (in *Installer) Widen(reach Reach) error {
	if reach == WholeProject && in.Site.Project == "" {
		return errors.New("this folder is not a project: run the command in one")
	}
	in.Reach = reach
	if reach == WholeMachine {
		moved := func(p agent.Program) agent.Program {
			return agent.ProgramAt(layout.ManagedFolder.On(in.Site.Host) + "/bin/" + path.Base(p.Path))
		}
		in.Site.Hook, in.Site.Full = moved(in.Site.Hook), moved(in.Site.Full)
	}
	return nil
}

// sharedSetup is an agent's setup for the installer's reach. Its Settings have no path
// if the agent reads no such file.
func (in *Installer) sharedSetup(a agent.Agent) agent.Setup {
	setup := a.Setup(in.Site)
	file := setup.Shared.Managed
	if in.Reach == WholeProject {
		setup = in.checkedInSetup(a)
		file = setup.Shared.Project
	}
	setup.Settings.Path, setup.Settings.Switch = file, nil
	return setup
}

// Reaches reports whether an agent reads hooks from a file of the installer's shared reach.
func (in *Installer) Reaches(a agent.Agent) bool { return in.sharedSetup(a).Settings.Path != "" }

// Shares reports whether that file names the guard.
func (in *Installer) Shares(a agent.Agent) bool {
	data, _ := safefile.Read(in.sharedSetup(a).Settings.Path) // Most are missing.
	return bytes.Contains(data, []byte("safety-net-hook"))
}

// share installs into an agent's shared file, or uninstalls from it.
func (in *Installer) share(a agent.Agent, installing bool) (Result, error) {
	p := &plan{
		Installer: in, agent: a, setup: in.sharedSetup(a), installing: installing,
		files: &overlay{host: in.Site.Host}, result: Result{Agent: a.Info()},
	}
	err := p.planShared()
	p.result.Changes = p.files.changes()
	if err == nil && !in.DryRun {
		err = p.applyShared()
	}
	if errors.Is(err, fs.ErrPermission) && in.Reach == WholeMachine {
		return p.result, fmt.Errorf("%w\nOnly an administrator can change that: use sudo, or an elevated terminal", err)
	}
	if installing && p.result.Changed() && in.Reach == WholeProject {
		p.result.Next = append(p.result.Next, "Commit that file. "+p.setup.Next)
	}
	return p.result, withHint(err)
}

// refreshShared brings the entries up to date, and keeps what a project requires.
func (in *Installer) refreshShared(a agent.Agent) (Result, error) {
	same := *in
	data, _ := safefile.Read(in.sharedSetup(a).Settings.Path) // Installing reports a file that cannot be read.
	same.Require = bytes.Contains(data, []byte(requirement))
	return same.share(a, true)
}

func (p *plan) planShared() error {
	file, view := p.setup.Settings.Path, disk.New(p.Site.Host)
	switch {
	case file == "" && p.Reach == WholeProject:
		return errors.New("it reads no hooks from a project's files")
	case file == "":
		return errors.New("it reads no hooks from an administrator's files")
	case p.Reach == WholeProject && view.Real(file, true) != file:
		// A project's links come from whoever wrote the repository, and could aim the write at any file.
		return refusal(file, errors.New("a symbolic link leads to it"))
	case path.Ext(file) == ".toml":
		return p.writeBlock()
	}
	p.receipt = &receipt{Files: map[string]origin{file: {Missing: true}}}
	if p.installing {
		return p.register(repair)
	}
	return p.unregister()
}

func (p *plan) applyShared() (err error) {
	if p.installing && p.Reach == WholeMachine {
		if err := makeOpenFolder(path.Dir(p.Site.Hook.Path)); err != nil {
			return err
		}
		p.result.Programs, err = p.installPrograms()
		if err != nil {
			return err
		}
	}
	for _, change := range p.result.Changes {
		change.mode = 0o644
		if err := makeOpenFolder(path.Dir(change.Path)); err != nil {
			return err
		}
		if err := change.apply(); err != nil {
			return err
		}
	}
	for _, folder := range p.files.vacated() {
		for paths.Below(p.Site.Project, folder) && isEmptyFolder(folder) && os.Remove(folder) == nil {
			folder = paths.Dir(folder)
		}
	}
	return nil
}

// makeOpenFolder makes the missing folders of a path so that everyone can read them, whatever the umask.
func makeOpenFolder(folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || paths.IsRoot(folder) {
		return err
	}
	if err := makeOpenFolder(paths.Dir(folder)); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	return os.Chmod(folder, 0o755)
}

// sharedLists are the lists in a project's and an administrator's files that may name the guard.
func sharedLists(setup agent.Setup) []agent.List {
	var lists []agent.List
	for _, file := range []string{setup.Shared.Managed, setup.Shared.Project} {
		if file != "" {
			lists = append(lists, agent.List{File: file, Path: []string{"hooks", callEvent(setup)}, Keep: true})
		}
	}
	return lists
}

func callEvent(setup agent.Setup) string {
	list := setup.Settings.Entries[0].Path
	return list[len(list)-1]
}

// inspectManaged sets aside what cannot stop an administrator's hook: the switches and
// approvals of users and projects.
func (i *inspector) inspectManaged() {
	shared := i.setup.Shared
	at := slices.IndexFunc(i.status.handlers, func(h handler) bool { return h.File == shared.Managed })
	if at < 0 {
		return
	}
	program := i.status.handlers[at].words[0]
	if !runnable(program) {
		i.Stop("the managed hook's program "+program+" is missing", "As an administrator, run: safety-net update --managed")
		return
	}
	if shared.Binding {
		i.Off = nil
		i.Switch(shared.OffSwitch, shared.OffValue, shared.Managed)
	}
}
