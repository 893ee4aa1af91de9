package conformance_test

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"safety-net/conformance/internal/scratch"
)

var (
	// consoleBlock finds an example, and the scene that a comment above it may name.
	consoleBlock = regexp.MustCompile("(?s)(?:<!-- scene: (\\w+) -->\n)?```console\n(.*?)```")
	// typed finds the commands in an example. Only these two programs are ever run, because
	// `explain` prints the destructive commands that it traces after a "$" as well.
	typed = regexp.MustCompile(`(?m)^\$ ((?:safety-net|cat) .*)\n`)
	// varying finds what differs from run to run: ids, dates and times.
	varying = regexp.MustCompile(`\b[0-9a-f]{12,40}\b|\d{4}-\d\d-\d\d|\d\d:\d\d(:\d\d)?`)
)

// TestTheManualsExamples runs every `console` block. The blocks of a page run in order, in one
// new home. A scene is a function in testdata/scenes.sh that prepares what its example needs.
func TestTheManualsExamples(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are for a POSIX shell")
	}
	t.Parallel()
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("the manual is missing: %v", err)
	}
	for _, page := range append(pages, "../README.md", "../CHANGELOG.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		blocks := consoleBlock.FindAllStringSubmatch(string(text), -1)
		if len(blocks) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			runExamples(t, blocks)
		})
	}
}

func runExamples(t *testing.T, blocks [][]string) {
	home := scratch.NewHome(t, "ada")
	home.Must(build())
	scenes, err := filepath.Abs("testdata/scenes.sh")
	home.Must(err)
	home.Env = append(home.Env, "PATH="+builtFolder+":/usr/bin:/bin")
	play := func(scene string) { home.Run("/bin/sh", "-ec", `. "$0"; `+scene, scenes) }

	play("project")
	for _, block := range blocks {
		play(block[1])
		outputs := typed.Split(block[2], -1)
		if outputs[0] != "" {
			t.Fatalf("an example must start with safety-net or cat:\n%s", block[2])
		}
		for i, line := range typed.FindAllStringSubmatch(block[2], -1) {
			command, want := line[1], outputs[i+1]
			// Some examples show a failure. The output tells which, so the status is not needed.
			output, _ := home.Command("/bin/sh", "-c", command).CombinedOutput()
			got := strings.ReplaceAll(string(output), home.Dir, "/home/ada")
			if !showsOutput(want, got) {
				t.Errorf("$ %s\n%s\nThe manual has:\n%s", command, got, want)
			}
		}
	}
}

// showsOutput reports whether an example matches what was printed. In it, "…" stands for any text.
func showsOutput(example, output string) bool {
	steady := func(text string) string { return varying.ReplaceAllString(strings.TrimSpace(text), "#") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(steady(example)), "…", ".*")
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(steady(output))
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	pages, _ := filepath.Glob("../docs/*.md") // The pattern is valid.
	for _, page := range pages {
		if !strings.Contains(string(readme), "](docs/"+filepath.Base(page)+") |") {
			t.Errorf("the README's table lacks %s", page)
		}
	}
}
