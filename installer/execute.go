package installer

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/redact"
	"safety-net/core/support/word"
	"safety-net/installer/internal/settings"
)

const (
	agentTimeout   = 120 * time.Second
	versionTimeout = 5 * time.Second
	busyPause      = 20 * time.Millisecond
)

func runnable(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// lookPath finds the first of some programs on the host's PATH.
func (in *Installer) lookPath(names []string) string {
	for _, name := range names {
		for _, folder := range filepath.SplitList(in.Site.Host.Getenv("PATH")) {
			if !filepath.IsAbs(folder) {
				continue
			}
			if found, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
				return found
			}
		}
	}
	return ""
}

// execute runs a program outside any project, and returns its standard output.
func (in *Installer) execute(timeout time.Duration, stdin, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = in.Site.Host.Home, append([]string{}, in.Site.Host.Env...), time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	if errors.Is(err, syscall.ETXTBSY) && timeout > busyPause {
		// A child that was forked while we wrote the program holds it open for a moment.
		time.Sleep(busyPause)
		return in.execute(timeout-busyPause, stdin, name, args...)
	}
	command := word.Quote(append([]string{filepath.Base(name)}, args...)...)
	switch {
	case ctx.Err() != nil:
		return "", fmt.Errorf("`%s` was stopped after %.0f seconds", command, timeout.Seconds())
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		if said := strings.TrimSpace(stderr.String() + "\n" + stdout.String()); said != "" {
			err = fmt.Errorf("%w\n%s", err, redact.Excerpt(said, 600))
		}
		return stdout.String(), fmt.Errorf("`%s` failed: %w", command, err)
	}
	return stdout.String(), nil
}

// ask keeps the input open until the answer has come. No answer is no problem.
func (in *Installer) ask(program string, q *agent.Question) error {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, q.Args...)
	cmd.Dir, cmd.Env = in.Site.Host.Home, append([]string{}, in.Site.Host.Env...)
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr, cmd.Start()); err != nil {
		return fmt.Errorf("%s cannot be started: %w", program, err)
	}
	defer func() { _, _ = input.Close(), cmd.Wait() }()   // the answer is all that counts
	context.AfterFunc(ctx, func() { _ = output.Close() }) // a child of the program may hold it open
	_, _ = io.WriteString(input, q.Input)                 // it may have ended already
	lines := bufio.NewScanner(output)
	for lines.Buffer(nil, settings.MaxSize); lines.Scan(); {
		if done, problem := q.Hear(gjson.Parse(lines.Text())); done {
			return problem
		}
	}
	return nil
}

// ProgramVersion is the version of the first of some programs on PATH, or "".
// For one from npm it reads the package, since some take seconds to start.
func (in *Installer) ProgramVersion(names ...string) string {
	program := in.lookPath(names)
	if program == "" {
		return ""
	}
	folder, _ := filepath.EvalSymlinks(program) // on failure there is no package to find
	for folder = filepath.Dir(folder); strings.Contains(folder, "node_modules"); folder = filepath.Dir(folder) {
		var manifest struct{ Version string }
		data, err := os.ReadFile(filepath.Join(folder, "package.json"))
		if err == nil && json.Unmarshal(data, &manifest) == nil && manifest.Version != "" {
			return manifest.Version
		}
	}
	output, err := in.execute(versionTimeout, "", program, "--version")
	if err != nil {
		return ""
	}
	for field := range strings.FieldsSeq(output) {
		field = strings.Trim(field, "v.,()")
		if field != "" && field[0] >= '0' && field[0] <= '9' {
			return field
		}
	}
	return ""
}
