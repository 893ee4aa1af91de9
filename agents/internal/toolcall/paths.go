package toolcall

import (
	"cmp"
	"encoding/hex"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/host/paths"
)

// PlainPaths reads paths as lenient file tools do. They decode a file URL, and
// may drop a leading "@", so both spellings of that are judged.
func PlainPaths(c *call.Call) {
	for i, file := range c.Files {
		if strings.HasPrefix(file.Path, "file://") {
			c.Files[i].Path = fromFileURL(file.Path)
		} else if bare, marked := strings.CutPrefix(file.Path, "@"); marked && bare != "" {
			file.Path = bare
			c.Files = append(c.Files, file)
		}
	}
}

// SearchOf is a search of what a path or a pattern names, or else of the call's folder.
func SearchOf(pattern string) call.File {
	file := call.File{Action: call.Search, Path: cmp.Or(pattern, ".")}
	if magic := strings.IndexAny(pattern, "*?[{"); magic >= 0 {
		folder := pattern[:strings.LastIndexAny(pattern[:magic], `/\`)+1]
		file.Path, file.Glob = cmp.Or(folder, "."), pattern[len(folder):]
	}
	return file
}

func fromFileURL(address string) string {
	return withoutSlashBeforeDrive(unescape(strings.TrimPrefix(strings.TrimPrefix(address, "file://"), "localhost")))
}

// withoutSlashBeforeDrive respells "/c:/Users", as URLs and editors have it.
func withoutSlashBeforeDrive(name string) string {
	if rest := strings.TrimPrefix(name, "/"); paths.HasDrive(rest) {
		return rest
	}
	return name
}

// unescape decodes %XX. net/url would cost every call time at start-up.
func unescape(text string) string {
	parts := strings.Split(text, "%")
	for i, part := range parts[1:] {
		if decoded, _ := hex.DecodeString(part[:min(len(part), 2)]); len(decoded) == 1 {
			parts[i+1] = string(decoded) + part[2:]
		} else {
			parts[i+1] = "%" + part
		}
	}
	return strings.Join(parts, "")
}
