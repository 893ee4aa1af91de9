package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// project is a generated repository in a home of its own. After an error it does nothing.
type project struct {
	bin, home, dir string
	files          []string
	bytes          int
	changed        string // the file that changed last
	changes        int
	err            error
}

// cost is what a process took. Its memory is in bytes, and zero where the system does not tell.
type cost struct {
	wall, cpu time.Duration
	memory    int64
	output    string
}

func (p *project) check(err error) {
	if p.err == nil {
		p.err = err
	}
}

// generate writes text files of 10 KB on average, ten to a folder, and commits them.
func (p *project) generate(count int, loose bool) {
	random := rand.New(rand.NewPCG(1, uint64(count)))
	var text []byte
	for len(text) < 1<<20 {
		text = fmt.Appendf(text, "\tif value%d := compute%d(input); value != nil {\n", random.IntN(500), random.IntN(5000))
	}
	for i := range count {
		name := filepath.Join(p.dir, "src", fmt.Sprintf("area%d/part%d/unit%d/source_%d.go", i/1000, i/100%10, i/10%10, i))
		from, length := random.IntN(len(text)/2), int(min(random.ExpFloat64(), 20)*10_000)
		p.check(os.MkdirAll(filepath.Dir(name), 0o755))
		p.check(os.WriteFile(name, append(fmt.Appendf(nil, "// %d\n", i), text[from:from+length]...), 0o644))
		p.files, p.bytes = append(p.files, name), p.bytes+length
	}
	p.check(os.WriteFile(filepath.Join(p.home, ".gitconfig"), []byte("[user]\nname = b\nemail = b@example.com\n[gc]\nauto = 0\n"), 0o600))
	p.git("init", "--quiet")
	if loose {
		p.git("add", ".")
	} else {
		p.git("-c", "core.bigFileThreshold=1", "-c", "pack.compression=1", "add", ".") // straight into a pack
	}
	p.git("commit", "--quiet", "--message", "Start")
	for range 5 {
		p.change()
	}
}

// change adds a line to one of ten files.
func (p *project) change() {
	p.changes++
	p.changed = p.files[p.changes%10*len(p.files)/10]
	text, err := os.ReadFile(p.changed)
	p.check(err)
	p.check(os.WriteFile(p.changed, fmt.Appendf(text, "// change %d\n", p.changes), 0o644))
}

func (p *project) run(input, program string, args ...string) cost {
	if p.err != nil {
		return cost{}
	}
	cmd := exec.Command(program, args...)
	var output bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.dir, strings.NewReader(input), &output, &output
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "USERPROFILE=" + p.home, "GIT_CONFIG_NOSYSTEM=1"}
	started := time.Now()
	if err := cmd.Run(); err != nil {
		p.check(fmt.Errorf("%s %s: %w\n%s", program, args, err, &output))
		return cost{}
	}
	state := cmd.ProcessState
	return cost{time.Since(started), state.UserTime() + state.SystemTime(), peakMemory(state), strings.TrimSpace(output.String())}
}

func (p *project) git(args ...string) cost { return p.run("", "git", args...) }

func (p *project) stash() cost {
	create := p.git("stash", "create")
	anchor := p.git("update-ref", fmt.Sprint("refs/benchmark/", p.changes), create.output)
	return cost{wall: create.wall + anchor.wall, cpu: create.cpu + anchor.cpu}
}

func (p *project) hook(tool string, input map[string]string) cost {
	payload, err := json.Marshal(map[string]any{
		"session_id": "benchmark", "hook_event_name": "PreToolUse", "cwd": p.dir, "tool_name": tool, "tool_input": input,
	})
	p.check(err)
	c := p.run(string(payload), filepath.Join(p.bin, "safety-net-hook"), "--claude-code")
	if c.output != "" {
		p.check(fmt.Errorf("the hook did not allow the call in silence: %s", c.output))
	}
	return c
}

func (p *project) shell() cost {
	return p.hook("Bash", map[string]string{"command": "go generate ./..."})
}

func (p *project) edit() cost {
	return p.hook("Edit", map[string]string{"file_path": p.changed, "old_string": "change", "new_string": "edit"})
}

func (p *project) digest() (sum uint32) {
	for _, name := range p.files {
		data, _ := os.ReadFile(name) // a missing file changes the sum
		sum = crc32.Update(sum, crc32.IEEETable, data)
	}
	return sum
}

// storeBytes is the disk that checkpoints add: all but the links to git's own files.
func (p *project) storeBytes() (total int64) {
	p.check(filepath.Walk(filepath.Join(p.home, ".cc-safety-net", "checkpoints"), func(name string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		_, inGit, _ := strings.Cut(filepath.ToSlash(name), "/git/")
		if original, err := os.Stat(filepath.Join(p.dir, ".git", inGit)); err != nil || !os.SameFile(info, original) {
			total += info.Size()
		}
		return nil
	}))
	return total
}
