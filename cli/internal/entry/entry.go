// Package entry is the hook as a process. Both programs start it, and it is
// all that safety-net-hook links.
package entry

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"safety-net/agents/all"
	_ "safety-net/cli/internal/stack" // for a quicker start
	"safety-net/core/agent"
	"safety-net/core/checkpoint"
	"safety-net/core/hook"
	"safety-net/core/host"
	"safety-net/core/support/background"
	"safety-net/core/support/version"
)

// Target is what a hook's entry is registered for.
type Target struct {
	Agent agent.Hook
	Kind  agent.Kind
}

// TargetOf reads a hook's arguments: an agent's flag, which an [agent.Kind.Option] may precede.
func TargetOf(args []string) (Target, error) {
	var target Target
	if len(args) == 2 {
		if kind, ok := agent.ReportOf(args[0]); ok {
			target.Kind, args = kind, args[1:]
		}
	}
	var flags []string
	for _, candidate := range all.Agents() {
		info := candidate.Info()
		if len(args) == 1 && slices.Contains(info.Flags, args[0]) {
			target.Agent = candidate
			return target, nil
		}
		flags = append(flags, info.Flags[0])
	}
	return target, fmt.Errorf("hook requires exactly one integration flag: %s", strings.Join(flags, ", "))
}

// SessionStart says what to tell the user and the model when a session starts.
// Only the full program sets it.
var SessionStart func(h *host.Host, agentID, dir string) (forUser, forModel string)

// Hook answers the event on standard input, and returns the exit status.
func Hook(target Target) int {
	// Agents run the call if the hook dies, as it would of writing to a closed pipe.
	signal.Ignore(syscall.SIGPIPE)
	checkpoint.ProgramFinishes = true
	if target.Kind.IsReport() {
		dieBySignal()
	}
	postponeCollection()
	h := host.Current()
	// Only shells keep PWD true, and Codex says where its session is in no other way.
	if dir, err := syscall.Getwd(); err == nil {
		h.Env = append(h.Env, "PWD="+dir)
	}
	return hook.Run(target.Agent, hook.Process{
		Host: h, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Registered: target.Kind,
		Watch:  func(giveUp func() int) { background.After(hook.Deadline, func() { os.Exit(giveUp()) }) },
		Agents: all.Agents(), Guests: all.Guests(), SessionStart: SessionStart,
	})
}

// IsFinishing reports whether a hook has started this process to finish a scan.
func IsFinishing(args []string) bool { return len(args) == 2 && args[0] == checkpoint.FinishFlag }

// Main is safety-net-hook.
func Main(args []string) int {
	if IsFinishing(args) {
		if err := checkpoint.Finish(host.Current(), args[1]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		return 0
	}
	if len(args) == 1 && (args[0] == "--version" || args[0] == "-V") {
		fmt.Println(version.Number)
		return 0
	}
	target, err := TargetOf(args)
	if len(args) == 0 && piped(os.Stdin) {
		target.Agent, err = all.Default(), nil
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return Hook(target)
}

func piped(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}
