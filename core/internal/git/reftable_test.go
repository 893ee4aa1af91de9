package git

import (
	"testing"

	"safety-net/core/host"
)

// Git 2.56 wrote the tables. In sha256, other refs come before HEAD.
func TestReftableHead(t *testing.T) {
	for folder, want := range map[string]string{"stacked": "refs/heads/feature/x", "sha256": "refs/heads/main", "detached": "", "missing": ""} {
		if got := ReftableHead(host.Current(), "testdata/"+folder); got != want {
			t.Errorf("%s: got %q, want %q", folder, got, want)
		}
	}
}
