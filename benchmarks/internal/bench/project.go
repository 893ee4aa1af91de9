// Package bench makes scratch projects, and times whole processes in them.
package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Project is a generated repository in a home of its own. After an error it does nothing.
type Project struct {
	Bin, Home, Dir string
	Files          []string
	Bytes          int
	Changed        string // the file that changed last
	Changes        int
	Err            error
}

// Cost is what a process took. Its Memory is in bytes, and zero where the system does not tell.
type Cost struct {
	Wall, CPU time.Duration
	Memory    int64
	Output    string
}

// Check keeps the first error.
func (p *Project) Check(err error) {
	if p.Err == nil {
		p.Err = err
	}
}

// Generate writes text files of 10 KB on average, ten to a folder, and commits them.
func (p *Project) Generate(count int, loose bool) {
	random := rand.New(rand.NewPCG(1, uint64(count)))
	var text []byte
	for len(text) < 1<<20 {
		text = fmt.Appendf(text, "\tif value%d := compute%d(input); value != nil {\n", random.IntN(500), random.IntN(5000))
	}
	for i := range count {
		name := filepath.Join(p.Dir, "src", fmt.Sprintf("area%d/part%d/unit%d/source_%d.go", i/1000, i/100%10, i/10%10, i))
		from, length := random.IntN(len(text)/2), int(min(random.ExpFloat64(), 20)*10_000)
		p.Check(os.MkdirAll(filepath.Dir(name), 0o755))
		p.Check(os.WriteFile(name, append(fmt.Appendf(nil, "// %d\n", i), text[from:from+length]...), 0o644))
		p.Files = append(p.Files, name)
		p.Bytes += length
	}
	const gitConfig = "[user]\nname = b\nemail = b@example.com\n[gc]\nauto = 0\n"
	p.Check(os.WriteFile(filepath.Join(p.Home, ".gitconfig"), []byte(gitConfig), 0o600))
	p.Git("init", "--quiet")
	if loose {
		p.Git("add", ".")
	} else {
		// Git writes a file that it takes for big straight into a pack.
		p.Git("-c", "core.bigFileThreshold=1", "-c", "pack.compression=1", "add", ".")
	}
	p.Git("commit", "--quiet", "--message", "Start")
	for range 5 {
		p.Change()
	}
}

// Change adds a line to one of ten files.
func (p *Project) Change() {
	p.Changes++
	p.Changed = p.Files[p.Changes%10*len(p.Files)/10]
	text, err := os.ReadFile(p.Changed)
	p.Check(err)
	p.Check(os.WriteFile(p.Changed, fmt.Appendf(text, "// change %d\n", p.Changes), 0o644))
}

// Command prepares a program to run in the project, with nothing of the caller's home.
func (p *Project) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = p.Dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + p.Home, "USERPROFILE=" + p.Home,
		"GIT_CONFIG_NOSYSTEM=1", "CC_SAFETY_NET_NO_UPDATE_CHECK=1",
	}
	return cmd
}

// Run times a program that must succeed.
func (p *Project) Run(input, program string, args ...string) Cost {
	c, err := p.Try(input, program, args...)
	if err != nil {
		p.Check(fmt.Errorf("%s %s: %w\n%s", program, args, err, c.Output))
	}
	return c
}

// Try times a program, whatever its exit status.
func (p *Project) Try(input, program string, args ...string) (Cost, error) {
	if p.Err != nil {
		return Cost{}, p.Err
	}
	cmd := p.Command(program, args...)
	var output bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &output, &output
	started := time.Now()
	err := cmd.Run()
	wall, state := time.Since(started), cmd.ProcessState
	if state == nil {
		return Cost{}, err
	}
	return Cost{wall, state.UserTime() + state.SystemTime(), peakMemory(state), strings.TrimSpace(output.String())}, err
}

// Git runs git in the project.
func (p *Project) Git(args ...string) Cost { return p.Run("", "git", args...) }

// New makes an empty project in a scratch home, for the programs in the folder bin.
func New(bin string) (*Project, error) {
	home, err := os.MkdirTemp("", "safety-net-benchmark-")
	if err != nil {
		return nil, err
	}
	bin, err = filepath.Abs(bin)
	return &Project{Bin: bin, Home: home, Dir: filepath.Join(home, "app")}, err
}

// Remove deletes the scratch home.
func (p *Project) Remove() { p.Check(os.RemoveAll(p.Home)) }

// Payload is Claude Code's payload for a call in the project.
func (p *Project) Payload(tool string, input map[string]string) string {
	payload, err := json.Marshal(map[string]any{
		"session_id": "benchmark", "hook_event_name": "PreToolUse", "cwd": p.Dir, "tool_name": tool, "tool_input": input,
	})
	p.Check(err)
	return string(payload)
}

// Event is Claude Code's payload for an event of the shell call with an id, or for the prompt before it.
func (p *Project) Event(name string, id int, command, output string) string {
	payload, err := json.Marshal(map[string]any{
		"session_id": "benchmark", "hook_event_name": name, "cwd": p.Dir, "prompt": "the next task",
		"tool_use_id": strconv.Itoa(id), "tool_name": "Bash", "tool_input": map[string]string{"command": command},
		"tool_response": map[string]string{"stdout": output, "stderr": ""},
	})
	p.Check(err)
	return string(payload)
}

// BuildFloor builds an empty Go program that reads its input, and returns its path.
func (p *Project) BuildFloor() string {
	const source = "package main\n\nimport (\n\t\"io\"\n\t\"os\"\n)\n\nfunc main() { io.Copy(io.Discard, os.Stdin) }\n"
	p.Check(os.WriteFile(filepath.Join(p.Home, "floor.go"), []byte(source), 0o600))
	build := p.Command("go", "build", "-o", "floor-built", "floor.go")
	build.Dir, build.Env = p.Home, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	p.Check(build.Run())
	return p.CopyProgram(filepath.Join(p.Home, "floor-built"), "floor.exe")
}

// CopyProgram copies a program into the home, as install does ours. A copy starts faster
// than what the linker wrote.
func (p *Project) CopyProgram(from, name string) string {
	program, err := os.ReadFile(from)
	p.Check(err)
	p.Check(os.WriteFile(filepath.Join(p.Home, name), program, 0o700))
	return filepath.Join(p.Home, name)
}

// Median is in milliseconds.
func Median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}
