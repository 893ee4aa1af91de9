package conformance_test

import (
	"bufio"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/conformance/internal/scratch"
)

// member is somebody's home, with the built programs at hand and none installed.
type member struct{ *scratch.Home }

func newMember(t *testing.T) member {
	if runtime.GOOS == "windows" {
		t.Skip("the entries are run by a POSIX shell")
	}
	t.Parallel()
	m := member{scratch.NewHome(t, "Ann O'Neil")}
	m.Must(build())
	m.Env = append(m.Env, "PATH=/usr/bin:/bin", "CC_SAFETY_NET_NO_UPDATE_CHECK=1")
	m.Run("git", "init", "-q")
	m.Write("app/work.txt", "work\n")
	return m
}

func (m member) guard(args ...string) string {
	m.T.Helper()
	return m.Run(builtFolder+"/safety-net", args...)
}

// refused runs a command of ours that must fail, and returns what it printed.
func (m member) refused(args ...string) string {
	m.T.Helper()
	output, err := m.Command(builtFolder+"/safety-net", args...).CombinedOutput()
	if err == nil {
		m.T.Errorf("%v did not fail: %s", args, output)
	}
	return string(output)
}

// deliver hands an agent's shell call to a hook's command line, and returns all that it printed.
func (m member) deliver(line, agentID, command string) string {
	cmd := m.Command("/bin/sh", "-c", line)
	cmd.Stdin = strings.NewReader(agentNamed(agentID).Payload(m.Project, command).String())
	output, err := cmd.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		m.T.Fatal(err)
	}
	return string(output)
}

func (m member) call(command string) string {
	return m.deliver(builtFolder+"/safety-net-hook --claude-code", "claude-code", command)
}

