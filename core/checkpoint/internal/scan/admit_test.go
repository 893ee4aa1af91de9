package scan

import (
	"testing"

	"safety-net/core/checkpoint/internal/object"
)

// A database's own versions fill its room, so one bad moment must not end its saving.
func TestADatabaseWithoutRoomIsTakenIfItWasBefore(t *testing.T) {
	b := &builder{Config: Config{Objects: &object.Store{Folder: t.TempDir()}}}
	defer b.Objects.Close()
	for last, want := range map[object.Kind]bool{object.File: true, object.Unreadable: true, object.LargeIgnored: false, object.Absent: false} {
		if got := b.takesLargeIgnored(site{}, object.Entry{Name: "dev.db", Kind: last}, status{size: 2 * smallFile}); got != want {
			t.Errorf("after %q it is taken: %v", last, got)
		}
	}
}
