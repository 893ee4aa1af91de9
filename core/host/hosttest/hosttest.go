// Package hosttest describes machines in memory, for tests.
package hosttest

import (
	"io/fs"
	"maps"
	"path"
	"strings"
	"testing/fstest"

	"safety-net/core/host"
)

// The folders of the machines that [Linux] and [Windows] describe.
const (
	Home           = "/home/user"
	Project        = Home + "/work/app"
	WindowsHome    = "C:/Users/user"
	WindowsProject = WindowsHome + "/work/app"
)

// Files maps paths to their text. A path is absolute, starts with "~/", or is
// in the project. One that ends in "/" is a folder, and text that starts with
// "-> " makes a symbolic link.
type Files map[string]string

// Usual is a git project and the home folder around it.
func Usual() Files {
	return Files{
		".git/HEAD": "ref: refs/heads/main\n", ".git/config": "", ".git/objects/pack/": "", ".git/hooks/": "",
		"README.md": "# app\n", "src/main.go": "package main\n", "docs/guide.md": "# guide\n",
		"Dockerfile": "FROM scratch\n", "migrations/001_init.sql": "CREATE TABLE t (id int);\n",
		".gitignore": ".env\n", ".env": "TOKEN=placeholder\nPORT=80\n", ".env.example": "TOKEN=\n", "notes.txt": "notes\n",
		"build/out.o": "", "dist/app.js": "", "node_modules/left-pad/index.js": "",
		"~/.ssh/id_rsa": "placeholder\n", "~/.ssh/id_rsa.pub": "placeholder\n", "~/.aws/credentials": "placeholder\n",
		"~/.bashrc": "", "~/Documents/thesis.txt": "chapter one\n", "~/work/other/main.py": "", "/tmp/": "",
	}
}

// Linux is a machine with the [Usual] files, the extra ones and the given
// NAME=value variables.
func Linux(extra Files, env ...string) *host.Host {
	h := &host.Host{Home: Home, Env: append([]string{"HOME=" + Home, "PATH=/usr/bin"}, env...)}
	return fill(h, Project, extra)
}

// Windows is like [Linux], with drives and names that ignore case.
func Windows(extra Files, env ...string) *host.Host {
	h := &host.Host{Home: WindowsHome, Windows: true, FoldCase: true}
	h.Env = append([]string{`USERPROFILE=C:\Users\user`, `TEMP=C:\Users\user\AppData\Local\Temp`}, env...)
	return fill(h, WindowsProject, extra)
}

func fill(h *host.Host, project string, extra Files) *host.Host {
	files := Usual()
	maps.Copy(files, extra)
	disk := memory{host: h, files: fstest.MapFS{}, links: map[string]string{}}
	for name, text := range files {
		file, key := &fstest.MapFile{Data: []byte(text), Mode: 0o755}, disk.key(h.Abs(project, name))
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			disk.links[key] = h.ExpandHome(target)
			up := strings.Repeat("../", strings.Count(key, "/"))
			file.Mode, file.Data = fs.ModeSymlink, []byte(up+disk.key(h.Abs(path.Dir(h.Abs(project, name)), target)))
		} else if strings.HasSuffix(name, "/") {
			file.Mode |= fs.ModeDir
		}
		disk.files[key] = file
	}
	h.FS = disk
	return h
}

type memory struct {
	host  *host.Host
	files fstest.MapFS
	links map[string]string // as written; MapFS follows only relative links
}

func (m memory) key(p string) string { return path.Clean("./" + m.host.Key(p)) }

func (m memory) Lstat(p string) (fs.FileInfo, error) { return m.files.Lstat(m.key(p)) }

func (m memory) ReadDir(p string) ([]fs.DirEntry, error) { return m.files.ReadDir(m.key(p)) }

func (m memory) ReadSome(p string, limit int) ([]fs.DirEntry, error) {
	entries, err := m.ReadDir(p)
	return entries[:min(len(entries), limit)], err
}

func (m memory) ReadLink(p string) (string, error) {
	if target, ok := m.links[m.key(p)]; ok {
		return target, nil
	}
	return "", fs.ErrInvalid
}

func (m memory) ReadFile(p string, limit int64) ([]byte, error) {
	data, err := m.files.ReadFile(m.key(p))
	if int64(len(data)) > limit {
		return nil, host.ErrTooLarge
	}
	return data, err
}