func (m member) expect(text string, wanted ...string) {
	m.T.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			m.T.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestATeamGoesFromTrialToEnforcement(t *testing.T) {
	m := newMember(t)
	m.WithPrivateEtc()
	m.guard("install", "--managed")
	m.Write("etc/safety-net/policy.json", `{"version": 1, "mode": "observe"}`)
	if reply := m.call("git reset --hard"); reply != "" {
		t.Errorf("the trial answered %s", reply)
	}
	m.expect(m.call("rm -rf ~"), `"deny"`)
	m.expect(m.guard("logs"), "would-deny", "git.reset-hard")
	m.expect(m.guard("logs", "--observed", "--json"), `"wouldBe": "deny"`, `"decision": "allow"`, `"user": "root"`)
	m.expect(m.guard("list", "--all"), "git reset --hard")
	m.expect(m.guard("status"), "OBSERVE", `/etc/safety-net/policy.json loosens the guard with "mode": "observe"`)
	m.expect(m.guard("statusline", "--claude-code"), "🧪🏢")
	m.expect(m.guard("doctor", "--json"), "posture.observing")

	// A permit that was given before the floor was set stops working.
	m.Write("etc/safety-net/policy.json", `{"version": 1}`)
	m.call("git clean -fd")
	earlier := gjson.Get(m.guard("logs", "--json"), "0.id").Str
	m.Must(m.OnTerminal(m.Command(builtFolder+"/safety-net", "allow", earlier, "--for", "1h")).Run())
	if reply := m.call("git clean -fd"); strings.Contains(reply, "deny") {
		t.Errorf("the permit does not work: %s", reply)
	}
	m.Write("etc/safety-net/policy.json", `{"version": 1, "mode": "enforce", "safety": {"level": "standard"}}`)
	m.Write(".cc-safety-net/policy.json", `{"version": 1, "mode": "observe"}`)
	m.Write(".claude/guardrails.json", `{"allow_commands": ["*"]}`)
	m.Env = append(m.Env, "CC_SAFETY_NET_AUDIT_HOME=off", "CC_SAFETY_NET_AUDIT_SCOPE=blocked")
	m.expect(m.call("git clean -fd"), `"deny"`, "managed policy in /etc/safety-net/policy.json")
	m.call("git stash clear")
	stop := gjson.Get(m.guard("logs", "--json"), "0")
	m.expect(stop.Raw, "git stash clear", `"managedBy": "/etc/safety-net/policy.json"`)
	m.expect(m.refused("allow", stop.Get("id").Str), "no permit lifts it")
	m.call("echo logged")
	m.expect(m.guard("logs", "--all"), "echo logged")
	m.expect(m.guard("status"), "destructive ok", "Locked       mode = enforce", "mode = observe is ignored",
		"allow_commands = * does not lift")

	m.Must(os.Chmod(m.Path("etc/safety-net/policy.json"), 0o666))
	m.Write("etc/safety-net/policy.json", `{"version": 1, "mode": `)
	m.expect(m.call("git clean -fd"), `"deny"`, "Config warning: /etc/safety-net/policy.json")
	m.expect(m.refused("doctor", "--json"), "config.managed-invalid", "posture.managed-directory-unsafe")
}

func TestManagedHooksLeaveAnAdministratorsSettingsAsTheyWere(t *testing.T) {
	m := newMember(t)
	m.WithPrivateEtc()
	theirs := map[string]string{
		"etc/claude-code/managed-settings.json": "{\n  \"model\": \"opus\"\n}\n",
		"etc/codex/requirements.toml":           "# Ours.\n[features]\nundo = true\n[[hooks.Stop]]\nmatcher = \"x\"\n",
	}
	for name, text := range theirs {
		m.Write(name, text)
	}
	m.expect(m.Run("/bin/sh", "-c", "umask 077; "+builtFolder+"/safety-net install --managed"), "Set hooks = true")
	for name, mode := range map[string]os.FileMode{
		"safety-net": 0o755, "safety-net/bin": 0o755, "safety-net/bin/safety-net-hook": 0o755,
		"github-copilot": 0o755, "github-copilot/policy.d/safety-net.json": 0o644, "cursor/hooks.json": 0o644,
	} {
		if info, err := os.Stat(m.Path("etc/" + name)); err != nil || info.Mode().Perm() != mode {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	if printed := m.guard("update", "--managed"); strings.Count(printed, "up to date") != 5 {
		t.Errorf("update printed:\n%s", printed)
	}
	m.Must(os.Remove(m.Path("etc/safety-net/bin/safety-net-hook")))
	m.expect(m.guard("status"), "update --managed")
	m.guard("update", "--managed")
	m.expect(m.guard("status"), "Everything configured is active.")
	m.guard("uninstall", "--managed")
	theirs["etc/cursor/hooks.json"], theirs["etc/gemini-cli/settings.json"] = "", ""
	for name, text := range theirs {
		if got := m.Read(name); got != text {
			t.Errorf("%s is left as %q", name, got)
		}
	}
}

// checkedIn locates each agent's entry for calls: its file, and the command line in that.
var checkedIn = map[string][2]string{
	"claude-code": {".claude/settings.json", "hooks.PreToolUse.0.hooks.0.command"},
	"codex":       {".codex/hooks.json", "hooks.PreToolUse.0.hooks.0.command"},
	"gemini-cli":  {".gemini/settings.json", "hooks.BeforeTool.0.hooks.0.command"},
	"copilot-cli": {".github/hooks/safety-net.json", "hooks.preToolUse.0.bash"},
	"cursor":      {".cursor/hooks.json", "hooks.preToolUse.0.command"},
	"droid":       {".factory/settings.json", "hooks.PreToolUse.0.hooks.0.command"},
}

func (m member) checkedInLine(agentID string) string {
	return gjson.Get(m.Read("app/"+checkedIn[agentID][0]), checkedIn[agentID][1]).Str
}

func TestCheckedInHooks(t *testing.T) {
	m := newMember(t)
	const theirs = "{\n  \"model\": \"opus\"\n}\n"
	m.Write("app/.claude/settings.json", theirs)
	m.guard("install", "--project")
	for id, where := range checkedIn {
		text := m.Read("app/" + where[0])
		if strings.Contains(text, "Neil") || strings.Contains(text, builtFolder) {
			t.Errorf("%s holds a path of this machine", where[0])
		}
		own := agentNamed(id).Setup(newMachine(t, agentNamed(id)).Site).Settings.Entries
		if events := gjson.Get(text, "hooks").Map(); len(events) != len(own) {
			t.Errorf("%s has %d events, and the user's own file %d", where[0], len(events), len(own))
		}
		if reply := m.deliver(m.checkedInLine(id), id, "ls"); strings.Contains(reply, "safety-net") {
			t.Errorf("without the program, %s answers a call with %s", id, reply)
		}
	}
	m.expect(m.guard("status"), "the program safety-net-hook is missing")

	m.guard("install", "--project", "--require")
	m.guard("update", "--project")
	for id := range checkedIn {
		m.expect(m.deliver(m.checkedInLine(id), id, "ls"), "this project requires safety-net")
	}
	m.guard("install", "--pi") // This puts the programs in the home folder.
	for id := range checkedIn {
		m.expect(m.deliver(m.checkedInLine(id), id, "git reset --hard"), "git.reset-hard")
	}
	m.expect(m.call("rm .github/hooks/safety-net.json"), "guard.")

	m.guard("uninstall", "--project")
	left := m.Run("git", "status", "--short", "--untracked-files=all")
	if left != "?? .claude/settings.json\n?? work.txt\n" || m.Read("app/.claude/settings.json") != theirs {
		t.Errorf("uninstalling left:\n%s%s", left, m.Read("app/.claude/settings.json"))
	}

	m.expect(m.refused("install", "--project", "--pi"), "reads no hooks from a project's files")
	m.expect(m.refused("install", "--require"), "--require needs --project")
	m.Must(os.MkdirAll(m.Path("elsewhere"), 0o700))
	m.Must(os.Symlink(m.Path("elsewhere"), m.Path("app/.codex")))
	m.expect(m.refused("install", "--project", "--codex"), "a symbolic link leads to it")
}

func TestFollowingTheLog(t *testing.T) {
	m := newMember(t)
	m.call("git reset --hard")
	follow := m.Command(builtFolder+"/safety-net", "logs", "--follow", "--json", "--since", "1")
	output, err := follow.StdoutPipe()
	m.Must(errors.Join(err, follow.Start()))
	lines := bufio.NewScanner(output)
	for _, next := range [][2]string{
		{"git reset --hard", "git clean -fd"}, {"git clean -fd", "cat .env"}, {"cat .env", "ls"},
	} {
		if !lines.Scan() || gjson.Get(lines.Text(), "command").Str != next[0] {
			t.Fatalf("expected a record of %s, and got %q", next[0], lines.Text())
		}
		m.call("echo allowed")
		m.deliver(builtFolder+"/safety-net-hook --codex", "codex", next[1])
	}
	m.Must(errors.Join(follow.Process.Signal(os.Interrupt), follow.Wait()))
}

// recipe is the shell code below a heading of the manual's page for teams.
func (m member) recipe(heading string) string {
	page, err := os.ReadFile("../docs/teams.md")
	m.Must(err)
	_, section, _ := strings.Cut(string(page), "# "+heading+"\n")
	_, code, _ := strings.Cut(section, "```sh\n")
	code, _, found := strings.Cut(code, "```")
	if !found {
		m.T.Fatalf("there is no recipe below %q", heading)
	}
	return code
}

// offerArchive serves the programs as a release's archive holds them, inside one folder.
func (m member) offerArchive() {
	if _, err := exec.LookPath("curl"); err != nil {
		m.T.Skip("the recipes need curl")
	}
	const pack = `tar -c -C "${1%/*}" "${1##*/}" | gzip -1 > ~/release.tar.gz`
	m.Run("/bin/sh", "-c", pack, "sh", builtFolder)
	server := httptest.NewServer(http.FileServer(http.Dir(m.Dir)))
	m.T.Cleanup(server.Close)
	m.Env = append(m.Env, "SAFETY_NET_ARCHIVE="+server.URL+"/release.tar.gz")
}

func TestTheRecipeForADevContainer(t *testing.T) {
	m := newMember(t)
	m.offerArchive()
	m.WithPrivateEtc()
	m.Write("app/policy.json", `{"version": 1, "safety": {"level": "standard"}}`)
	m.Run("/bin/sh", "-c", m.recipe("A dev container"))
	reply := m.deliver("/etc/safety-net/bin/safety-net-hook --claude-code", "claude-code", "git reset --hard")
	m.expect(reply, "/etc/safety-net/policy.json")
	m.expect(m.Read("etc/claude-code/managed-settings.json"), "/etc/safety-net/bin/safety-net-hook")
}

func TestTheRecipesForACloudAgentAndForCI(t *testing.T) {
	m := newMember(t)
	m.offerArchive()
	const loosening = `{"version": 1, "destructive_command_protection": {"overrides": {"git.RULE": "off"}}}`
	m.Write("app/.cc-safety-net/policy.json", strings.Replace(loosening, "RULE", "stash-clear", 1))
	m.guard("install", "--project", "--require")
	m.Run("git", "add", ".")

	m.Run("/bin/sh", "-c", m.recipe("A cloud agent's set-up script"))
	m.expect(m.deliver(m.checkedInLine("claude-code"), "claude-code", "git reset --hard"), "git.reset-hard")
	if reply := m.deliver(m.checkedInLine("claude-code"), "claude-code", "git stash clear"); reply != "" {
		t.Errorf("the project's policy is not trusted: %s", reply)
	}

	m.Run("/bin/sh", "-c", m.recipe("A CI job"))
	for name, text := range map[string]string{
		"app/.cc-safety-net/policy.json": strings.Replace(loosening, "RULE", "reset-hard", 1),
		"app/.codex/hooks.json":          strings.ReplaceAll(m.Read("app/.codex/hooks.json"), ": 30", ": 1"),
	} {
		before := m.Read(name)
		m.Write(name, text)
		m.Run("git", "add", ".")
		if m.Command("/bin/sh", "-c", m.recipe("A CI job")).Run() == nil {
			t.Errorf("the job passes with a faulty %s", name)
		}
		m.Write(name, before)
	}
}
