package checkpoint

import (
	"os"

	"safety-net/core/place"
)

// Roots lists the folders that have a store. Unlike [Usages], it measures nothing.
func Roots(places *place.Map) (roots []string) {
	entries, _ := os.ReadDir(AllStores(places)) // none, if there is no such folder
	for _, entry := range entries {
		if root, err := os.ReadFile(AllStores(places) + "/" + entry.Name() + "/" + rootFile); err == nil {
			roots = append(roots, string(root))
		}
	}
	return roots
}
