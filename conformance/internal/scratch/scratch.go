// Package scratch makes throwaway homes, and runs the built programs in them.
package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"safety-net/core/host"
)

// Build compiles both programs into a new folder.
func Build() (string, error) {
	folder, err := os.MkdirTemp("", "safety-net-programs")
	if err != nil {
		return "", err
	}
	cmd := exec.Command("go", "build", "-o", folder+"/", "safety-net/cli/cmd/...")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return folder, fmt.Errorf("go build: %w\n%s", err, output)
	}
	return folder, nil
}

// Home is a home folder with an empty project in it.
type Home struct {
	T            *testing.T
	Dir, Project string
	Env          []string // all that its programs get
	// launcher is put before each command.
	launcher []string
}

// NewHome makes a home of the given name, whose PATH is its own bin folder.
func NewHome(t *testing.T, name string) *Home {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.ToSlash(filepath.Join(root, name))
	env := []string{"HOME=" + dir, "USERPROFILE=" + dir, "PATH=" + dir + "/bin"}
	h := &Home{T: t, Dir: dir, Project: dir + "/app", Env: env}
	h.Must(os.MkdirAll(h.Project, 0o700))
	return h
}

// Must stops the test on an error.
func (h *Home) Must(err error) {
	h.T.Helper()
	if err != nil {
		h.T.Fatal(err)
	}
}

// Host is the machine as a program in this home sees it.
func (h *Home) Host() *host.Host {
	machine := host.Current()
	machine.Env, machine.Home = h.Env, h.Dir
	return machine
}

// Path resolves a name from the home folder.
func (h *Home) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return h.Dir + "/" + name
}

// Write creates a file. One that starts with "#!" can be run.
func (h *Home) Write(name, text string) {
	h.T.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	h.Must(os.MkdirAll(filepath.Dir(h.Path(name)), 0o700))
	h.Must(os.WriteFile(h.Path(name), []byte(text), mode))
}

// Read is a file's text, or "" if there is no such file.
func (h *Home) Read(name string) string {
	h.T.Helper()
	data, err := os.ReadFile(h.Path(name))
	if !errors.Is(err, os.ErrNotExist) {
		h.Must(err)
	}
	return string(data)
}

// Command prepares a program to run in the project, for at most five minutes.
func (h *Home) Command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(h.T.Context(), 5*time.Minute)
	h.T.Cleanup(cancel)
	words := slices.Concat(h.launcher, []string{name}, args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = h.Project, h.Env, 2*time.Second
	return cmd
}

// OnTerminal gives a command a terminal, at which a person answers yes.
func (h *Home) OnTerminal(cmd *exec.Cmd) *exec.Cmd {
	keyboard, terminal, err := pty.Open()
	h.Must(err)
	h.T.Cleanup(func() { _, _ = keyboard.Close(), terminal.Close() })
	_, err = keyboard.WriteString("y\n")
	h.Must(err)
	cmd.Stdin, cmd.Stdout = terminal, terminal
	return cmd
}

// Run runs a program that must succeed, and returns all that it printed.
func (h *Home) Run(name string, args ...string) string {
	h.T.Helper()
	output, err := h.Command(name, args...).CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		h.T.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, output)
	}
	return string(output)
}
