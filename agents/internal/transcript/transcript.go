// Package transcript reads an agent's record of a session, for what no payload tells.
package transcript

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/host"
	"safety-net/core/host/paths"
)

const maxSize = 256 << 20

// Mentioning yields each line of JSON in a file that holds a text. A file that
// cannot be read has none.
func Mentioning(h *host.Host, file, text string) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		records, _ := h.ReadText(h.Path(file), maxSize)
		for line := range strings.Lines(records) {
			if strings.Contains(line, text) && !yield(gjson.Parse(line)) {
				return
			}
		}
	}
}

// Listed is the folders in the indented Markdown list below a heading in a prompt.
func Listed(h *host.Host, prompt, heading string) []string {
	var folders []string
	_, list, _ := strings.Cut(prompt, "\n"+heading+"\n")
	for line := range strings.Lines(list) {
		item, isItem := strings.CutPrefix(line, "  - ")
		if !isItem {
			break
		}
		if folder := h.Path(strings.Trim(item, "`\r\n")); paths.IsAbs(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}
