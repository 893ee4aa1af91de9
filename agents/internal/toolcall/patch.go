package toolcall

import (
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
)

// patchesIn reads a patch from every text in a tool's input, since agents do
// not agree on the field.
func patchesIn(input gjson.Result) []call.File {
	if input.Type != gjson.JSON {
		return readPatch(input.Str)
	}
	var files []call.File
	input.ForEach(func(_, value gjson.Result) bool {
		files = append(files, readPatch(value.Str)...)
		return true
	})
	return files
}

// readPatch lists the operations of a patch in the "*** Begin Patch" format.
// It accepts whatever the most lenient agent does: loose spacing, any case, and
// no opening line.
func readPatch(text string) []call.File {
	var files []call.File
	var before, after strings.Builder
	open := -1 // the file whose lines are being read
	closeFile := func() {
		if open >= 0 {
			files[open].Old, files[open].New = before.String(), after.String()
		}
		before.Reset()
		after.Reset()
		open = -1
	}
	for line := range strings.Lines(text) {
		switch verb, name := patchHeader(line); verb {
		case "add file", "update file":
			closeFile()
			open = len(files)
			files = append(files, call.File{Action: call.Edit, Path: name})
			if verb == "add file" {
				files[open].Action = call.Write
			}
		case "delete file":
			closeFile()
			files = append(files, call.File{Action: call.Delete, Path: name})
		case "move to":
			if open >= 0 {
				files = append(files, call.File{Action: call.Move, Path: files[open].Path, To: name})
			}
		case "move file":
			closeFile()
			from, to, _ := strings.Cut(name, "->")
			files = append(files, call.File{Action: call.Move, Path: strings.TrimSpace(from), To: strings.TrimSpace(to)})
		default:
			if line[0] == '-' || line[0] == ' ' {
				before.WriteString(line[1:])
			}
			if line[0] == '+' || line[0] == ' ' {
				after.WriteString(line[1:])
			}
		}
	}
	closeFile()
	return files
}

func patchHeader(line string) (verb, name string) {
	rest, marked := strings.CutPrefix(strings.TrimSpace(line), "***")
	if !marked {
		return "", ""
	}
	verb, name, _ = strings.Cut(rest, ":")
	name = strings.TrimSpace(name)
	if name == "" {
		return "", ""
	}
	return strings.ToLower(strings.Join(strings.Fields(verb), " ")), name
}
