package destination

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Registry completes the target of a publication with the registry that the project
// names for npm or pnpm. Packages in other folders may each name their own, so a
// command that reaches any is left as it is.
func Registry(p trace.Process, tool string, line catalog.Line, given effect.Target) effect.Target {
	const elsewhere = "-w|--workspace|--workspaces|-ws|-r|--recursive|recursive|-F|--filter|--prefix|--userconfig"
	folder := cmp.Or(line.Value("@2"), ".")
	if !word.In(tool, "npm pnpm") || given.Host != "" || line.Has(elsewhere) || folder != "." {
		return given
	}
	s := search{Process: p}.inFolderWith("package.json")
	settings, scoped := s.read(".npmrc"), ""
	// A scope's registry outranks the general one, even where only the user's settings give it.
	if scope, _, isScoped := strings.Cut(s.field("package.json", "name"), "/"); isScoped {
		key := scope + ":registry"
		scoped = cmp.Or(s.field("package.json", "publishConfig."+gjson.Escape(key)), setting(settings, "", key),
			setting(s.read(s.Home()+"/.npmrc"), "", key))
	}
	address := cmp.Or(scoped, s.field("package.json", "publishConfig.registry"), setting(settings, "", "registry"))
	_, registry := effect.ParseConnection(address)
	given.Host = registry.Host
	return given
}
