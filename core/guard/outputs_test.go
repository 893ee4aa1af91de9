package guard_test

import (
	"testing"

	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
)

// A call that counts as read-only gets no checkpoint, so it must not be able to write.
func TestProgramsThatOnlySeemToRead(t *testing.T) {
	machine := hosttest.Linux(hosttest.Files{"print.sed": "1p\n", "write.sed": "w out\n"})
	isReadOnly := func(command string) bool {
		d := guard.Check(machine, guard.Command(command, hosttest.Project))
		return d.ReadOnly()
	}
	for reads, writes := range map[string]string{
		"uniq a":                   "uniq a b",
		"iconv -t ascii a":         "iconv -t ascii -o b a",
		"tree -H .":                "tree -R -L 1 -H .",
		"file a":                   "file -C -m magic",
		"cloc .":                   "cloc --strip-comments=nc .",
		"sed -n '/w/p; s/e/w/g' a": "sed -n '/w/w b' a",
		`sed -n "$FIRST,${LAST}p"`: "sed 's/^/touch /e' a",
		"sed -f print.sed a":       "sed -f write.sed a",
		"sed '1a e' a":             "sed -f missing.sed a",
		"yq .a a.yml":              "yq -s .a a.yml",
		"rg a":                     "rg --pre convert a",
		"curl -w '%{url}' a.test":  "curl -w '%output{b}' a.test",
		"curl -s a.test":           "curl -K options a.test",
		"go list ./...":            "go list -mod=mod ./...",
		"go env GOPATH":            "go env -u GOPATH",
		"date -d yesterday +%F":    "date -s yesterday",
		"hostname -f":              "hostname other",
		"/usr/bin/time -f %e ls":   "/usr/bin/time -o b ls",
		"strace -o /tmp/calls ls":  "valgrind --tool=callgrind ls",
	} {
		if !isReadOnly(reads) {
			t.Errorf("%s: it may write", reads)
		}
		if isReadOnly(writes) {
			t.Errorf("%s: it only reads", writes)
		}
	}
}

func TestWorkspaceFileAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"with a byte-order mark and CRLF": "\ufeffpackages:\r\n  - 'services/*'\r\n",
		"with other settings":             "---\ncatalog: {react: ^19}\npackages:\n- ./services/*/ # All of them.",
		"broken":                          "packages:\n\t- [services",
		"empty":                           "",
	} {
		machine := hosttest.Linux(hosttest.Files{
			"pnpm-workspace.yaml":       text,
			"services/api/package.json": `{"name": "api", "scripts": {"nuke": "git reset --hard"}}`,
		})
		d := guard.Check(machine, guard.Command("pnpm --filter api nuke", hosttest.Project))
		if ruleOf(&d) != "git.reset-hard" {
			t.Errorf("%s: got %s %s", name, d.Verdict, ruleOf(&d))
		}
	}
}
