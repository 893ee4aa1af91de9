package checkpoint_test

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

// world is a project in a home of its own, on the real disk. Commands are only
// ever shown to the guard; a test makes their changes itself.
type world struct {
	*testing.T
	host    *host.Host
	dir     string
	limits  policy.Checkpoints
	monitor *exec.Cmd // set by startMonitor
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	w := worldAt(t, filepath.ToSlash(home))
	w.must(err)
	w.must(os.Mkdir(w.dir, 0o755))
	return w
}

func worldAt(t *testing.T, home string) *world {
	h := host.Current()
	h.Home, h.Env = home, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=t", "GIT_COMMITTER_NAME=t", "EMAIL=t@example.com",
	}
	w := &world{T: t, host: h, dir: home + "/app"}
	w.limits = policy.Load(w.places()).Checkpoints
	return w
}

// newRepository has one commit of a.txt, src/b.txt and a .gitignore.
func newRepository(t *testing.T) *world {
	w := newWorld(t)
	w.git("init", "-q", "-b", "main")
	w.write("a.txt", "a\n", "src/b.txt", "b\n", ".gitignore", ".env\n/data\n*.log\n")
	w.commit()
	return w
}

// in is the same machine with another project.
func (w *world) in(dir string) *world {
	other := *w
	other.dir = dir
	return &other
}

func (w *world) must(err error) {
	if err != nil {
		w.Helper()
		w.Fatal(err)
	}
}

func (w *world) path(name string) string { return w.dir + "/" + name }

// write takes pairs of a name and its text.
func (w *world) write(pairs ...string) {
	w.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		w.must(os.MkdirAll(filepath.Dir(w.path(pair[0])), 0o755))
		w.must(os.WriteFile(w.path(pair[0]), []byte(pair[1]), 0o644))
	}
}

// fill writes count files of size bytes that do not compress.
func (w *world) fill(folder string, count, size int) {
	for i := range count {
		w.write(fmt.Sprintf("%s/%d/%d.bin", folder, i/100, i), noise(size))
	}
}

func noise(size int) string {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(rand.Uint32())
	}
	return string(data)
}

func (w *world) remove(names ...string) {
	for _, name := range names {
		w.must(os.RemoveAll(w.path(name)))
	}
}

func (w *world) expect(name, want string) {
	w.Helper()
	if got, err := os.ReadFile(w.path(name)); err != nil || string(got) != want {
		w.Errorf("%s holds %.60q (%v), want %.60q", name, got, err, want)
	}
}

