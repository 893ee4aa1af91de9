// Package setting looks things up in an agent's own settings.
package setting

import (
	"path"
	"slices"

	"github.com/tidwall/gjson"

	"safety-net/core/host"
	"safety-net/core/support/jsonfile"
)

// MaxSize is the most that is read of a settings file.
const MaxSize = 4 << 20

// Read gives a JSON file, which may have comments. One that is missing or broken holds nothing.
func Read(h *host.Host, file string) gjson.Result {
	data, _ := h.FS.ReadFile(file, MaxSize)
	plain, err := jsonfile.Plain(string(data))
	if err != nil {
		return gjson.Result{}
	}
	return gjson.Parse(plain)
}

// FilesIn lists the JSON files in a folder, which need not exist, by name.
func FilesIn(h *host.Host, folder string) []string {
	var files []string
	entries, _ := h.FS.ReadDir(folder)
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".json" {
			files = append(files, folder+"/"+entry.Name())
		}
	}
	slices.Sort(files)
	return files
}

// System lists where Gemini CLI and its forks keep an administrator's settings: in
// the file that a variable names, or else in a folder whose name differs on macOS.
func System(h *host.Host, variable, folder, macFolder string) []string {
	if file := h.Getenv(variable); file != "" {
		return []string{h.Path(file)}
	}
	const name = "/settings.json"
	return []string{
		"/etc/" + folder + name, "/Library/Application Support/" + macFolder + name, "C:/ProgramData/" + folder + name,
	}
}

// Lists reports whether a list holds a name.
func Lists(list gjson.Result, name string) bool {
	return slices.ContainsFunc(list.Array(), func(item gjson.Result) bool { return item.Str == name })
}
