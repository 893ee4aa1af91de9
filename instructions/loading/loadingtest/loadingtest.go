// Package loadingtest holds home folders, each with the instruction files that
// Claude Code loads from it. Both our scan and the real program are held to them.
package loadingtest

import (
	"embed"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// An archive's comment gives the working folder and what loads. In a file,
// $HOME is the home folder, and "-> target" makes a symbolic link.
//
//go:embed testdata/*.txtar
var archives embed.FS

// Fixture is one home folder. Its paths are relative to that.
type Fixture struct {
	Name  string
	Dir   string
	Loads []string // at launch, sorted
	files []txtar.File
}

// Fixtures lists them all.
func Fixtures(t testing.TB) []Fixture {
	entries, err := archives.ReadDir("testdata")
	check(t, err)
	var fixtures []Fixture
	for _, entry := range entries {
		data, err := archives.ReadFile("testdata/" + entry.Name())
		check(t, err)
		archive := txtar.Parse(data)
		f := Fixture{Name: strings.TrimSuffix(entry.Name(), ".txtar"), files: archive.Files}
		for line := range strings.Lines(string(archive.Comment)) {
			switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
			case "cwd":
				f.Dir = value
			case "loads":
				f.Loads = append(f.Loads, value)
			}
		}
		fixtures = append(fixtures, f)
	}
	return fixtures
}

// Write creates the files below home.
func (f Fixture) Write(t testing.TB, home string) {
	for _, file := range f.files {
		name, text := filepath.Join(home, file.Name), strings.ReplaceAll(string(file.Data), "$HOME", filepath.ToSlash(home))
		check(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			check(t, os.Symlink(strings.TrimSpace(target), name))
		} else {
			check(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
