// Package release makes all that is published besides the programs themselves:
// the plugin, the npm packages and the files that go into the archives.
package release

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"testing/fstest"

	"safety-net/core/agent"
)

// Tree is files that are yet to be written.
type Tree fstest.MapFS

func (t Tree) add(name string, data []byte) { t[name] = &fstest.MapFile{Data: data, Mode: 0o644} }

func (t Tree) addProgram(name string, data []byte) {
	t[name] = &fstest.MapFile{Data: data, Mode: 0o755}
}

func (t Tree) addJSON(name string, value agent.Object) {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(value.String()+"\n"), "", "  ") // an Object is valid JSON
	t.add(name, text.Bytes())
}

func (t Tree) include(folder string, other Tree) {
	for name, file := range other {
		t[path.Join(folder, name)] = file
	}
}

// Read takes some files, without their folders.
func Read(names ...string) (Tree, error) {
	t := Tree{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		t.add(path.Base(name), data)
	}
	return t, nil
}

// Write creates the files in a folder, and overwrites none.
func (t Tree) Write(folder string) error { return os.CopyFS(folder, fstest.MapFS(t)) }

// Platform is a system and a processor, as Node and Gemini CLI name them.
type Platform struct{ OS, CPU string }

func (p Platform) String() string { return p.OS + "-" + p.CPU }

const windows = "win32"

// Build is the programs of one version, and the licences that go wherever they do.
type Build struct {
	Version  string
	Programs map[Platform]Tree
	Licences Tree
}

// Add takes a program that was built for a GOOS and a GOARCH.
func (b *Build) Add(goos, goarch, name string, program []byte) {
	p := Platform{goos, goarch}
	if goos == "windows" {
		p.OS = windows
	}
	if goarch == "amd64" {
		p.CPU = "x64"
	}
	if b.Programs == nil {
		b.Programs = map[Platform]Tree{}
	}
	if b.Programs[p] == nil {
		b.Programs[p] = Tree{}
	}
	b.Programs[p].addProgram(name, program)
}
