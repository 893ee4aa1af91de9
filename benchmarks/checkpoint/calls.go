package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"safety-net/benchmarks/internal/bench"
)

// project adds the calls that are compared.
type project struct{ *bench.Project }

func (p project) stash() bench.Cost {
	create := p.Git("stash", "create")
	anchor := p.Git("update-ref", fmt.Sprint("refs/benchmark/", p.Changes), create.Output)
	return bench.Cost{Wall: create.Wall + anchor.Wall, CPU: create.CPU + anchor.CPU}
}

func (p project) hook(tool string, input map[string]string) bench.Cost {
	c := p.Run(p.Payload(tool, input), filepath.Join(p.Bin, "safety-net-hook"), "--claude-code")
	if c.Output != "" {
		p.Check(fmt.Errorf("the hook did not allow the call in silence: %s", c.Output))
	}
	return c
}

func (p project) shell() bench.Cost {
	return p.hook("Bash", map[string]string{"command": "go generate ./..."})
}

func (p project) edit() bench.Cost {
	return p.hook("Edit", map[string]string{"file_path": p.Changed, "old_string": "change", "new_string": "edit"})
}

func (p project) digest() (sum uint32) {
	for _, name := range p.Files {
		data, _ := os.ReadFile(name) // a missing file changes the sum
		sum = crc32.Update(sum, crc32.IEEETable, data)
	}
	return sum
}

// storeBytes is the disk that checkpoints add: all but the links to git's own files.
func (p project) storeBytes() (total int64) {
	store := filepath.Join(p.Home, ".cc-safety-net", "checkpoints")
	p.Check(filepath.Walk(store, func(name string, info fs.FileInfo, err error) error {
		if errors.Is(err, fs.ErrNotExist) { // A background process has removed it.
			return nil
		}
		if err != nil {
			return err
		}
		_, inGit, _ := strings.Cut(filepath.ToSlash(name), "/git/")
		if original, err := os.Stat(filepath.Join(p.Dir, ".git", inGit)); err != nil || !os.SameFile(info, original) {
			total += info.Size()
		}
		return nil
	}))
	return total
}
