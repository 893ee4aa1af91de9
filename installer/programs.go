package installer

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"safety-net/core/support/safefile"
)

// InstalledVersion is what an installed program says that it is, or "".
func (in *Installer) InstalledVersion(program string) string {
	output, err := in.execute(versionTimeout, "", program, "--version")
	if version := strings.TrimSpace(output); err == nil && semver.IsValid("v"+version) {
		return version
	}
	return ""
}

// Newer is the version that is installed, if that is later than ours, or else "".
func (in *Installer) Newer() string {
	if installed := in.InstalledVersion(in.Site.Full.Path); semver.Compare("v"+installed, "v"+in.Version) > 0 {
		return installed
	}
	return ""
}

type program struct {
	path string
	data []byte
}

// StalePrograms lists the installed programs that are missing, or are not the
// ones that we would install.
func (in *Installer) StalePrograms() ([]string, error) {
	programs, err := in.stalePrograms()
	var names []string
	for _, p := range programs {
		names = append(names, p.path)
	}
	return names, err
}

func (in *Installer) stalePrograms() ([]program, error) {
	hook := filepath.Join(filepath.Dir(in.Source), filepath.Base(in.Site.Hook.Path))
	if _, err := os.Stat(hook); errors.Is(err, fs.ErrNotExist) {
		hook = in.Source // it takes the same flags, and only starts more slowly
	}
	var stale []program
	for _, pair := range [][2]string{{hook, in.Site.Hook.Path}, {in.Source, in.Site.Full.Path}} {
		source, installed := pair[0], pair[1]
		if sameContents(source, installed) && runnable(installed) {
			continue
		}
		data, err := safefile.Read(source)
		if err != nil {
			return nil, err
		}
		stale = append(stale, program{installed, data})
	}
	return stale, nil
}

// sameContents compares in pieces, which is several times quicker than reading two programs whole.
func sameContents(first, second string) bool {
	a, errFirst := os.Stat(first)
	b, errSecond := os.Stat(second)
	if errFirst != nil || errSecond != nil || !b.Mode().IsRegular() || a.Size() != b.Size() {
		return false
	} else if os.SameFile(a, b) {
		return true
	}
	return checksum(first) == checksum(second)
}

func checksum(name string) uint32 {
	sum := crc32.NewIEEE()
	if file, err := os.Open(name); err == nil {
		defer file.Close()
		_, _ = io.Copy(sum, file) // a file that cannot be read differs
	}
	return sum.Sum32()
}

// installPrograms never goes back a version, unless a program is missing.
func (in *Installer) installPrograms() (changed bool, err error) {
	stale, err := in.stalePrograms()
	if err != nil || len(stale) == 0 {
		return false, err
	}
	newer := in.Newer() != ""
	for _, p := range stale {
		if newer && runnable(p.path) {
			continue
		}
		if err := replaceProgram(p, in.Site.Host.Windows, os.Rename); err != nil {
			return changed, err
		}
		changed = true
	}
	return changed, nil
}

// replaceProgram swaps a whole new file in. Windows refuses to replace a program
// that is running but lets it be renamed, so there the old one steps aside, and
// is deleted by a later update.
func replaceProgram(p program, windows bool, rename func(from, to string) error) error {
	entries, _ := os.ReadDir(filepath.Dir(p.path)) // there may be no folder yet
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(p.path)+".old-") {
			_ = os.Remove(filepath.Join(filepath.Dir(p.path), entry.Name())) // it may still be running
		}
	}
	fresh := p.path + ".new"
	if err := safefile.Write(fresh, p.data, 0o755); err != nil {
		return err
	}
	defer func() { _ = os.Remove(fresh) }() // it is gone unless the swap failed
	err := rename(fresh, p.path)
	if err == nil || !windows {
		return err
	}
	aside := fmt.Sprintf("%s.old-%d", p.path, time.Now().UnixNano())
	if err := rename(p.path, aside); err != nil {
		return err
	}
	if err := rename(fresh, p.path); err != nil {
		return errors.Join(err, rename(aside, p.path))
	}
	return nil
}
