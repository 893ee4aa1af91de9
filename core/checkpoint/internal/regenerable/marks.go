package regenerable

import (
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"safety-net/core/support/word"
)

func (f Folder) exists(at string) bool {
	_, err := f.files.Lstat(at)
	return err == nil
}

func (f Folder) text(at string) string {
	data, _ := f.files.ReadFile(at, 1<<20) // What cannot be read is no evidence.
	return string(data)
}

// isMarked reports whether a subfolder shows by itself that a tool has made it.
func (f Folder) isMarked(name string) bool {
	const (
		ownNames     = "node_modules bower_components __pycache__"
		marks        = "pyvenv.cfg conda-meta CMakeCache.txt meson-private"
		cacheTagText = "Signature: 8a477f597d28d172789f06886806bc55" // https://bford.info/cachedir/
	)
	if word.In(name, ownNames) {
		return true
	}
	folder := f.Path + "/" + name
	for mark := range strings.FieldsSeq(marks) {
		// CMake can be run in a folder of sources, which then has its cache too.
		if f.exists(folder+"/"+mark) && !f.exists(folder+"/CMakeLists.txt") {
			return true
		}
	}
	return strings.HasPrefix(f.text(folder+"/CACHEDIR.TAG"), cacheTagText)
}

// output says where a tool writes. Each list is separated by spaces, and each one
// that is given needs one match. Names may be patterns.
type output struct {
	folders string
	beside  string // the tool's project file, in the same folder
	naming  string // words in that file, which show that the tool is used
	holding string // a file that the tool leaves in the folder
}

var outputs = [...]output{
	{folders: "target", beside: "Cargo.toml pom.xml build.sbt project.clj"},
	{folders: "build .gradle .kotlin .cxx", beside: "build.gradle build.gradle.kts settings.gradle*"},
	{folders: "bin obj", beside: "*.csproj *.fsproj *.vbproj"},
	{folders: "_build deps", beside: "mix.exs"},
	{folders: "_build", beside: "dune-project rebar.config conf.py"},
	{folders: "build .dart_tool", beside: "pubspec.yaml"},
	{folders: ".build", beside: "Package.swift"},
	{folders: "Pods", beside: "Podfile"},
	{folders: "DerivedData", beside: "*.xcodeproj *.xcworkspace"},
	{folders: ".zig-cache zig-cache zig-out", beside: "build.zig"},
	{folders: ".stack-work dist-newstyle", beside: "*.cabal stack.yaml cabal.project"},
	{folders: "elm-stuff", beside: "elm.json"},
	{folders: "Library", beside: "ProjectSettings", holding: "ArtifactDB"},
	{folders: ".godot", beside: "project.godot"},
	{folders: "vendor", beside: "go.mod", holding: "modules.txt"},
	{folders: "vendor", beside: "composer.json", holding: "autoload.php"},
	{folders: "bundle", holding: "ruby/*/gems"},
	{folders: "dist", beside: ".goreleaser.y*ml"},
	{folders: "providers modules", beside: "../.terraform.lock.hcl"},
	{folders: "_site .jekyll-cache", beside: "_config.yml .eleventy.js eleventy.config.*"},
	{folders: "site", beside: "mkdocs.yml", holding: "sitemap.xml"},
	{folders: "public", beside: "hugo.toml hugo.yaml", holding: "sitemap.xml"},

	{folders: "build", beside: "setup.py pyproject.toml", holding: "lib lib.* bdist.* temp.*"},
	{folders: "dist", beside: "setup.py pyproject.toml", holding: "*.whl *.tar.gz"},
	{folders: "*.egg-info", holding: "PKG-INFO"},
	{folders: ".tox .nox", holding: "*/pyvenv.cfg"},
	{folders: "htmlcov", holding: "status.json"},

	{folders: "dist", beside: "package.json",
		naming: "vite webpack rollup esbuild parcel tsup tsdown unbuild astro @angular/cli @nestjs/cli " +
			"@vue/cli-service @rsbuild/core @rspack/cli microbundle"},
	{folders: "build", beside: "package.json",
		naming: "react-scripts @docusaurus/core @sveltejs/kit @remix-run/dev @react-router/dev"},
	{folders: "out", beside: "package.json", naming: "next", holding: "_next"},
	{folders: ".cache public", beside: "package.json", naming: "gatsby"},
	{folders: ".output", beside: "package.json", naming: "nuxt nitropack"},
	{folders: ".next .nuxt .svelte-kit .astro .angular .vite .turbo .parcel-cache .docusaurus .nyc_output " +
		"storybook-static", beside: "package.json"},
	{folders: "coverage", holding: "lcov.info lcov-report coverage-final.json .resultset.json"},
}

