// Package safetynet is the guard as a library: it gives the verdict that the
// hook would give, under the same configuration and environment.
//
// Nothing is run, logged or checkpointed. The functions are safe for concurrent
// use. They are the stable API; the packages below this one may change.
package safetynet

import (
	"errors"
	"path/filepath"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/rule"
)

// Verdict is the answer to a call. It prints as "allow", "ask" or "deny".
type Verdict = rule.Verdict

// The verdicts. Where nobody can be asked, treat Ask as Deny.
const (
	Allow = rule.Allow
	Ask   = rule.Ask
	Deny  = rule.Deny
)

// Result is a verdict and its grounds, which are empty for [Allow]. A call that
// cannot be analysed is never allowed.
type Result struct {
	Verdict Verdict
	RuleID  string
	// Reason says what is at stake and what to do instead.
	Reason string
}

// CheckCommand judges a shell command that would run in the absolute folder dir.
func CheckCommand(command, dir string) (Result, error) { return check(guard.Command(command, dir)) }

// CheckPowerShell is like [CheckCommand], for PowerShell.
func CheckPowerShell(command, dir string) (Result, error) {
	return check(call.Call{Tool: "PowerShell", Dir: dir, Scripts: []call.Script{{Dialect: call.PowerShell, Text: command}}})
}

// CheckRead judges showing a file's contents. A relative path starts at dir.
func CheckRead(path, dir string) (Result, error) {
	return check(call.Call{Tool: "Read", Dir: dir, Files: []call.File{{Action: call.Read, Path: path}}})
}

// CheckWrite judges creating or replacing a file. A relative path starts at dir.
func CheckWrite(path, dir string) (Result, error) {
	return check(call.Call{Tool: "Write", Dir: dir, Files: []call.File{{Action: call.Write, Path: path}}})
}

func check(c call.Call) (Result, error) {
	switch {
	case strings.TrimSpace(c.Summary()) == "":
		return Result{Verdict: Deny}, errors.New("the command or path is blank")
	case !filepath.IsAbs(c.Dir):
		return Result{Verdict: Deny}, errors.New("the working folder must be an absolute path")
	}
	d := guard.Check(host.Current(), c)
	if d.Finding == nil {
		return Result{}, nil
	}
	return Result{d.Verdict, d.Finding.Rule.ID, d.Reason()}, nil
}
