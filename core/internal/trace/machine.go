package trace

import (
	"slices"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Machine is a host or container that commands are sent to.
type Machine struct {
	Name string
	Dir  string // a word
	// At says where the machine is. If it is empty, the machine is the host called Name.
	At effect.Target
	// Disposable is set when only the mounts outlive the command.
	Disposable bool
	Mounts     []Mount

	disk *disk.View
}

// Mount makes a path in a container stand for storage outside it.
type Mount struct {
	Inside   string
	Local    string // absolute; empty for a named volume
	ReadOnly bool
}

// RemoteHome stands for the home folder on another machine.
const RemoteHome = "/home/" + word.Name

// Remote reports whether the process runs on another machine.
func (p Process) Remote() bool { return p.machine != nil }

// On moves the process to another machine, which has none of its environment.
func (p Process) On(machine Machine) Process {
	machine.disk = disk.New(nil)
	if machine.At.String() == "" && !machine.At.Local {
		machine.At.Host = machine.Name
	}
	p.route = append(slices.Clip(p.route), machine.At)
	p.machine, p.Folder = &machine, Folder{machine.Dir, machine.Dir}
	return p.WithoutEnv().WithEnv("HOME", RemoteHome)
}

func (m *Machine) mountOf(path string) (nearest *Mount, rest string) {
	for i, mount := range m.Mounts {
		if below, ok := paths.Rel(mount.Inside, path); ok && (nearest == nil || len(below) < len(rest)) {
			nearest, rest = &m.Mounts[i], below
		}
	}
	return nearest, rest
}

// keeps reports whether an effect on a path of the machine matters once the command has ended.
func (m *Machine) keeps(path string, kind effect.Kind) bool {
	mount, _ := m.mountOf(path)
	if mount == nil {
		return !m.Disposable
	}
	return !mount.ReadOnly || !kind.Changes()
}
