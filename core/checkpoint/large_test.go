package checkpoint_test

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func TestALargeFileTakesRoomOnlyForWhatChanges(t *testing.T) {
	w := newRepository(t)
	w.write(".gitignore", "*.db\n")
	database, versions := noise(3<<20), map[string]string{}
	for i := range 8 {
		database = database[:i*300_000] + "changed" + database[i*300_000+7:] + noise(4096)
		w.write("app.db", database)
		versions[w.save()] = database
	}
	if own, _ := w.diskUse(); own > 7<<20 {
		t.Errorf("the store takes %d bytes", own)
	}
	for number, want := range versions {
		w.undo(number)
		w.expect("app.db", want)
	}
}

func TestIgnoredFilesPushOutNeitherWorkNorHistory(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxProject = 32 << 20
	w.write(".gitignore", "*.zip\n*.db\n")
	for i := range 12 {
		w.write(fmt.Sprint("a", i, ".zip"), noise(1<<20+1))
	}
	w.write("z.db", noise(1<<20+1), "z.psd", noise(2<<20))
	for i := range 12 {
		w.must(os.Chtimes(w.path(fmt.Sprint("a", i, ".zip")), longAgo, longAgo))
	}
	w.hook(shell(unknown))
	want, first := w.picture(), w.latest()
	for range 12 {
		w.write("a0.zip", noise(2<<20))
		w.hook(shell(unknown))
	}
	w.remove("z.db", "z.psd")
	w.undo(first, "z.db", "z.psd")
	if got := w.picture(); got["z.db"] != want["z.db"] || got["z.psd"] != want["z.psd"] {
		t.Errorf("got %v", got)
	}
	if own, _ := w.diskUse(); own > w.limits.MaxProject {
		t.Errorf("the store takes %d bytes", own)
	}
}

// A piece can equal a whole file that only git has.
func TestALargeFileThatStartsWithACommittedOne(t *testing.T) {
	w, start := newRepository(t), noise(64<<10)
	w.write("a.bin", noise(600_000))
	w.fill("b", 1, 600_000)
	w.write("b/start", start)
	w.commit()
	w.save()
	w.write("joined", start+noise(1<<20))
	w.roundTrip()
}

func TestATouchedLargeFileIsNotCopied(t *testing.T) {
	w := newRepository(t)
	w.write("asset", noise(2<<20))
	w.commit()
	w.save()
	w.must(os.Chtimes(w.path("asset"), longAgo, longAgo))
	w.save()
	if own, _ := w.diskUse(); own > 100_000 {
		t.Errorf("the store takes %d bytes", own)
	}
}

// A large cache is added to, and written anew from time to time.
func TestTheCacheOfALargeTreeStaysTrueAndSmall(t *testing.T) {
	w := newWorld(t)
	w.fill("src", 1500, 1)
	time.Sleep(60 * time.Millisecond) // so that scans trust their cache
	w.save()
	size := func() int64 {
		info, err := os.Stat(w.store().Folder + "/current/cache")
		w.must(err)
		return info.Size()
	}
	first, pictures := size(), map[string]picture{}
	for i := range 24 {
		w.write(fmt.Sprintf("src/%d/new%d", i%15, i), "new", fmt.Sprintf("src/%d/%d.bin", i%7, i%7*100), fmt.Sprint(i))
		if number := w.save(); number != fmt.Sprint(i+2) || size() > first*5/2 {
			t.Fatalf("change %d is checkpoint %s, and the cache has grown from %d to %d bytes", i, number, first, size())
		} else if i%8 == 7 {
			pictures[number] = w.picture()
		}
	}
	for number, want := range pictures {
		w.wreck()
		w.undo(number)
		w.expectPicture(want, w.picture())
	}
}

func TestSmallChangesToALargeFileStartNoGeneration(t *testing.T) {
	w := newWorld(t)
	w.limits.MaxProject = 16 << 20
	database := noise(4<<20 + 1)
	for i := range 5 {
		w.write("app.db", fmt.Sprint(i)+database)
		w.save()
	}
	w.undo("1")
	w.expect("app.db", "0"+database)
}

// SQLite would write an old journal's pages into the newer database, of which there is no copy.
func TestAJournalIsNotRestoredWithoutItsDatabase(t *testing.T) {
	for name, sizes := range map[string][2]int{"never saved": {2000, 2000}, "too large now": {10, 2000}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.limits.MaxFile = 1000
			w.write("app.db", noise(sizes[0]), "app.db-wal", "old", "small.db", "old", "small.db-wal", "old")
			number := w.save()
			w.write("app.db", noise(sizes[1]), "app.db-wal", "new", "small.db", "new", "small.db-wal", "new")
			undone := w.tryUndo(number)
			expectList(t, "restored", undone.Restored, "small.db-wal", "small.db")
			expectOmission(t, undone.Left[:min(1, len(undone.Left))], "app.db-wal", "database")
			w.expect("app.db-wal", "new")
			w.undo(number, "app.db-wal")
			w.expect("app.db-wal", "old")
		})
	}
}

func TestBareUndoPassesOverAJournalThatItWouldLeave(t *testing.T) {
	w := newWorld(t)
	w.limits.MaxFile = 1000
	w.write("app.db", noise(2000), "app.db-wal", "1", "a.txt", "first")
	w.save()
	w.write("a.txt", "second")
	w.save()
	w.write("app.db-wal", "2")
	expectList(t, "restored", w.undo("").Restored, "a.txt")
}

// A check drops the cache, which is all that knows what the last scan took.
func TestLargeIgnoredFilesAreStillSavedAfterACheck(t *testing.T) {
	w := newRepository(t)
	w.limits.MaxProject = 32 << 20
	w.write(".gitignore", "*.db\n*.csv\n", "prices.csv", noise(1<<20+1))
	for range 4 {
		w.write("app.db", noise(2<<20))
		w.save()
	}
	w.must(w.past().Verify())
	w.roundTrip()
}
