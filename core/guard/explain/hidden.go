package explain

import (
	"strings"

	"safety-net/core/redact"
)

// assignedSecrets hides the credentials that a command spells out, wherever its
// variables carry them: in `TOKEN=abc; curl -u $TOKEN` the second step has the
// value without the name that gives it away.
func assignedSecrets(command string) *strings.Replacer {
	const shortest = 4
	var pairs []string
	for _, value := range redact.Values(command) {
		if value = strings.Trim(value, `"'`); len(value) >= shortest {
			pairs = append(pairs, value, redact.Mask)
		}
	}
	return strings.NewReplacer(pairs...)
}