func (w *world) tryGit(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir, cmd.Env = w.dir, w.host.Env
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (w *world) git(args ...string) string {
	w.Helper()
	out, err := w.tryGit(args...)
	if err != nil {
		w.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return out
}

func (w *world) commit() {
	w.git("add", "-A")
	w.git("commit", "-qm", "work", "--allow-empty")
}

func (w *world) places() *place.Map { return guard.Locate(w.host, call.Call{Root: w.dir, Dir: w.dir}) }

func (w *world) policy(places *place.Map) *policy.Policy {
	p := *policy.Load(places)
	p.Checkpoints = w.limits
	return &p
}

func (w *world) store() *checkpoint.Store { return checkpoint.For(w.places(), w.dir, w.limits) }

func (w *world) past() *history.History { return history.Of(w.host, w.dir, w.policy(w.places())) }

// diskUse measures this store and all stores together.
func (w *world) diskUse() (own, total int64) {
	for _, u := range checkpoint.Usages(w.places()) {
		if total += u.Bytes; u.Folder == w.store().Folder {
			own = u.Bytes
		}
	}
	return own, total
}

func (w *world) check(c call.Call) *guard.Decision {
	c.Agent, c.Root, c.Dir = "test", w.dir, w.dir
	d := guard.CheckWith(w.host, c, w.policy)
	return &d
}

// hook does what the hook does before a call, and returns its notice.
func (w *world) hook(c call.Call) string {
	d := w.check(c)
	if d.Verdict == rule.Deny {
		w.Fatalf("%s is denied: %s", c.Summary(), d.Message())
	}
	return d.Checkpoint()
}

func shell(command string) call.Call { return guard.Command(command, "") }

func edit(name string) call.Call {
	return call.Call{Tool: "Write", Files: []call.File{{Action: call.Write, Path: name, New: "text"}}}
}

// unknown is a command of which nothing is known.
const unknown = "frobnicate"

// before takes the checkpoint before a call, which must go smoothly, and returns its number.
func (w *world) before(c call.Call) string {
	w.Helper()
	if notice := w.hook(c); notice != "" {
		w.Fatal(notice)
	}
	return w.latest()
}

func (w *world) save() string {
	w.Helper()
	return w.before(shell(unknown))
}

func (w *world) list() []history.Checkpoint {
	list, err := w.past().List()
	w.must(err)
	return list
}

// preceded reports whether a checkpoint was taken before the call with these ids.
func preceded(c history.Checkpoint, session, callID string) bool {
	is := func(other checkpoint.Call) bool { return other.Session == session && other.ID == callID }
	return is(c.Call) || slices.ContainsFunc(c.EarlierCalls, is)
}

func (w *world) latest() string {
	w.Helper()
	list := w.list()
	if len(list) == 0 {
		w.Fatal("there is no checkpoint")
	}
	return fmt.Sprint(list[len(list)-1].Number)
}

func (w *world) tryUndo(which string, paths ...string) *history.Undone {
	w.Helper()
	undone, err := w.past().Undo(history.Undo{Which: which, Paths: paths})
	w.must(err)
	return undone
}

func (w *world) undo(which string, paths ...string) *history.Undone {
	w.Helper()
	undone := w.tryUndo(which, paths...)
	if len(undone.Failed) > 0 {
		w.Fatalf("undo %s failed for %+v", which, undone.Failed)
	}
	return undone
}

// picture is a plain copy of a folder: each path's mode and contents.
type picture map[string]string

func (w *world) picture() picture { return w.pictureOf(w.dir, ".git") }

func (w *world) pictureOf(top, leaveOut string) picture {
	p := picture{}
	w.must(filepath.Walk(top, func(at string, info fs.FileInfo, err error) error {
		var data []byte
		switch {
		case err != nil || at == top:
			return err
		case info.Name() == leaveOut && info.IsDir():
			return filepath.SkipDir
		case info.Name() == leaveOut:
			return nil
		case info.Mode().IsRegular():
			data, err = os.ReadFile(at)
		case info.Mode()&fs.ModeSymlink != 0:
			var target string
			target, err = os.Readlink(at)
			data = []byte(target)
		}
		p[filepath.ToSlash(at[len(top)+1:])] = fmt.Sprint(info.Mode(), " ", object.Sum(data))
		return err
	}))
	return p
}

func (w *world) expectPicture(want, got picture) {
	w.Helper()
	all := maps.Clone(want)
	maps.Copy(all, got)
	for name := range all {
		if want[name] != got[name] {
			w.Fatalf("%q is %q, want %q", name, got[name], want[name])
		}
	}
}

// wreck deletes everything but the repositories.
func (w *world) wreck() {
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(w.picture()))) {
		_ = os.Remove(w.path(name)) // a folder that holds a .git stays
	}
}

// roundTrip checks that a checkpoint brings back the whole project.
func (w *world) roundTrip() {
	w.Helper()
	want, number := w.picture(), w.save()
	w.wreck()
	w.undo(number)
	w.expectPicture(want, w.picture())
}

// exportedChanges lists the paths in which a checkpoint's export differs from HEAD.
func (w *world) exportedChanges(number string) []string {
	w.Helper()
	exported, err := w.past().Export(number)
	w.must(err)
	return strings.Fields(w.git("diff", "--no-renames", "--name-only", "HEAD", exported.Commit))
}

func expectList(t testing.TB, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func expectOmission(t testing.TB, got []history.Omission, path, reason string) {
	t.Helper()
	if len(got) != 1 || got[0].Path != path || !strings.Contains(got[0].Reason, reason) || got[0].Remedy == "" {
		t.Errorf("got %+v, want only %s, because %q", got, path, reason)
	}
}

// archive writes a zip or a compressed tar archive with one empty file.
func (w *world) archive(name, member string) {
	file, err := os.Create(w.path(name))
	w.must(err)
	if strings.HasSuffix(name, ".zip") {
		archive := zip.NewWriter(file)
		_, err = archive.Create(member)
		w.must(errors.Join(err, archive.Close(), file.Close()))
		return
	}
	packed := gzip.NewWriter(file)
	archive := tar.NewWriter(packed)
	w.must(errors.Join(archive.WriteHeader(&tar.Header{Name: member}), archive.Close(), packed.Close(), file.Close()))
}
