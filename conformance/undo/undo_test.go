//go:build trial && unix

package undo

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	//go:embed testdata/scenarios.jsonl
	scenarios []byte
	//go:embed testdata/pieces.sh
	pieces string
)

type scenario struct {
	Name  string
	Setup []struct {
		Run  string // a command, which may use the pieces
		Hook string // an earlier call, of which only the checkpoint is wanted
		Dir  string // where the session starts
		Also string // a command whose output must survive too
	}
	Calls   []call
	MayStop bool // what it changes cannot be saved, or a rule forbids it anyway
}

type call struct{ Tool, Command, Path string }

type world struct {
	*testing.T
	programs, top, app, dir, also string
}

func TestWhateverIsAllowedCanBeUndone(t *testing.T) {
	programs := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", programs, "safety-net/cli/cmd/...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for line := range bytes.Lines(scenarios) {
		var s scenario
		if err := json.Unmarshal(line, &s); err != nil {
			t.Fatal(err)
		}
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			newWorld(t, programs).try(s)
		})
	}
}

// newWorld keeps out of the temporary folder, where the guard takes all for disposable.
func newWorld(t *testing.T, programs string) *world {
	w := &world{T: t, programs: programs}
	cache, err := os.UserCacheDir()
	w.must(err)
	w.must(os.MkdirAll(cache, 0o700))
	w.top, err = os.MkdirTemp(cache, "undo-trial-")
	w.must(err)
	t.Cleanup(func() { w.must(os.RemoveAll(w.top)) })
	w.app = w.top + "/home/app"
	w.dir = w.app
	w.must(os.MkdirAll(w.app, 0o755))
	w.must(os.Mkdir(w.top+"/tmp", 0o755))
	w.shell(pieces + "project")
	return w
}

func (w *world) must(err error) {
	if err != nil {
		w.Helper()
		w.Fatal(err)
	}
}

func (w *world) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, []string{
		"HOME=" + w.top + "/home", "TMPDIR=" + w.top + "/tmp", "TOOLS=" + w.top + "/bin", "PATH=" + os.Getenv("PATH"),
		"LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "npm_config_update_notifier=false",
		"CLAUDE_PROJECT_DIR=" + w.dir,
	}
	return cmd
}

func (w *world) shell(code string) {
	if out, err := w.command(w.dir, "bash", "-c", "PATH=$TOOLS:$PATH\n"+code).CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", strings.TrimPrefix(code, pieces), err, out)
	}
}

func (w *world) allows(c call) bool {
	input := map[string]string{"command": c.Command}
	if c.Path != "" {
		input = map[string]string{"file_path": filepath.Join(w.app, c.Path), "content": "new\n"}
		input["old_string"], input["new_string"] = "foo", "bar"
	}
	payload, err := json.Marshal(map[string]any{
		"session_id": "s", "hook_event_name": "PreToolUse", "cwd": w.dir, "permission_mode": "default",
		"tool_name": c.Tool, "tool_input": input,
	})
	w.must(err)
	hook := w.command(w.dir, w.programs+"/safety-net-hook", "--claude-code")
	hook.Stdin = bytes.NewReader(payload)
	reply, err := hook.Output()
	w.must(err)
	return !bytes.Contains(reply, []byte(`"permissionDecision"`))
}

func (w *world) try(s scenario) {
	for _, step := range s.Setup {
		switch {
		case step.Run != "":
			w.shell(pieces + step.Run)
		case step.Hook != "":
			w.allows(call{Tool: "Bash", Command: step.Hook})
		case step.Dir != "":
			w.dir = filepath.Join(w.app, step.Dir)
		default:
			w.also = step.Also
		}
	}
	before, firsts := w.picture(), map[string]int{}
	for _, c := range s.Calls {
		if !w.allows(c) {
			if !s.MayStop {
				w.Error("the call was stopped, although what it changes could have been saved")
			}
			return
		}
		w.noteCheckpoints(firsts)
		if c.Path != "" {
			w.must(os.WriteFile(filepath.Join(w.app, c.Path), []byte("new\n"), 0o644))
		} else {
			w.shell(c.Command)
		}
	}
	if len(w.changedSince(before)) == 0 {
		w.Fatal("the calls changed nothing")
	}
	for root, number := range firsts {
		w.undo(root, number)
	}
	if lost := w.changedSince(before); len(lost) > 0 {
		w.Errorf("%d files are lost, such as %s", len(lost), lost[0])
	}
}

// noteCheckpoints adds the newest checkpoint of each store that has none noted.
func (w *world) noteCheckpoints(firsts map[string]int) {
	names, err := filepath.Glob(w.top + "/home/.cc-safety-net/checkpoints/*/*/root")
	w.must(err)
	for _, name := range names {
		root, err := os.ReadFile(name)
		w.must(err)
		var listed struct{ Checkpoints []struct{ Number int } }
		w.cli(&listed, string(root), "list")
		if count := len(listed.Checkpoints); count > 0 && firsts[string(root)] == 0 {
			firsts[string(root)] = listed.Checkpoints[count-1].Number
		}
	}
}

func (w *world) cli(result any, dir string, args ...string) {
	out, _ := w.command(dir, w.programs+"/safety-net", append(args, "--json")...).Output() // The JSON tells.
	w.must(json.Unmarshal(out, result))
}

// undo also does what it is told to, where something is in a file's way.
func (w *world) undo(root string, number int) {
	w.must(os.MkdirAll(root, 0o755))
	for range 2 {
		var undone struct {
			Failed []struct{ Path, Remedy string }
		}
		w.cli(&undone, root, "undo", fmt.Sprint(number), "--force")
		for i, f := range undone.Failed {
			if strings.HasPrefix(f.Remedy, "Move that aside") {
				_ = os.Rename(filepath.Join(root, f.Path), fmt.Sprint(w.top, "/tmp/aside", i)) // Or it is lost.
			}
		}
	}
}

func (w *world) picture() map[string]string {
	leftOut := strings.Fields(".git node_modules __pycache__ .cc-safety-net .npm .cache")
	found := map[string]string{}
	w.must(filepath.Walk(w.top, func(at string, info fs.FileInfo, err error) error {
		switch {
		case err != nil:
			return err
		case info.IsDir() && (slices.Contains(leftOut, info.Name()) || at == w.top+"/tmp"):
			return filepath.SkipDir
		case info.IsDir() || info.Name() == ".git" || strings.HasSuffix(at, "-shm"):
			return nil
		case info.Mode()&fs.ModeSymlink != 0:
			found[at], err = os.Readlink(at)
			return err
		}
		data, err := os.ReadFile(at)
		found[at] = fmt.Sprint(info.Mode(), sha256.Sum256(data))
		return err
	}))
	if w.also != "" {
		out, _ := w.command(w.dir, "bash", "-c", w.also).Output() // A failure shows in what it prints.
		found[w.also] = string(out)
	}
	return found
}

func (w *world) changedSince(before map[string]string) (names []string) {
	now := w.picture()
	for name, was := range before {
		if now[name] != was {
			names = append(names, name)
		}
	}
	return names
}