// isOutput reports whether a subfolder is where a tool that the project uses writes.
func (f Folder) isOutput(name string) bool {
	for i := range outputs {
		if o := &outputs[i]; matchesAny(o.folders, name) && f.shows(o, name) {
			return true
		}
	}
	return f.isTypeScriptOutput(name) || name == "bin" && f.holdsGoPrograms()
}

func (f Folder) shows(o *output, name string) bool {
	if o.holding != "" && f.find(f.Path+"/"+name, o.holding) == "" {
		return false
	}
	if o.beside == "" {
		return true
	}
	project := f.find(f.Path, o.beside)
	if project == "" || o.naming == "" {
		return project != ""
	}
	text := f.text(project)
	isNamed := func(tool string) bool { return strings.Contains(text, `"`+tool+`"`) }
	return slices.ContainsFunc(strings.Fields(o.naming), isNamed)
}

func matchesAny(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if matches, _ := path.Match(pattern, name); matches {
			return true
		}
	}
	return false
}

// find is the first path below a folder that matches one of the patterns, or "".
func (f Folder) find(folder, patterns string) string {
	for pattern := range strings.FieldsSeq(patterns) {
		first, rest, _ := strings.Cut(pattern, "/")
		for _, name := range f.matching(folder, first) {
			at := path.Clean(folder + "/" + name)
			if rest != "" {
				at = f.find(at, rest)
			}
			if at != "" && f.exists(at) {
				return at
			}
		}
	}
	return ""
}

func (f Folder) matching(folder, pattern string) (names []string) {
	if !strings.Contains(pattern, "*") {
		return []string{pattern}
	}
	entries, _ := f.files.ReadDir(folder) // What cannot be listed is no evidence.
	for _, entry := range entries {
		if matchesAny(pattern, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// isTypeScriptOutput reports whether a tsconfig.json beside a subfolder has it as its outDir.
func (f Folder) isTypeScriptOutput(name string) bool {
	for _, file := range [...]string{"tsconfig.json", "tsconfig.build.json"} {
		settings, err := hujson.Standardize([]byte(strings.TrimPrefix(f.text(f.Path+"/"+file), "\uFEFF") + "\n"))
		if err == nil && path.Clean(gjson.GetBytes(settings, "compilerOptions.outDir").Str) == name {
			return true
		}
	}
	return false
}

// holdsGoPrograms reports whether the bin folder of a Go module has nothing but compiled
// programs, which unlike scripts are never small.
func (f Folder) holdsGoPrograms() bool {
	const smallestProgram = 512 << 10
	if f.find(f.Path, "go.mod go.work") == "" {
		return false
	}
	entries, _ := f.files.ReadDir(f.Path + "/bin") // What cannot be listed is no evidence.
	for _, entry := range entries {
		info, err := f.files.Lstat(f.Path + "/bin/" + entry.Name())
		if err != nil || info.Size() < smallestProgram || info.Mode()&0o100 == 0 && path.Ext(entry.Name()) != ".exe" {
			return false
		}
	}
	return len(entries) > 0
}
