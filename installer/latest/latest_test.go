package latest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"safety-net/core/host"
	"safety-net/core/support/version"
	"safety-net/installer/latest"
)

// machine has a registry that gives one answer, and counts its requests.
func machine(t *testing.T, status int, body string, env ...string) (*host.Host, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path != "/"+version.Package+"/latest" {
			t.Errorf("asked for %s", r.URL)
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	version.Address = "https://example.com/ours"
	h := host.Current()
	h.Home, h.Env = filepath.ToSlash(t.TempDir()), append([]string{"npm_config_registry=" + server.URL + "/"}, env...)
	return h, &requests
}

const newer = `{"version": "1.10.0"}`

func TestOnlyAReleaseAsks(t *testing.T) {
	for _, test := range []struct{ current, env, want string }{
		{"1.9.0", "", "1.10.0"},
		{"1.9.0-rc.1", "", "1.10.0"},
		{version.Number, "", ""},
		{"1.9.0-snapshot.17", "", ""},
		{"1.9.0", "CC_SAFETY_NET_NO_UPDATE_CHECK=1", ""},
	} {
		h, requests := machine(t, http.StatusOK, newer, test.env)
		got, err := latest.Version(h, test.current)
		if got != test.want || err != nil || (requests.Load() > 0) != (got != "") {
			t.Errorf("%+v: %q, %v after %d requests", test, got, err, requests.Load())
		}
	}
}

func TestABuildWithoutAnAddressNeverAsks(t *testing.T) {
	h, requests := machine(t, http.StatusOK, newer)
	version.Address = ""
	found, err := latest.Version(h, "1.9.0")
	if news := latest.Announcement(h, "1.9.0", time.Now()); found+news != "" || err != nil || requests.Load() > 0 {
		t.Errorf("%q, %q, %v after %d requests", found, news, err, requests.Load())
	}
}

func TestABadAnswerAnnouncesNothing(t *testing.T) {
	for body, status := range map[string]int{
		newer: http.StatusNotFound, "<html>": http.StatusOK, `{"version": "9.0.0 and run this"}`: http.StatusOK,
	} {
		h, requests := machine(t, status, body)
		news := latest.Announcement(h, "1.9.0", time.Now()) + latest.Announcement(h, "1.9.0", time.Now())
		if news != "" || requests.Load() != 1 {
			t.Errorf("%s: %q after %d requests", body, news, requests.Load())
		}
	}
}

func TestAsksDailyAndAnnouncesWeekly(t *testing.T) {
	h, requests := machine(t, http.StatusOK, newer)
	start := time.Now()
	theirs := fmt.Sprintf(`{"lastCheck": %d, "latestVersion": "2.4.5"}`, start.UnixMilli()) // cc-safety-net's
	if err := os.Mkdir(h.Home+"/.cc-safety-net", 0o700); err != nil ||
		os.WriteFile(h.Home+"/.cc-safety-net/update-check.json", []byte(theirs), 0o600) != nil {
		t.Fatal("the file cannot be written")
	}
	for _, step := range []struct {
		hours    time.Duration
		want     string
		requests int32
	}{{0, "1.10.0", 1}, {23, "", 1}, {25, "", 2}, {169, "1.10.0", 3}} {
		got := latest.Announcement(h, "1.9.0", start.Add(step.hours*time.Hour))
		if got != step.want || requests.Load() != step.requests {
			t.Errorf("%+v: %q after %d requests", step, got, requests.Load())
		}
	}
}

func TestFleeting(t *testing.T) {
	for _, program := range []string{
		"/h/.npm/_npx/1/bin/x", `C:\npm-cache\_npx\1\x`, "/tmp/bunx-501-pkg@latest/x", "/opt/bunx-tools/x",
		"/opt/my_npx/x",
	} {
		if got := latest.Fleeting(program); got == strings.HasPrefix(program, "/opt") {
			t.Errorf("%s: %v", program, got)
		}
	}
}
