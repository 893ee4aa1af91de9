package hook_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/hook"
	"safety-net/core/host"
)

// plainAgent sends {"command", "cwd"} and is answered with a line of text.
type plainAgent struct{}

func (plainAgent) Info() agent.Info { return agent.Info{ID: "plain"} }

func (plainAgent) Kind(payload gjson.Result) agent.Kind {
	kind, _ := agent.ReportOf("--event=" + payload.Get("event").Str)
	return kind
}

func (plainAgent) Decode(h *host.Host, payload gjson.Result) (agent.Event, error) {
	if payload.Get("panic").Bool() {
		panic("a fault in the decoder")
	}
	c := call.Call{Agent: "plain", Session: "s", Dir: payload.Get("cwd").Str, Unattended: h.Getenv("UNATTENDED") != ""}
	c.Scripts = []call.Script{{Text: payload.Get("command").Str}}
	return agent.Event{Call: c}, nil
}

func (plainAgent) Encode(reply agent.Reply) agent.Output {
	return agent.Output{Stdout: []byte(reply.Verdict.String() + ": " + reply.Message + reply.Notice)}
}

func scratch(t *testing.T, env ...string) (h *host.Host, project string) {
	h = host.Current()
	h.Env, h.Home = env, h.Path(t.TempDir())
	project = h.Home + "/app"
	if err := os.Mkdir(project, 0o700); err != nil {
		t.Fatal(err)
	}
	return h, project
}

func payload(project, command string) io.Reader {
	return strings.NewReader(`{"cwd":"` + project + `","command":"` + command + `"}`)
}

func run(h *host.Host, stdin io.Reader) string {
	var stdout bytes.Buffer
	hook.Run(plainAgent{}, hook.Process{Host: h, Stdin: stdin, Stdout: &stdout, Stderr: io.Discard})
	return stdout.String()
}

func TestARefusalSaysWhatWhyAndWhatInstead(t *testing.T) {
	h, project := scratch(t)
	reply := run(h, payload(project, "npm test && API_TOKEN=hunter2hunter2 git reset --hard"))
	for _, want := range []string{"deny: ", "Rule: git.reset-hard", "Segment: API_TOKEN=<redacted> git reset --hard", "uncommitted changes", "git status", "another way"} {
		if !strings.Contains(reply, want) {
			t.Errorf("no %q in:\n%s", want, reply)
		}
	}
	logs, _ := filepath.Glob(h.Home + "/.cc-safety-net/logs/*/*/*.jsonl")
	if len(logs) != 1 {
		t.Fatalf("logs: %v", logs)
	}
	record, _ := os.ReadFile(logs[0])
	if gjson.GetBytes(record, "ruleId").Str != "git.reset-hard" || bytes.Contains(record, []byte("hunter2")) {
		t.Errorf("logged %s", record)
	}
}

func TestALargePayloadIsReadWholeAndOnce(t *testing.T) {
	h, project := scratch(t)
	for _, size := range []int{1<<20 - 200, 1 << 20, 60 << 20} {
		stdin := io.MultiReader(strings.NewReader(strings.Repeat(" ", size)), payload(project, "git reset --hard"))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		reply := run(h, stdin)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !strings.Contains(reply, "git.reset-hard") || used > 80<<20 {
			t.Errorf("after %d bytes, with %d allocated: %s", size, used, reply)
		}
	}
}

func TestBadInputGetsTheFailureVerdict(t *testing.T) {
	for input, cause := range map[string]string{
		"":                             "is empty",
		`{"command":"git reset --ha`:   "not a complete JSON object",
		"git status":                   "not a complete JSON object",
		`["ls"]`:                       "not a complete JSON object",
		strings.Repeat("[", 5_000_000): "nests more than",
		strings.Repeat(" ", 65<<20):    "larger than 64 MiB",
		`{"command":"ls"}`:             "not an absolute path",
		`{"panic":true}`:               "a fault in the decoder",
	} {
		for setting, want := range map[string]string{"A=1": "ask: ", "UNATTENDED=1": "deny: ", "CC_SAFETY_NET_LEVEL=strict": "deny: "} {
			h, _ := scratch(t, setting)
			if reply := run(h, strings.NewReader(input)); !strings.HasPrefix(reply, want) || !strings.Contains(reply, cause) {
				t.Errorf("%.30q with %s: %s", input, setting, reply)
			}
		}
	}
}

