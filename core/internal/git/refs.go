package git

import (
	"strings"

	"safety-net/core/host"
)

// TopRefFolders are those of [RefFolders] that every repository has.
func TopRefFolders() []string { return []string{"refs/heads", "refs/tags"} }

// RefFolders lists the folders that hold a repository's branches and tags, by their
// paths below the common git folder. Git changes a ref by renaming a file, so the time
// of one of these folders changes with it.
func RefFolders(h *host.Host, common string) []string {
	folders := TopRefFolders()
	for i := 0; i < len(folders); i++ {
		entries, _ := h.FS.ReadDir(common + "/" + folders[i])
		for _, entry := range entries {
			if entry.IsDir() {
				folders = append(folders, folders[i]+"/"+entry.Name())
			}
		}
	}
	return folders
}

// LooseRefs lists the refs that have a file in those folders, as the file packed-refs would.
func LooseRefs(h *host.Host, common string, folders []string) []byte {
	const longest = 4 << 10
	var list []byte
	for _, folder := range folders {
		entries, _ := h.FS.ReadDir(common + "/" + folder)
		for _, entry := range entries {
			name := folder + "/" + entry.Name()
			if entry.IsDir() || strings.HasSuffix(name, ".lock") {
				continue
			}
			value, _ := h.FS.ReadFile(common+"/"+name, longest)
			if id := strings.TrimSpace(string(value)); IsID(id) {
				list = append(list, id+" "+name+"\n"...)
			}
		}
	}
	return list
}

// ParseRefs reads the branches and tags in such a list. A later line overrides an earlier one.
func ParseRefs(list string) map[string]string {
	refs := map[string]string{}
	for line := range strings.Lines(list) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(name, "refs/heads/") || strings.HasPrefix(name, "refs/tags/") {
			refs[name] = id
		}
	}
	return refs
}

// IsID reports whether text is the whole id of an object.
func IsID(text string) bool {
	return (len(text) == 2*sha1Size || len(text) == 2*sha256Size) && strings.Trim(text, "0123456789abcdef") == ""
}
