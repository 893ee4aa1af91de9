package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"safety-net/core/audit"
	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/policy"
)

var now = time.Date(2027, 1, 10, 12, 0, 0, 0, time.UTC)

func record(command, callID string, when time.Time) audit.Record {
	c := guard.Command(command, hosttest.Project)
	c.Session, c.ID, c.Agent = "s", callID, "codex"
	d := guard.Check(hosttest.Linux(nil), c)
	return audit.New(&d, when)
}

func add(t testing.TB, folder string, r audit.Record) audit.Appended {
	appended, err := audit.Append(folder, r)
	if err != nil {
		t.Error(err)
	}
	return appended
}

func commands(folder string, q audit.Query) (found []string, unreadable int) {
	records, unreadable := audit.Search(folder, q)
	for _, r := range records {
		found = append(found, r.Command)
	}
	return found, unreadable
}

func files(folder string) []string {
	found, _ := filepath.Glob(filepath.Join(folder, "*", "*", "*.jsonl"))
	return found
}

func TestReadsCCSafetyNetsLog(t *testing.T) {
	const samples = "../testdata/cc-safety-net/"
	data, err := os.ReadFile(samples + "output/logs.json")
	records, unreadable := audit.Search(samples+"home/.cc-safety-net/logs", audit.Query{All: true})
	same := func(r audit.Record, want gjson.Result) bool { return r.Line == want.Get("@ugly").Raw }
	if err != nil || unreadable > 0 || len(records) != 8 ||
		!slices.EqualFunc(records, gjson.ParseBytes(data).Array(), same) {
		t.Errorf("got %v, %d unreadable, %v", records, unreadable, err)
	}
}

func TestConcurrentCallsAreEachLoggedOnce(t *testing.T) {
	folder := t.TempDir()
	var all sync.WaitGroup
	for i := range 100 {
		all.Go(func() { add(t, folder, record(fmt.Sprint("echo ", i/2), fmt.Sprint("call", i/2), now)) })
	}
	all.Wait()
	// A lock that is not had in time may repeat a line, but never loses one.
	found, unreadable := commands(folder, audit.Query{All: true})
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(found)))); distinct != 50 || unreadable > 0 {
		t.Errorf("%d distinct records, %d unreadable", distinct, unreadable)
	}
}

func TestSecondDelivery(t *testing.T) {
	folder := t.TempDir()
	first := add(t, folder, record("git reset --hard", "1", now))
	again := add(t, folder, record("git reset --hard", "1", now.Add(time.Second)))
	add(t, folder, record("git clean -fd", "1", now.Add(2*time.Second)))
	add(t, folder, record("git reset --hard", "1", now.Add(time.Minute)))
	if found, _ := commands(folder, audit.Query{}); !first.First || again.ID != first.ID || len(found) != 3 {
		t.Errorf("%v, then %v; the log has %q", first, again, found)
	}
}

func TestTornLines(t *testing.T) {
	folder := t.TempDir()
	add(t, folder, record("echo 1", "", now))
	name := files(folder)[0]
	whole, _ := os.ReadFile(name)
	// cc-safety-net leaves a torn line joined to the next; we start a new one.
	if err := os.WriteFile(name, slices.Concat(whole[:60], whole, whole[:60]), 0o600); err != nil {
		t.Fatal(err)
	}
	add(t, folder, record("echo 2", "", now.Add(time.Second)))
	if found, unreadable := commands(
		folder,
		audit.Query{All: true},
	); !slices.Equal(found, []string{"echo 2", "echo 1"}) ||
		unreadable != 2 {
		t.Errorf("got %q, %d unreadable", found, unreadable)
	}
}

func TestSearchAcrossBlocksAndFiles(t *testing.T) {
	folder, r := t.TempDir(), record("ls", "", now)
	var want []string
	for i := range 3000 {
		r.Command, r.Session = fmt.Sprint(i), fmt.Sprint("s", i%2)
		r.Time = now.Add(time.Duration(i) * time.Minute).Format("2006-01-02T15:04:05.000Z")
		r.Reason = strings.Repeat("x", 500)
		if i%1000 == 500 {
			r.Reason = strings.Repeat("x", 600_000) // longer than two blocks
		}
		add(t, folder, r)
		want = append(want, r.Command)
	}
	slices.Reverse(want)
	for _, limit := range []int{1, 7, 1500, 3000} {
		if found, unreadable := commands(
			folder,
			audit.Query{All: true, Limit: limit},
		); !slices.Equal(found, want[:limit]) ||
			unreadable > 0 {
			t.Errorf("limit %d: %d records, %d unreadable", limit, len(found), unreadable)
		}
	}
}

func TestPrune(t *testing.T) {
	folder := t.TempDir()
	for _, age := range []int{0, 7, 8, 60} {
		add(t, folder, record(fmt.Sprint("echo ", age), "", now.AddDate(0, 0, -age)))
	}
	for name, day := range map[string]string{"old": "2020-01-01", "copied": "2027-01-09"} {
		path, longAgo := filepath.Join(folder, name+".jsonl"), now.AddDate(-1, 0, 0)
		if os.WriteFile(path, []byte(`{"ts":"`+day+`T00:00:00Z","command":"`+name+`"}`), 0o600) != nil ||
			os.Chtimes(path, longAgo, longAgo) != nil {
			t.Fatal("cannot write", path)
		}
	}
	prune := func(p policy.Policy, when time.Time, want string) {
		t.Helper()
		err := audit.Prune(folder, &p, when)
		if found, _ := commands(folder, audit.Query{All: true}); err != nil || strings.Join(found, ",") != want {
			t.Errorf("got %q, %v", found, err)
		}
	}
	prune(policy.Policy{RetentionDays: 7, RetentionUnsure: true}, now, "echo 0,copied,echo 7,echo 8,echo 60,old")
	prune(policy.Policy{RetentionDays: 7}, now, "echo 0,copied,echo 7")
	prune(policy.Policy{RetentionDays: 1}, now.Add(time.Hour), "echo 0,copied,echo 7") // once a day
	prune(policy.Policy{RetentionDays: 1}, now.AddDate(0, 0, 1), "echo 0")
}

func BenchmarkSearch(b *testing.B) {
	folder := b.TempDir()
	add(b, folder, record("git reset --hard", "", now))
	line, _ := os.ReadFile(files(folder)[0])
	if err := os.WriteFile(files(folder)[0], slices.Repeat(line, 200_000), 0o600); err != nil {
		b.Fatal(err)
	}
	for name, q := range map[string]audit.Query{
		"defaults": {Limit: 20}, "no match": {Limit: 20, Agent: "cursor"}, "suspect": {Limit: 20, Suspect: true},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				audit.Search(folder, q)
			}
		})
	}
}