// deadDisk blocks whoever looks at it, once it has said so.
type deadDisk struct {
	host.OS
	reached chan bool
}

func (d deadDisk) Lstat(string) (fs.FileInfo, error) {
	d.reached <- true
	select {}
}

func TestAHookThatIsStuckStillAnswers(t *testing.T) {
	h, project := scratch(t)
	disk, watched := deadDisk{reached: make(chan bool)}, make(chan func() int, 1)
	h.FS = disk
	var stdout bytes.Buffer
	go hook.Run(plainAgent{}, hook.Process{Host: h, Stdin: payload(project, "ls"), Stdout: &stdout, Watch: func(giveUp func() int) { watched <- giveUp }})
	<-disk.reached
	(<-watched)()
	if reply := stdout.String(); !strings.HasPrefix(reply, "ask: ") || !strings.Contains(reply, "took too long") {
		t.Error(reply)
	}
}

// dyingDisk is dead once the call is logged, which leaves only the checkpoint.
type dyingDisk struct {
	deadDisk
	logs string
}

func (d dyingDisk) ReadFile(p string, limit int64) ([]byte, error) {
	if _, err := os.Stat(d.logs); err == nil {
		_, _ = d.deadDisk.Lstat(p)
	}
	return d.OS.ReadFile(p, limit)
}

func (d dyingDisk) Lstat(p string) (fs.FileInfo, error) { return d.OS.Lstat(p) }

func TestACheckpointThatIsStuckKeepsTheVerdictAndIsReported(t *testing.T) {
	h, project := scratch(t)
	disk, watched := deadDisk{reached: make(chan bool)}, make(chan func() int, 1)
	h.FS = dyingDisk{disk, h.Home + "/.cc-safety-net/logs"}
	var stdout bytes.Buffer
	go func() {
		hook.Run(plainAgent{}, hook.Process{Host: h, Stdin: payload(project, "make"), Stdout: &stdout, Watch: func(giveUp func() int) { watched <- giveUp }})
		close(disk.reached)
	}()
	<-disk.reached
	(<-watched)()
	if reply := stdout.String(); !strings.HasPrefix(reply, "allow: ") || !strings.Contains(reply, "no log record or checkpoint: it took too long") {
		t.Error(reply)
	}
}

type closedOutput struct{}

func (closedOutput) Write([]byte) (int, error) { return 0, errors.New("closed") }

func TestARefusalThatCannotBeWrittenIsAnExitStatus(t *testing.T) {
	h, project := scratch(t)
	var stderr bytes.Buffer
	status := hook.Run(plainAgent{}, hook.Process{Host: h, Stdin: payload(project, "git reset --hard"), Stdout: closedOutput{}, Stderr: &stderr})
	if status != 2 || !strings.Contains(stderr.String(), "git.reset-hard") {
		t.Errorf("status %d, stderr %q", status, &stderr)
	}
}

func TestTheVerdictHoldsOnABrokenMachine(t *testing.T) {
	for name, damage := range map[string]func(h *host.Host, project string) error{
		"no home": func(h *host.Host, _ string) error { h.Home = ""; return nil },
		"nowhere to write": func(h *host.Host, _ string) error {
			return os.WriteFile(h.Home+"/.cc-safety-net", nil, 0o600)
		},
		"deleted working folder": func(_ *host.Host, project string) error { return os.Remove(project) },
	} {
		h, project := scratch(t)
		if err := damage(h, project); err != nil {
			t.Fatal(err)
		}
		for command, want := range map[string]string{"git reset --hard": "deny: ", "rm -rf ~": "deny: ", "make": "allow: "} {
			if reply := run(h, payload(project, command)); !strings.HasPrefix(reply, want) {
				t.Errorf("%s: %s gives %s", name, command, reply)
			}
		}
	}
}
