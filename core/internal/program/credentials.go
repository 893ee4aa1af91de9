package program

import (
	"strings"

	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// namesCredential reports whether a setting such as app:dbPassword holds one.
func namesCredential(name string) bool {
	name = name[strings.LastIndexAny(name, ":./")+1:]
	upper := strings.ToUpper(name)
	return !strings.HasPrefix(name, "-") && secret.VariableName(name) ||
		strings.HasSuffix(upper, "DATABASE_URL") || word.In(upper, "REDIS_URL MONGODB_URI")
}
