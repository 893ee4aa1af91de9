//go:build unix

package checkpoint_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"safety-net/core/checkpoint"
)

// The first release wrote this store for /tmp/ada/app. It has two generations,
// plain, deflated, packed and loose objects, an edit without a scan, and a target
// that scans skip. It must never be written anew.
const releasedArchive, releasedFolder = "testdata/store-v1.zip", "app-34db3423c3805b2f"

// withReleasedStore also returns what the project held at each checkpoint.
func withReleasedStore(t *testing.T) (w *world, pictures map[string]picture) {
	w = newWorld(t)
	archive, err := zip.OpenReader(releasedArchive)
	w.must(err)
	defer func() { w.must(archive.Close()) }()
	store, err := fs.Sub(archive, "v1/"+releasedFolder)
	w.must(err)
	w.must(os.CopyFS(strings.Replace(w.store().Folder, "/v2/", "/v1/", 1), store))
	expected, err := fs.ReadFile(archive, "expected.json")
	w.must(err)
	w.must(json.Unmarshal(expected, &pictures))
	return w, pictures
}

func TestAReleasedStoreIsFoundAndListed(t *testing.T) {
	w, _ := withReleasedStore(t)
	expectList(t, "the folder", []string{path.Base(checkpoint.For(w.places(), "/tmp/ada/app", w.limits).Folder)}, releasedFolder)
	var got []string
	for _, c := range w.list() {
		got = append(got, fmt.Sprint(c.Number, " ", c.ID, " ", c.Branch, " ", c.Summary))
	}
	expectList(t, "checkpoints", got, "1 d649a3e2c28b main make", "2 1a3039f4a8e2 main make test",
		"3 71cf4694b3f7 main make install", "4 979c87a35e27 main a.txt", "5 dbbc09183de9 main rm -r data")
	if !preceded(w.list()[0], "session-1", "call-1") {
		t.Error("the ids of the call are lost")
	}
	// Copying has changed the files' times, which is all that may look wrong.
	if !checkpoint.StateIsReadable(w.store()) {
		t.Error("its state would be reported as damaged")
	}
	w.must(w.past().Verify())
}

func TestAReleasedStoreRestoresWhole(t *testing.T) {
	for _, number := range []string{"1", "2", "3", "4", "5"} {
		t.Run(number, func(t *testing.T) {
			w, pictures := withReleasedStore(t)
			w.undo(number)
			w.expectPicture(pictures[number], w.picture())
			w.remove("data")
			w.write("new.txt", "new")
			w.roundTrip()
		})
	}
}
