package disk_test

import (
	"io/fs"
	"slices"
	"testing"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/hosttest"
)

const project = hosttest.Project

func TestLinksResolveAsTheCallLeavesThem(t *testing.T) {
	view := disk.New(hosttest.Linux(hosttest.Files{"away": "-> ~/Documents"}))
	expect := func(p string, followLast bool, want string) {
		t.Helper()
		if got := view.Real(project+p, followLast); got != want {
			t.Errorf("%s is %s, want %s", p, got, want)
		}
	}
	expect("/away", false, project+"/away")
	expect("/away/", false, hosttest.Home+"/Documents")
	expect("/away/..", false, hosttest.Home)
	expect("/new/a", true, project+"/new/a")
	view.MakeLink(project+"/new", "/etc")
	expect("/new/a", true, "/etc/a")
}

type countingFS struct {
	host.FS
	looks *int
}

func (c countingFS) Lstat(p string) (fs.FileInfo, error) {
	*c.looks++
	return c.FS.Lstat(p)
}

func TestAListingAnswersForItsFiles(t *testing.T) {
	h, looks := hosttest.Linux(hosttest.Files{"d/file": "12345", "d/folder/": "", "d/link": "-> file"}), 0
	h.FS = countingFS{h.FS, &looks}
	view := disk.New(h)
	view.Write(project+"/d/added", "")
	want := []disk.Item{
		{Name: "added", Kind: disk.File}, {Name: "file", Kind: disk.File}, {Name: "folder", Kind: disk.Folder}, {Name: "link", Kind: disk.Link},
	}
	if got := view.List(project + "/d"); !slices.Equal(got, want) {
		t.Errorf("listed %v", got)
	}
	if looks = 0; view.Kind(project+"/d/folder") != disk.Folder || !view.Stored(project+"/d/file") || looks > 0 {
		t.Errorf("wrong, or after %d looks", looks)
	}
	if size := view.Size(view.Real(project+"/d/link", true)); size != 5 {
		t.Errorf("size %d", size)
	}
	if _, ok := view.ListUpTo(project+"/d", 3); ok {
		t.Error("four names are within a limit of three")
	}
}
