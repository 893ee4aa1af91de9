package manage_test

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"safety-net/core/host"
	"safety-net/core/policy/rulebook"
	"safety-net/core/policy/rulebook/manage"
)

const samples = "../../../testdata/cc-safety-net/"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// contents maps each file and folder below root to its text.
func contents(t *testing.T, root string) map[string]string {
	found := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(root, name)) // a folder has none
		found[name] = strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
		return err
	}))
	return found
}

func editorOf(t *testing.T, sample string) (manage.Editor, string) {
	root := t.TempDir()
	must(t, os.CopyFS(root, os.DirFS(samples+sample)))
	return manage.Editor{
		Host:     &host.Host{FS: host.OS{}},
		Location: rulebook.ProjectLocation(filepath.ToSlash(root)),
	}, root
}

func TestMigrateGivesCCSafetyNetsFiles(t *testing.T) {
	e, root := editorOf(t, "legacy/before")
	for _, cleanup := range []bool{false, true} { // the second run must not add a second rulebook
		_, err := e.Migrate(cleanup)
		must(t, err)
	}
	got, want := contents(t, root), contents(t, samples+"legacy/after")
	if !maps.EqualFunc(got, want, func(a, b string) bool {
		return strings.Join(strings.Fields(a), "") == strings.Join(strings.Fields(b), "")
	}) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestSyncGivesCCSafetyNetsFiles(t *testing.T) {
	e, root := editorOf(t, "v2-lock/before")
	_, err := e.Sync()
	must(t, err)
	if got, want := contents(t, root), contents(t, samples+"v2-lock/after"); !maps.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestSyncRejectsAChangedCopy(t *testing.T) {
	e, root := editorOf(t, "v2-lock/before")
	for name, text := range contents(t, root) {
		if strings.HasSuffix(name, "rulebook.json") {
			must(
				t,
				os.WriteFile(
					filepath.Join(root, name),
					[]byte(strings.ReplaceAll(text, `["destroy"]`, `["x"]`)),
					0o600,
				),
			)
		}
	}
	if results, err := e.Sync(); err != nil || len(results) != 1 || results[0].Cached {
		t.Errorf("got %v, %v", results, err)
	}
}

// remote has the rulebooks a and b, and runs a function before it sends b.
type remote func()

func (remote) Resolve(_ context.Context, s rulebook.Source) (rulebook.Commit, error) {
	s.Ref, s.Name = "main", ""
	return rulebook.Commit{Source: s, SHA: "0123456789"}, nil
}

func (remote) List(context.Context, rulebook.Commit) ([]string, error) {
	return []string{"a", "b"}, nil
}

func (r remote) Download(_ context.Context, _ rulebook.Commit, name string) ([]byte, error) {
	if name == "b" {
		r()
	}
	return []byte(
		`{"rulebook_version": 1, "name": "` + name + `", "version": "1", "allowed_commands": [], "rules": []}`,
	), nil
}

func TestFailedWriteLeavesEveryFileAsItWas(t *testing.T) {
	e, root := editorOf(t, "app")
	must(t, os.WriteFile(e.Rules()+"/b", []byte("a file where the folder should go"), 0o600))
	before := contents(t, root)
	e.Remote = remote(func() {})
	if _, err := e.Add(
		t.Context(),
		"acme/more",
		"",
		nil,
	); err == nil ||
		!strings.Contains(err.Error(), "cannot be written") {
		t.Errorf("got %v", err)
	}
	if after := contents(t, root); !maps.Equal(before, after) {
		t.Errorf("files changed: %q", after)
	}
}

func TestAddKeepsAnEditMadeWhileItDownloads(t *testing.T) {
	e, _ := editorOf(t, "app")
	e.Remote = remote(func() {
		if err := e.SetWrapper("late", true); err != nil {
			t.Error(err)
		}
	})
	_, err := e.Add(t.Context(), "acme/more", "", nil)
	must(t, err)
	if scope := e.Load(); len(scope.Books) != 4 || len(scope.Wrappers) != 2 {
		t.Errorf("%d rulebooks, wrappers %v", len(scope.Books), scope.Wrappers)
	}
}

// A merge can leave a key twice.
func TestAFileWithAKeyTwiceIsNotEdited(t *testing.T) {
	e, _ := editorOf(t, "app")
	const twice = `{"version": 1, "transparent_wrappers": ["a"], "transparent_wrappers": []}`
	must(t, os.WriteFile(e.ConfigPath(), []byte(twice), 0o600))
	if err := e.SetWrapper("b", true); err == nil || !strings.Contains(err.Error(), "is given twice") {
		t.Errorf("got %v", err)
	}
}
