// Package host is the outside world as the guard sees it: an environment, a
// home folder and a file system to read. Everything else takes a Host as an
// argument, so any machine, Windows too, can be described in a test.
package host

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"safety-net/core/host/paths"
)

// Host describes a machine. Its paths are spelled as in package paths.
type Host struct {
	Env      []string // as from os.Environ
	Home     string   // empty when there is none
	Windows  bool
	Mac      bool
	FoldCase bool // file names ignore case
	FS       FS
}

// FS reads files by absolute path.
type FS interface {
	Lstat(path string) (fs.FileInfo, error)
	ReadLink(path string) (string, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	// ReadSome is ReadDir in no order, and stops after limit entries. An empty
	// folder may give io.EOF.
	ReadSome(path string, limit int) ([]fs.DirEntry, error)
	// ReadFile reads a regular file of at most limit bytes. It never blocks on
	// a FIFO or a device.
	ReadFile(path string, limit int64) ([]byte, error)
}

// Errors of FS.ReadFile.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("file is too large")
)

// Current is the machine that this process runs on.
func Current() *Host {
	h := &Host{
		Env:      os.Environ(),
		Windows:  runtime.GOOS == "windows",
		Mac:      runtime.GOOS == "darwin",
		FoldCase: runtime.GOOS == "windows" || runtime.GOOS == "darwin",
		FS:       OS{},
	}
	if home, err := os.UserHomeDir(); err == nil && paths.IsAbs(h.Path(home)) {
		h.Home = paths.Clean(h.Path(home))
	}
	return h
}

// LookupEnv finds an environment variable.
func (h *Host) LookupEnv(name string) (string, bool) {
	for _, entry := range slices.Backward(h.Env) {
		if len(entry) <= len(name) || entry[len(name)] != '=' {
			continue
		}
		if key := entry[:len(name)]; key == name || h.Windows && strings.EqualFold(key, name) {
			return entry[len(name)+1:], true
		}
	}
	return "", false
}

// Getenv is the value of an environment variable, or "".
func (h *Host) Getenv(name string) string {
	value, _ := h.LookupEnv(name)
	return value
}

// Path respells a path as this machine's programs write it. A drive letter
// means Windows anywhere, since WSL passes such paths on to Windows programs.
func (h *Host) Path(p string) string {
	switch {
	case h.Windows:
		return paths.FromGitBash(paths.FromWindows(p))
	case paths.HasDrive(p):
		return paths.FromWindows(p)
	case strings.HasPrefix(p, "//"):
		return "/" + strings.TrimLeft(p, "/")
	}
	return p
}

// Abs resolves a path that a person or an agent wrote, "~" included, from dir.
func (h *Host) Abs(dir, p string) string {
	if strings.HasPrefix(p, "~") {
		p = h.ExpandHome(p)
	}
	return paths.Clean(h.From(dir, p))
}

// ExpandHome respells p and replaces a leading "~".
func (h *Host) ExpandHome(p string) string {
	p = h.Path(p)
	if h.Home != "" && (p == "~" || strings.HasPrefix(p, "~/")) {
		return h.Home + p[1:]
	}
	return p
}

// Folder is where an environment variable points, or else fallback in the home
// folder. It is empty when there is neither.
func (h *Host) Folder(variable, fallback string) string {
	if moved := h.ExpandHome(h.Getenv(variable)); paths.IsAbs(moved) {
		return paths.Clean(moved)
	}
	if h.Home == "" {
		return ""
	}
	return paths.Join(h.Home, fallback)
}

// LookPath is the first file on PATH that is the program with this name, or "".
func (h *Host) LookPath(name string) string {
	separator := ":"
	if h.Windows {
		separator, name = ";", name+".exe"
	}
	for folder := range strings.SplitSeq(h.Getenv("PATH"), separator) {
		file := paths.Child(h.Path(folder), name)
		if !paths.IsAbs(h.Path(folder)) {
			continue
		}
		if info, err := h.FS.Lstat(file); err == nil && !info.IsDir() {
			return paths.Clean(file)
		}
	}
	return ""
}

// Key is the form of a path in which two spellings of one file are equal. To macOS, an
// accented letter is the same whether it is written as one character or as two.
func (h *Host) Key(p string) string {
	if h.FoldCase && !h.Windows {
		p = norm.NFC.String(p)
	}
	return h.StoredKey(p)
}

// StoredKey is the form of a path under which records about it are kept. It can never change.
func (h *Host) StoredKey(p string) string {
	if h.FoldCase || paths.HasDrive(p) {
		return strings.ToLower(p)
	}
	return p
}

// ReadText reads a text file of at most limit bytes, honouring a byte-order mark.
func (h *Host) ReadText(path string, limit int64) (string, error) {
	data, err := h.FS.ReadFile(path, limit)
	if err != nil {
		return "", err
	}
	// Nothing else holds data, so it need not be copied.
	raw := unsafe.String(unsafe.SliceData(data), len(data))
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), raw)
	return text, err
}
