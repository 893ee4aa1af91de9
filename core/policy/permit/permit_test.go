package permit_test

import (
	"cmp"
	"testing"
	"time"

	"safety-net/core/host"
	"safety-net/core/policy/permit"
	"safety-net/core/support/safefile"
)

func TestPermits(t *testing.T) {
	store, now := permit.Store{Host: &host.Host{FS: host.OS{}}, UserFolder: t.TempDir()}, time.Now()
	once, lasting := permit.Fingerprint("a", "bc"), permit.Fingerprint("ab", "c")
	for fingerprint, period := range map[string]time.Duration{once: 0, lasting: time.Hour} {
		if _, err := store.Grant(permit.Permit{Fingerprint: fingerprint}, period, now); err != nil {
			t.Fatal(err)
		}
	}
	raced := store.Find(once, nil, now)
	for i, step := range []struct {
		fingerprint, callID, entry string
		after                      time.Duration
		want                       bool
	}{
		{once, "1", "", 25 * time.Hour, false},
		{once, "1", "", 0, true},
		{once, "1", "plugin", time.Second, true},  // The same call reaches a second hook.
		{once, "1", "plugin", time.Second, false}, // Another call reuses the id.
		{once, "1", "", time.Second, false},
		{once, "2", "", time.Second, false},
		{once, "1", "third", time.Minute, false},
		{lasting, "1", "", 0, true},
		{lasting, "2", "", 59 * time.Minute, true},
		{lasting, "3", "", time.Hour, false},
	} {
		by, then := permit.Delivery{CallID: step.callID, Entry: step.entry}, now.Add(step.after)
		p := cmp.Or(store.Find(step.fingerprint, nil, then), store.JustSpent(step.fingerprint, by, then))
		if got := p != nil && store.Spend(p, by, then); got != step.want {
			t.Errorf("step %d: got %v", i, got)
		}
	}
	if store.Spend(raced, permit.Delivery{CallID: "slower"}, now) {
		t.Error("two calls used one permit")
	}
	if _, err := store.Grant(permit.Permit{Fingerprint: "../policy"}, 0, now); err == nil {
		t.Error("a fingerprint was taken as a path")
	}
}

func TestAPermitFromTheFirstReleaseHolds(t *testing.T) {
	store := permit.Store{Host: &host.Host{FS: host.OS{}}, UserFolder: t.TempDir()}
	const fingerprint = "0123456789abcdef0123456789abcdef"
	const stored = `{"version":1,"fingerprint":"` + fingerprint + `","id":"3fa9c2d1a70e8b42","once":false,` +
		`"expires":"2027-01-02T17:00:00Z"}`
	if err := safefile.Write(store.UserFolder+"/permits/"+fingerprint+".json", []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	then := time.Date(2027, 1, 2, 16, 0, 0, 0, time.UTC)
	if p := store.Find(fingerprint, []string{"a command"}, then); p == nil || len(store.List(then)) != 1 {
		t.Errorf("found %v", p)
	}
	if p := store.Find("another call", nil, then); p != nil {
		t.Errorf("another call found %v", p)
	}
}
