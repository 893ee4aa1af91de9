package target

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
)

// replacedByArchive lists the files in a folder that unpacking an archive there replaces.
func (w *Walker) replacedByArchive(folder string, among *effect.Selection) (found []string) {
	if entries, _ := w.files.ReadSome(folder, 1); len(entries) == 0 { // There is nothing to replace.
		return nil
	}
	for _, name := range NamesInArchive(among.Archive) {
		name = path.Clean(name)
		selects := func(member string) bool {
			matches, _ := path.Match(member, name)
			return matches || paths.Within(path.Clean(member), name)
		}
		parts := strings.SplitN(name, "/", among.Strip+1)
		if len(parts) <= among.Strip || len(among.Members) > 0 && !slices.ContainsFunc(among.Members, selects) {
			continue
		}
		at := paths.Join(folder, "./"+parts[among.Strip])
		if info, err := w.files.Lstat(at); err == nil && !info.IsDir() && paths.Below(folder, at) {
			found = append(found, at)
		}
	}
	return found
}

// NamesInArchive lists the files in a zip or tar archive. A compressed tar has no index,
// so of a large one only the start is read. The rest counts as unforeseen.
func NamesInArchive(archive string) (names []string) {
	const mostUnpacked = 32 << 20
	file, err := object.Open(archive, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	var magic [3]byte
	_, _ = file.ReadAt(magic[:], 0) // A shorter file is no archive, as the readers will find.
	var stream io.Reader = file
	switch {
	case bytes.HasPrefix(magic[:], []byte("PK")):
		return namesInZip(file, info.Size())
	case bytes.HasPrefix(magic[:], []byte("\x1f\x8b")):
		unpacked, err := gzip.NewReader(file)
		if err != nil {
			return nil
		}
		stream = io.LimitReader(unpacked, mostUnpacked)
	case slices.Contains([]string{"BZh", "\xfd7z", "\x28\xb5\x2f"}, string(magic[:])):
		return namesByTar(archive)
	}
	members := tar.NewReader(stream)
	for {
		header, err := members.Next()
		if err != nil {
			return names
		}
		names = append(names, header.Name)
	}
}

// namesByTar asks the system's tar about an archive that is packed with bzip2, xz or zstd.
// Libraries for those would slow the start of every hook.
func namesByTar(archive string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "tar", "-tf", archive)
	cmd.Env, cmd.WaitDelay = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}, time.Second
	listing, _ := cmd.Output() // Whatever it has listed before it failed still counts.
	return strings.FieldsFunc(string(listing), func(r rune) bool { return r == '\n' || r == '\r' })
}

func namesInZip(file io.ReaderAt, size int64) (names []string) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil
	}
	for _, member := range archive.File {
		names = append(names, member.Name)
	}
	return names
}
