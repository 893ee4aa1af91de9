package scan

import (
	"os"

	"safety-net/core/host/place"
)

// TooWide reports whether a folder that is no repository is too large to be a project,
// as one that holds all of a person's projects is. It reads no more than it must.
func TooWide(top string) bool {
	left := 100_000
	for queue := []string{top}; len(queue) > 0 && left >= 0; queue = queue[1:] {
		dir, err := os.Open(queue[0])
		if err != nil {
			continue
		}
		entries, _ := dir.ReadDir(left + 1) // what cannot be listed is not saved either
		dir.Close()
		left -= len(entries)
		for _, entry := range entries {
			if entry.IsDir() && !place.IsHistory(entry.Name()) && !place.IsBuildFolder(entry.Name()) {
				queue = append(queue, queue[0]+"/"+entry.Name())
			}
		}
	}
	return left < 0
}
