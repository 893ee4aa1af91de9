package place

import (
	"path"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/support/word"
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

// IsBuildFolder reports whether a folder of this name holds only what a build or
// a package manager can make again.
func IsBuildFolder(name string) bool {
	return word.In(name, "node_modules bower_components build dist out target obj coverage htmlcov __pycache__ "+
		".venv venv .tox .nox .mypy_cache .pytest_cache .ruff_cache .cache .parcel-cache .turbo .next .nuxt "+
		".svelte-kit .astro .angular .vite .gradle .dart_tool .terraform .nyc_output _build DerivedData Pods") ||
		strings.HasSuffix(name, ".egg-info")
}

// IsHistory reports whether a version control system keeps its own records under
// this name. Putting back an earlier copy of those would lose commits.
func IsHistory(name string) bool {
	return strings.HasPrefix(name, ".") && word.In(strings.ToLower(name), ".git .hg .jj .svn .sl .bzr")
}
