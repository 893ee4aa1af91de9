package conformance_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"safety-net/conformance/internal/scratch"
)

func TestAReleaseLooksForUpdates(t *testing.T) {
	var requests atomic.Int32
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, `{"version": "1.1.0"}`)
	}))
	defer registry.Close()
	home := scratch.NewHome(t, "ann")
	home.Env = append(home.Env, "npm_config_registry="+registry.URL)
	const flags = "-ldflags=-X safety-net/core/support/version.Number=1.0.0 " +
		"-X safety-net/core/support/version.Address=https://example.com/ours"
	build := exec.Command("go", "build", "-o", home.Path("bin")+"/", flags, "safety-net/cli/cmd/safety-net")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	home.Must(build.Run())
	run := func(line string) string { return home.Run(home.Path("bin/safety-net"), strings.Fields(line)...) }

	for _, line := range []string{"install --claude-code", "doctor --skip-update-check", "hook --claude-code"} {
		if run(line); requests.Load() > 0 {
			t.Fatalf("%s asked the registry", line)
		}
	}
	news := map[string]string{
		"doctor": "1.0.0 → 1.1.0", "doctor --json": `"updateAvailable": true`, "update": "1.0.0 → 1.1.0", "rule doc": "\nUPDATE_AVAILABLE: safety-net v1.1.0",
	}
	for line, want := range news {
		if output := run(line); !strings.Contains(output, want) {
			t.Errorf("%s printed %s", line, output)
		}
	}
	registry.Close()
	for line, unwanted := range news {
		if output := run(line); strings.Contains(output, unwanted) {
			t.Errorf("with no registry, %s printed %s", line, output)
		}
	}
}
