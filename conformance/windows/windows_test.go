//go:build windows

package windows_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/conformance/internal/scratch"
	"safety-net/core/agent"
)

// built holds the programs. Under Wine there is no Go to build them with.
var built = os.Getenv("SAFETY_NET_BUILT")

func TestMain(m *testing.M) {
	if built == "" {
		var err error
		if built, err = scratch.Build(); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		defer func() { _ = os.RemoveAll(built) }() // It lies in the temporary folder.
	}
	m.Run()
}

// machine is a home with the guard installed for Claude Code.
type machine struct{ *scratch.Home }

func newMachine(t *testing.T) machine {
	m := machine{scratch.NewHome(t, "Zoë O'Neil")}
	t.Cleanup(func() { m.Must(removeTree(filepath.Dir(m.Dir))) })
	m.Env = append(m.Env, "SystemRoot="+os.Getenv("SystemRoot"))
	m.Write("app/.git/HEAD", "ref: refs/heads/main\n")
	m.Write("app/.env", "TOKEN=made-up-value-4417\n")
	m.Write("app/my notes/Plan.txt", "first\n")
	m.Write("app/kept.txt", "kept\n")
	m.guard("install", "--claude-code")
	return m
}

// removeTree stands in for os.RemoveAll, which needs a call that Wine 8 lacks.
func removeTree(name string) error {
	entries, _ := os.ReadDir(name) // A file has none.
	for _, entry := range entries {
		if err := removeTree(name + "/" + entry.Name()); err != nil {
			return err
		}
	}
	return os.Remove(name)
}

func (m machine) guard(args ...string) string {
	m.T.Helper()
	return m.Run(filepath.Join(built, "safety-net.exe"), args...)
}

// call starts the installed entry as Claude Code does, and returns the reply.
func (m machine) call(tool string, input ...any) gjson.Result {
	m.T.Helper()
	entry := gjson.Get(m.Read(".claude/settings.json"), "hooks.PreToolUse.0.hooks.0")
	cmd := m.Command(entry.Get("command").Str, entry.Get("args.0").Str)
	cmd.Stdin = strings.NewReader(agent.Object{
		"hook_event_name", "PreToolUse", "session_id", "s", "cwd", filepath.FromSlash(m.Project),
		"tool_name", tool, "tool_input", agent.Object(input),
	}.String())
	output, err := cmd.Output()
	m.Must(err)
	return gjson.ParseBytes(output)
}

func (m machine) expect(command, verdict string) {
	m.T.Helper()
	reply := m.call("PowerShell", "command", command)
	if reply.Get("hookSpecificOutput.permissionDecision").Str != verdict || reply.Get("systemMessage").Exists() {
		m.T.Errorf("%s: want %q, got %s", command, verdict, reply)
	}
}

func TestFromInstallingToUninstalling(t *testing.T) {
	m := newMachine(t)
	if report := m.guard("doctor", "--json"); gjson.Get(report, "hooks.#(configured==true).probe").Str != "passed" {
		t.Errorf("doctor says %s", report)
	}
	m.expect("git reset --hard", "deny")
	m.expect("Remove-Item -Recurse 'my notes'", "")
	m.Must(removeTree(m.Path("app/my notes")))
	if list, diff := m.guard("list"), m.guard("diff"); !strings.Contains(list, "Remove-Item") ||
		!strings.Contains(diff, "first") {
		t.Errorf("list says %s\nand diff says %s", list, diff)
	}
	m.guard("undo")
	if m.Read("app/my notes/Plan.txt") != "first\n" {
		t.Error("undo did not bring the file back")
	}
	m.guard("uninstall", "--claude-code")
	if settings := m.Read(".claude/settings.json"); settings != "" {
		t.Errorf("uninstalling left %s", settings)
	}
}

