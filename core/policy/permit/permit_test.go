package permit_test

import (
	"testing"
	"time"

	"safety-net/core/host"
	"safety-net/core/policy/permit"
)

func TestPermits(t *testing.T) {
	store, now := permit.Store{Host: &host.Host{FS: host.OS{}}, UserFolder: t.TempDir()}, time.Now()
	once, lasting := permit.Fingerprint("a", "bc"), permit.Fingerprint("ab", "c")
	for fingerprint, period := range map[string]time.Duration{once: 0, lasting: time.Hour} {
		if _, err := store.Grant(fingerprint, "id", period, now); err != nil {
			t.Fatal(err)
		}
	}
	raced := store.Find(once, "slower", now)
	for i, step := range []struct {
		fingerprint, callID string
		after               time.Duration
		want                bool
	}{
		{once, "1", 25 * time.Hour, false},
		{once, "1", 0, true},
		{once, "1", time.Second, true}, // the same call, at a second hook
		{once, "2", time.Second, false},
		{once, "1", time.Minute, false},
		{lasting, "1", 0, true},
		{lasting, "2", 59 * time.Minute, true},
		{lasting, "3", time.Hour, false},
	} {
		p := store.Find(step.fingerprint, step.callID, now.Add(step.after))
		if got := p != nil && store.Use(p, step.callID, now.Add(step.after)); got != step.want {
			t.Errorf("step %d: got %v", i, got)
		}
	}
	if store.Use(raced, "slower", now) {
		t.Error("two calls used one permit")
	}
	if _, err := store.Grant("../policy", "id", 0, now); err == nil {
		t.Error("a fingerprint was taken as a path")
	}
}
