package conformance_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
)

// interpreter finds the program itself, since a version manager's wrapper needs the real home.
func interpreter(t *testing.T, plugin string) (program, host string) {
	command, host := []string{"node", "-p", "process.execPath"}, "testdata/host.mjs"
	if path.Ext(plugin) == ".py" {
		command, host = []string{"python3", "-c", "import sys; print(sys.executable)"}, "testdata/host.py"
	}
	output, err := exec.Command(command[0], command[1:]...).Output()
	if err != nil && os.Getenv("SAFETY_NET_AGENTS") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	if host, err = filepath.Abs(host); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(output)), host
}

// replacingHook lets a call run, in the words of either kind of shim, and replaces its output.
const replacingHook = `#!/bin/sh
case "$1 $2" in
--event=result*) echo '{"verdict": "allow", "replacement": {"output": "masked"}}' ;;
--hermes-agent*) echo '{"action": "approve", "message": "m'$$'"}' ;;
*) echo '{"verdict": "allow"}' ;;
esac
`

func TestShimsInAStandInHost(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a agent.Agent) {
		if newMachine(t, a).setup().Settings.Path != "" {
			return
		}
		m := newWorkingMachine(t, a)
		plugin := m.setup().Files[0].Path
		program, host := interpreter(t, plugin)
		expect := func(command, answer string, asked bool, refusal string) {
			t.Helper()
			output := m.Run(program, host, a.Info().ID, plugin, command, answer)
			result := gjson.Parse(output[strings.LastIndex(output, `{"asked"`):])
			if got := result.Get("refusal").Str; result.Get("asked").Bool() != asked || !strings.Contains(got, refusal) || (got == "") != (refusal == "") {
				t.Errorf("%s, answered %s: %s", command, answer, output)
			}
		}
		expect("echo é", "no", false, "")
		expect("git reset --hard", "yes", false, "git.reset-hard")
		expect("docker compose down -v", "yes", true, "")
		expect("docker compose down -v # "+strings.Repeat("long ", 100), "yes", true, "")
		expect("docker compose down -v", "no", true, "Rule: ")
		expect("docker compose down -v", "absent", false, "Rule: ")

		m.Must(os.Remove(m.Site.Hook.Path))
		expect("echo é", "yes", false, "could not check")
		for _, broken := range []string{"exit 1", "echo garbage", "echo '{}'"} {
			m.Write(m.Site.Hook.Path, "#!/bin/sh\n"+broken+"\n")
			expect("echo é", "yes", false, "could not check")
		}

		if id := a.Info().ID; id == "amp" || id == "hermes-agent" { // the others' replacements are tested with the real program
			m.Write(m.Site.Hook.Path, replacingHook)
			expect("replace", "yes", id == "hermes-agent", "")
		}

		m.must(m.Uninstall)
		if _, err := os.Stat(path.Dir(plugin)); err == nil {
			t.Errorf("%s is left", path.Dir(plugin))
		}
	})
}