func TestOtherNamesForAFile(t *testing.T) {
	m := newMachine(t)
	quoted := func(name string) string { return `"` + filepath.FromSlash(name) + `"` }
	m.expect("Remove-Item -Recurse "+quoted(m.Project[len("C:"):]+"/my notes"), "")
	m.expect("Remove-Item -Recurse .git.", "deny")
	m.expect("Get-Content '.env::$DATA'", "deny")
	m.expect(`Remove-Item -Recurse C:\Windows\Temp\trial`, "")
	if m.shortPath(".env") == m.Project+"/.env" {
		t.Skip("this disk has no short names")
	}
	m.expect("Remove-Item -Recurse "+quoted(m.shortPath("my notes")), "")
	m.expect("Remove-Item -Recurse "+filepath.Base(m.shortPath(".git")), "deny")
	m.expect("Get-Content "+filepath.Base(m.shortPath(".env")), "deny")
}

func (m machine) shortPath(name string) string {
	long, err := syscall.UTF16PtrFromString(filepath.FromSlash(m.Project + "/" + name))
	m.Must(err)
	short := make([]uint16, 1024)
	_, err = syscall.GetShortPathName(long, &short[0], uint32(len(short)))
	m.Must(err)
	return filepath.ToSlash(syscall.UTF16ToString(short))
}

func TestAPrintedCommandCanBePasted(t *testing.T) {
	shells := map[string]string{"cmd": `cmd.exe /d /s /c "%s"`}
	if os.Getenv("WINEPREFIX") == "" { // Wine's PowerShell is a stub
		shells["WindowsPowerShell/v1.0/powershell"] = "powershell.exe -NoProfile -ExecutionPolicy Bypass -File pasted.ps1"
	}
	for shell, line := range shells {
		m := newMachine(t)
		m.expect("Set-Content kept.txt changed", "")
		m.Write("app/kept.txt", "changed\n")
		printed := regexp.MustCompile(`To take this back: (.*)`).FindStringSubmatch(m.guard("undo"))
		if printed == nil {
			t.Fatal("undo names no way back")
		}
		m.Write("app/pasted.ps1", "\uFEFF"+printed[1])
		cmd := m.Command(os.Getenv("SystemRoot") + "/System32/" + shell + ".exe")
		cmd.Env = append(cmd.Env, "PATHEXT=.EXE")
		cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: strings.Replace(line, "%s", printed[1], 1)}
		if output, err := cmd.CombinedOutput(); err != nil || m.Read("app/kept.txt") != "changed\n" {
			t.Errorf("in %s, %s gave %v: %s", shell, printed[1], err, output)
		}
	}
}

func TestUndoAfterARenameThatChangesOnlyCase(t *testing.T) {
	for _, rename := range [][2]string{{"my notes/Plan.txt", "my notes/PLAN.txt"}, {"my notes", "My Notes"}} {
		m := newMachine(t)
		spelling := func() string {
			found, err := filepath.Glob(m.Project + "/?? ?otes/*")
			m.Must(err)
			return filepath.ToSlash(strings.Join(found, " "))[len(m.Project)+1:]
		}
		m.expect(fmt.Sprintf("Move-Item '%s' '%s'", rename[0], rename[1]), "")
		m.Must(os.Rename(m.Path("app/"+rename[0]), m.Path("app/between")))
		m.Must(os.Rename(m.Path("app/between"), m.Path("app/"+rename[1])))
		m.Write("app/my notes/Plan.txt", "second\n")
		renamed, undone := spelling(), gjson.Parse(m.guard("undo", "--json"))
		if spelling() != "my notes/Plan.txt" || m.Read("app/my notes/Plan.txt") != "first\n" ||
			undone.Get("new.#").Int() > 0 {
			t.Errorf("undo left %s, and said %s", spelling(), undone)
		}
		m.guard("undo", undone.Get("before.number").String())
		if spelling() != renamed || m.Read("app/my notes/Plan.txt") != "second\n" {
			t.Errorf("going back left %s", spelling())
		}
	}
}
