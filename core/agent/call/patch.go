package call

import "strings"

// ReadPatch lists the operations of a patch in the "*** Begin Patch" format.
// It accepts whatever the most lenient agent does: loose spacing, any case, and
// no opening line.
func ReadPatch(text string) []File {
	var files []File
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
			files = append(files, File{Action: Edit, Path: name})
			if verb == "add file" {
				files[open].Action = Write
			}
		case "delete file":
			closeFile()
			files = append(files, File{Action: Delete, Path: name})
		case "move to":
			if open >= 0 {
				files = append(files, File{Action: Move, Path: files[open].Path, To: name})
			}
		case "move file":
			closeFile()
			from, to, _ := strings.Cut(name, "->")
			files = append(files, File{Action: Move, Path: strings.TrimSpace(from), To: strings.TrimSpace(to)})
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
