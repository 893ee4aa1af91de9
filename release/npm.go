package release

import (
	"embed"
	"io/fs"
	"slices"
	"strings"

	"safety-net/core/agent"
	"safety-net/core/support/version"
)

//go:embed npm
var wrapper embed.FS

// Packages is a folder for each npm package: "wrapper", which users name, and
// one for each platform, of which npm installs only the one that fits.
func (b *Build) Packages() Tree {
	t := Tree{}
	natives := map[string]string{}
	for platform, programs := range b.Programs {
		name, folder := version.Package+"-"+platform.String(), platform.String()
		natives[name] = b.Version
		t.include(folder, b.Licences)
		t.include(folder+"/bin", programs)
		t.addJSON(folder+"/package.json", b.manifest(name, "The programs of "+version.Package+" for "+folder+".",
			"os", []string{platform.OS}, "cpu", []string{platform.CPU},
			"preferUnplugged", true)) // Otherwise Yarn leaves the programs in a zip file.
	}
	placeholders := strings.NewReplacer("{{package}}", version.Package, "{{repository}}", version.Repository)
	// The files are embedded, so neither listing nor reading them can fail.
	files, _ := fs.Glob(wrapper, "npm/*")
	for _, file := range files {
		text, _ := wrapper.ReadFile(file)
		t.add("wrapper/"+strings.TrimPrefix(file, "npm/"), []byte(placeholders.Replace(string(text))))
	}
	t.addProgram("wrapper/cli.js", t["wrapper/cli.js"].Data)
	t["wrapper/LICENSE"] = b.Licences["LICENSE"]
	api := agent.Object{"types", "./api.d.ts", "default", "./api.js"}
	t.addJSON("wrapper/package.json", b.manifest(version.Package, version.Description,
		"type", "module", "bin", agent.Object{"safety-net", "cli.js"}, "types", "./api.d.ts",
		"exports", agent.Object{".", api, "./api", api, "./package.json", "./package.json"},
		"engines", agent.Object{"node", ">=18"}, "optionalDependencies", natives))
	return t
}

func (b *Build) manifest(name, description string, more ...any) agent.Object {
	return slices.Concat(agent.Object{
		"name", name, "version", b.Version, "description", description, "license", version.Licence, "author", version.Authors,
		"repository", agent.Object{"type", "git", "url", "git+" + version.Repository + ".git"},
	}, more)
}
