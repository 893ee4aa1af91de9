package audit

import (
	"testing"
	"time"

	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
)

// A call and its result reach different hook entries, as one call does that is delivered twice.
func TestTheOutputOfACallWithNoIDIsLogged(t *testing.T) {
	folder, now := t.TempDir(), time.Now()
	d := guard.Check(hosttest.Linux(nil), guard.Command("node server.js", hosttest.Project))
	before, after := New(&d, now), OfOutput(&d, []string{"API_KEY"}, true, now)
	before.Entry, after.Entry = "aaaaaaaa", "bbbbbbbb"
	for _, r := range []Record{before, after} {
		if logged, err := Append(folder, r); err != nil || logged.ID != r.ID {
			t.Errorf("the record with the reason %q was taken for a repeat (%v)", r.Reason, err)
		}
	}
}
