// Package skills holds the skills that teach an agent to use safety-net. They
// are written once, in the Agent Skills format, for every agent and the plugin.
package skills

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"
)

// Each file of text is the SKILL.md of the skill with the same name.
//
//go:embed text/*.md
var sources embed.FS

// placeholder stands for the program in the sources.
const placeholder = "{{safety-net}}"

// Codex ignores disable-model-invocation, and reads this file instead.
const (
	userInvoked     = "\ndisable-model-invocation: true\n"
	codexPolicyFile = "agents/openai.yaml"
	codexPolicy     = "policy:\n  allow_implicit_invocation: false\n"
)

// Names lists the skills. Each is also the name of its folder. None is plain
// "safety-net", which is the folder of the checkpoints skill that we replace.
func Names() []string {
	files, _ := fs.Glob(sources, "text/*.md") // the pattern is well formed
	for i, file := range files {
		files[i] = strings.TrimSuffix(path.Base(file), ".md")
	}
	return files
}

// Files holds a folder for each skill. command is how the agent's shell must
// spell our program, with any quoting that it needs.
func Files(command string) fs.FS {
	files := fstest.MapFS{}
	for _, name := range Names() {
		source, _ := sources.ReadFile("text/" + name + ".md") // Names has just found it
		// A checkout on Windows may have changed the line ends.
		text := strings.NewReplacer("\r\n", "\n", placeholder, command).Replace(string(source))
		files[name+"/SKILL.md"] = &fstest.MapFile{Data: []byte(text)}
		if strings.Contains(text, userInvoked) {
			files[name+"/"+codexPolicyFile] = &fstest.MapFile{Data: []byte(codexPolicy)}
		}
	}
	return files
}
