package installer

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"safety-net/core/agent"
)

func isOurs(data []byte) bool { return bytes.Contains(data, []byte(agent.Marker)) }

// written is where the installer itself puts a plugin's file.
func (p *plan) written(file agent.File) string {
	if p.setup.Stage != "" {
		return p.setup.Stage + "/" + path.Base(file.Path)
	}
	return file.Path
}

// writePlugin writes the files of an in-process plugin, and has the agent load it.
func (p *plan) writePlugin(m mode) error {
	stale := false
	for _, file := range p.setup.Files {
		inPlace, err := p.files.open(file.Path)
		if err != nil {
			return err
		}
		if !isBlank(inPlace.Before) && !isOurs(inPlace.Before) {
			return fmt.Errorf("%s was left alone: safety-net did not write it. Move it away, and try again", file.Path)
		}
		stale = stale || string(inPlace.Before) != file.Text
		target, err := p.files.open(p.written(file))
		if err != nil {
			return err
		}
		target.After = []byte(file.Text)
	}
	copies := p.setup.Stage != "" && stale
	if copies && p.status.Command == "" {
		return fmt.Errorf("%s is not on PATH, and only it can install its plugins", p.setup.Commands[0])
	}
	if p.setup.Activate != nil && (copies || m == repair && p.status.State != Active) {
		p.run(&p.after, step{args: p.setup.Activate})
	}
	return nil
}

func (p *plan) removePlugin() error {
	if p.status.direct && p.setup.Deactivate != nil {
		p.run(&p.before, step{args: p.setup.Deactivate})
	}
	for _, file := range p.setup.Files {
		if err := p.removeIf(p.written(file), isOurs); err != nil {
			return err
		}
	}
	for _, folder := range p.setup.Generated {
		entries, _ := p.Site.Host.FS.ReadDir(folder) // usually there is none
		for _, entry := range entries {
			if err := p.removeIf(folder+"/"+entry.Name(), func([]byte) bool { return p.status.direct }); err != nil {
				return err
			}
			p.receipt.claim(folder)
		}
	}
	return nil
}

func (p *plan) removeIf(name string, matches func([]byte) bool) error {
	change, err := p.files.open(name)
	if err == nil && matches(change.After) {
		change.After = nil
	}
	return err
}

// writeSkills ships the skills, but never over a file that somebody else wrote.
func (p *plan) writeSkills() error {
	if p.Skills == nil || p.setup.Skills == "" {
		return nil
	}
	id := p.result.Agent.ID
	var shipped []string
	err := fs.WalkDir(p.Skills, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(p.Skills, name)
		if err != nil {
			return err
		}
		change, err := p.files.open(p.setup.Skills + "/" + name)
		if err != nil {
			return err
		}
		if change.Before != nil && !bytes.Equal(change.Before, text) &&
			!slices.Contains(p.receipt.Skills[id], change.Path) {
			p.note("%s is somebody else's, so that skill was not installed.", change.Path)
			return nil
		}
		change.After, change.Skill, shipped = text, true, append(shipped, change.Path)
		return nil
	})
	if err != nil {
		return err
	}
	p.receipt.Skills[id] = slices.DeleteFunc(
		p.receipt.Skills[id],
		func(name string) bool { return slices.Contains(shipped, name) },
	)
	err = p.removeSkills()
	p.receipt.Skills[id] = shipped
	return err
}

func (p *plan) removeSkills() error {
	for _, name := range p.receipt.Skills[p.result.Agent.ID] {
		change, err := p.files.open(name)
		if err != nil {
			return err
		}
		change.After, change.Skill = nil, true
	}
	delete(p.receipt.Skills, p.result.Agent.ID)
	return nil
}
