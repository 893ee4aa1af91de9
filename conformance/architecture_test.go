package conformance_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func goList(t *testing.T, args ...string) []string {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

// layers lists, for each part of the tree, the others that it may import.
var layers = map[string]string{
	"core":           "",
	"agents":         "core",
	"installer":      "core",
	"instructions":   "core",
	"rulebook-fetch": "core",
	"cli":            "core agents installer instructions rulebook-fetch",
	"release":        "core agents installer",
	"benchmarks":     "core agents",
	"conformance":    "core agents installer instructions",
}

// stages are core's pipeline. None imports a later one.
var stages = []string{"trace", "program", "judge", "guard", "audit", "hook"}

func TestImportsPointOneWay(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "work") {
		packages := strings.Fields(line)
		from := strings.Split(packages[0]+"/", "/")[1:]
		allowed, known := layers[from[0]]
		if !known {
			t.Errorf("%s is in no layer", packages[0])
		}
		for _, imported := range packages[1:] {
			to := append(strings.Split(imported, "/"), "", "")
			switch {
			case to[0] != "safety-net":
			case to[1] != from[0] && !slices.Contains(strings.Fields(allowed), to[1]),
				from[0] == "agents" && to[1] == "agents" && from[1] != "all" && to[2] != "internal" && to[2] != from[1],
				from[0] == "core" && slices.Contains(stages, from[1]) && slices.Index(stages, to[2]) > slices.Index(stages, from[1]):
				t.Errorf("%s imports %s", packages[0], imported)
			}
		}
	}
}

func TestCoreUsesNoNetwork(t *testing.T) {
	if slices.Contains(goList(t, "-deps", "safety-net/core/..."), "net") {
		t.Error("core imports net")
	}
}

// The hook starts before every tool call, and pays for all that it links.
func TestTheHookLinksOnlyWhatItNeeds(t *testing.T) {
	unwanted := regexp.MustCompile(`^(net|net/.*|os/exec|safety-net/(installer|instructions|rulebook-fetch).*)$|toml|yaml|json5|goldmark|cobra|x/term|dashboard`)
	for _, linked := range goList(t, "-deps", "safety-net/cli/cmd/safety-net-hook") {
		if unwanted.MatchString(linked) {
			t.Errorf("safety-net-hook links %s", linked)
		}
	}
}
