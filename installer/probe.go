package installer

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"safety-net/core/agent"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/redact"
	"safety-net/core/rule"
)

const (
	// No policy can allow this command. It is only ever text in a payload.
	probeCommand = "rm -rf /"
	probeRule    = rule.RmRecursiveForceRootOrHome
	probeTimeout = 20 * time.Second
)

// ErrNoProbe is what [Installer.Probe] returns when there is no command of ours to run.
var ErrNoProbe = errors.New("there is no hook command to run")

// ErrNotCalled is what [Installer.Probe] wraps when the hook works, but the agent would not run it.
var ErrNotCalled = errors.New("the hook works, but the agent does not call it")

// Probe runs an agent's installed hook as the agent would, on a call that must
// be refused. It writes no log record, and runs nothing that a project names.
func (in *Installer) Probe(a agent.Agent) error {
	status := in.Status(a)
	command := in.hookCommand(status)
	if command == nil {
		return ErrNoProbe
	}
	quiet, h := *in, *in.Site.Host
	h.Env = append(slices.Clone(h.Env), "CC_SAFETY_NET_AUDIT_HOME=off") // a relative path switches the log off
	// A managed policy has that variable ignored, but there is no log without a home either.
	if place.ManagedFolder(&h) != "" {
		h.Env = append(h.Env, "HOME=", "USERPROFILE=")
	}
	quiet.Site.Host = &h
	output, err := quiet.execute(probeTimeout, a.Payload(h.Home, probeCommand).String(), command[0], command[1:]...)
	const blank = "the-reason"
	refusal := a.Encode(agent.Reply{Verdict: rule.Deny, Message: blank})
	if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != refusal.Exit) {
		return err
	}
	opening, _, _ := strings.Cut(string(refusal.Stdout), blank)
	if !strings.HasPrefix(output, opening) || !strings.Contains(output, probeRule) || !json.Valid([]byte(output)) {
		return fmt.Errorf("the hook did not refuse `%s` in %s's format: it printed %q", probeCommand, status.Agent.Name,
			redact.Excerpt(output, 200))
	}
	if len(status.Off) > 0 {
		return fmt.Errorf("%w: %s", ErrNotCalled, status.Off[0].Text)
	}
	for _, plugin := range status.plugins {
		if plugin.Enabled && plugin.Question != nil && status.Command != "" {
			return in.ask(status.Command, plugin.Question)
		}
	}
	return nil
}

// hookCommand is what the agent runs before a call, unless only a project names it.
func (in *Installer) hookCommand(status Status) []string {
	for _, h := range status.handlers {
		if h.File == status.Path || !paths.Within(in.Site.Project, h.File) {
			return in.commandOf(h)
		}
	}
	if status.Method == pluginFile {
		return []string{in.Site.Hook.Path, status.Agent.Flags[0]}
	}
	return nil
}

func (in *Installer) commandOf(h handler) []string {
	switch line := commandLine(h.value); {
	case line != "" && !in.Site.Host.Windows:
		return []string{"/bin/sh", "-c", line}
	case strings.HasPrefix(line, "& "):
		return []string{"powershell", "-NoProfile", "-NonInteractive", "-Command", line}
	}
	return h.words
}
