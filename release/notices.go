package release

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// NoticesFile holds the licences of all that the programs link.
const NoticesFile = "THIRD_PARTY_NOTICES"

// Notices gathers them for every system. A module that has none is an error.
func Notices() (Tree, error) {
	// Each package that is not ours prints its module's name, a tab and the module's folder.
	const format = `{{if .Standard}}The Go standard library{{"\t"}}{{.Root}}` +
		`{{else if not .Module.Main}}{{.Module}}{{"\t"}}{{.Module.Dir}}{{end}}`
	folders := map[string]string{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", format, "safety-net/cli/cmd/...")
		list.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
		list.Stderr = os.Stderr
		output, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		for line := range strings.Lines(string(output)) {
			module, folder, _ := strings.Cut(strings.TrimSpace(line), "\t")
			folders[module] = folder
		}
	}
	text := "safety-net's programs include the software below, under these terms.\n"
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		terms, err := termsIn(folders[module])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", module, err)
		}
		text += "\n" + strings.Repeat("=", 78) + "\n" + module + "\n" + terms
	}
	t := Tree{}
	t.add(NoticesFile, []byte(text))
	return t, nil
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

func termsIn(folder string) (terms string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if !entry.IsDir() && licenceName.MatchString(entry.Name()) {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return "", err
			}
			terms += "\n" + string(text)
		}
	}
	if terms == "" {
		return "", fmt.Errorf("there is no licence in %s", folder)
	}
	return terms, nil
}
