package configfile_test

import (
	"fmt"
	"strings"
	"testing"

	"safety-net/core/host/hosttest"
	"safety-net/core/policy/configfile"
)

func TestTarget(t *testing.T) {
	const name = hosttest.Project + "/policy.json"
	chain := hosttest.Files{name: "-> 0/policy.json", "41/policy.json": "-> ~/policy.json"}
	for i := range 41 {
		chain[fmt.Sprint(i, "/policy.json")] = fmt.Sprint("-> ../", i+1, "/policy.json")
	}
	for want, files := range map[string]hosttest.Files{
		name:                                {},
		hosttest.Project + "/a/policy.json": {name: "-> a/policy.json"},
		hosttest.Project + "/team.json":     {name: "-> team.json", "team.json": `{"version": 1}`},
		"outside the project":               {name: "-> out/../policy.json", "out": "-> ~/a/b", "~/a/b/c": ""},
		"in git's own folder":               {name: "-> vendor/lib/.GIT/policy.json"},
		"not a policy.json":                 {name: "-> package.json", "package.json": `{"version": "1"}`},
		"cannot be followed":                chain,
	} {
		got, err := configfile.Target(hosttest.Linux(files), hosttest.Project, name)
		if got != want && (err == nil || want[0] == '/' || !strings.Contains(err.Error(), want)) {
			t.Errorf("got %q and %v, want %s", got, err, want)
		}
	}
}
