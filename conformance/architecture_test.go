package conformance_test

import (
	"os"
	"os/exec"
	"path/filepath"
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

// stages are core's pipeline, by folder. None imports a later one.
var stages = []string{
	"internal/effect", "internal/trace", "internal/lang", "internal/program",
	"checkpoint", "internal/facts", "internal/judge", "guard", "audit", "hook",
}

// stageOf is the place of a package in the pipeline, or -1. The catalog is data,
// which every stage may consult.
func stageOf(pkg string) int {
	if strings.HasSuffix(pkg, "/catalog") {
		return -1
	}
	return slices.IndexFunc(stages, func(stage string) bool { return strings.HasPrefix(pkg+"/", "safety-net/core/"+stage+"/") })
}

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
				stageOf(packages[0]) >= 0 && stageOf(imported) > stageOf(packages[0]):
				t.Errorf("%s imports %s", packages[0], imported)
			}
		}
	}
}

// Tracing states facts and the judge decides, so neither may reach into the other's job.
func TestOnlyTheJudgeDecides(t *testing.T) {
	tracing := []string{"safety-net/core/internal/trace", "safety-net/core/internal/lang/...", "safety-net/core/internal/program/..."}
	for _, linked := range goList(t, append([]string{"-deps"}, tracing...)...) {
		if linked == "safety-net/core/rule" || linked == "safety-net/core/policy" {
			t.Errorf("tracing depends on %s", linked)
		}
	}
	for _, name := range goList(t, "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, "safety-net/core/internal/judge") {
		if source, err := os.ReadFile(name); err != nil || strings.Contains(string(source), ".Args") {
			t.Errorf("%s reads a command's arguments (%v)", name, err)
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
	unwanted := regexp.MustCompile(`^(net|net/.*|safety-net/(installer|instructions|rulebook-fetch).*)$|json5|goldmark|cobra|x/term|dashboard`)
	for _, linked := range goList(t, "-deps", "safety-net/cli/cmd/safety-net-hook") {
		if unwanted.MatchString(linked) {
			t.Errorf("safety-net-hook links %s", linked)
		}
	}
}

// A panic on a goroutine that was started any other way would leave the agent without a reply.
func TestTheHookStartsGoroutinesOnlyInBackground(t *testing.T) {
	direct := regexp.MustCompile(`(?m)^\s*go \w|sync\.WaitGroup|\.AfterFunc\(|errgroup`)
	const ownFiles = `{{if .Module}}{{if .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}{{end}}`
	// The full program also runs the report on instructions, at the start of a session.
	for _, name := range goList(t, "-deps", "-f", ownFiles, "safety-net/cli/cmd/safety-net-hook", "safety-net/instructions/...") {
		source, err := os.ReadFile(name)
		if name == "" || filepath.Base(filepath.Dir(name)) == "background" {
			continue
		}
		if found := direct.Find(source); err != nil || found != nil {
			t.Errorf("%s starts a goroutine with %q (%v)", name, found, err)
		}
	}
}
