// Package safetynet is the guard as a library. It gives the verdict that the hook
// would give, under the same configuration and environment.
//
//	result, err := safetynet.CheckCommand("sudo git reset --hard", "/home/me/app")
//	if err == nil && result.Verdict != safetynet.Allow {
//		fmt.Println(result.RuleID, result.Reason)
//	}
//
// The command is never run, and nothing is logged or checkpointed. The functions
// are safe for concurrent use. They are the stable API; the packages below this one
// may change.
//
// # How a verdict comes about
//
// A command is not matched against patterns. It is traced: followed as the shell
// would follow it, through variables, branches, wrappers, scripts and other
// languages, without running anything. What comes out is a list of effects. An
// effect is either something that happens to a file, such as "delete this folder",
// or an operation with a target, such as "wipe the table users on the host db1". So
// `rm -rf "$D"` and Python's shutil.rmtree are the same thing from here on.
//
// Each effect is then judged by what it would lose. A delete inside the project is
// allowed, because the hook saves a checkpoint first. The same delete elsewhere is
// denied, because nothing could bring it back. An act that is often right but cannot
// be undone, such as destroying infrastructure, is a question for a person. The
// strictest answer among the effects is the verdict.
//
// Before a stop stands, the judge looks for proof that nothing is at stake: that the
// file which git would put back is unchanged, say, or that the database is a local
// one for tests. For that it may read files and run read-only git commands. A command
// that breaks no rule needs no such facts, and costs little more than parsing it.
//
// # Where the settings come from
//
// The folder that a function is given decides the project: the top of the git work
// tree around it, or else the folder itself. The policy is an administrator's, the
// user's in ~/.cc-safety-net and the project's, read afresh for each call. A project
// can tighten the rules at once, but loosens them only after the user's consent.
//
// The file docs/architecture.md follows one command through every package.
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
	script := call.Script{Dialect: call.PowerShell, Text: command}
	return check(call.Call{Tool: "PowerShell", Dir: dir, Scripts: []call.Script{script}})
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
