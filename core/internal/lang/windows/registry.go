package windows

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// RemoveKey reports the deletion of a registry key with all below it. A hive and
// the keys that hold the system's own settings cannot be made again.
func RemoveKey(p trace.Process, key string) {
	parts := strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return strings.ContainsRune(`\/:*`, r) })
	if len(parts) == 0 {
		return
	}
	ownSettings := word.In(parts[0], "hkcu hkey_current_user") && len(parts) > 2
	const sharedKeys = "microsoft windows currentversion classes policies"
	if !ownSettings || len(parts) <= 5 && word.In(parts[len(parts)-1], sharedKeys) {
		p.Perform(effect.RemoveFromSystem)
	}
}
