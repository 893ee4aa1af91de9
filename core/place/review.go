package place

import (
	"path"
	"strings"

	"safety-net/core/paths"
)

// NeedsReview reports whether a path in the project says how it is built for
// release or deployed.
func NeedsReview(inProject string) bool {
	for _, folder := range []string{".github/workflows", "terraform", "k8s", "kubernetes", "helm"} {
		if paths.Below(folder, inProject) {
			return true
		}
	}
	name := path.Base(inProject)
	ext := path.Ext(name)
	isCompose := strings.HasPrefix(name, "docker-compose") || strings.HasPrefix(name, "compose")
	return strings.HasPrefix(name, "Dockerfile") || name == ".gitlab-ci.yml" || ext == ".tf" ||
		isCompose && (ext == ".yml" || ext == ".yaml")
}

// IsMigration reports whether a path in the project is a database migration.
func IsMigration(inProject string) bool { return paths.Below("migrations", inProject) }
