package makefile

import (
	"strings"

	"safety-net/core/word"
)

// lineBreak separates the lines of a script that must run in one shell.
const lineBreak = "\x1e"

// FromJustfile rewrites the plain parts of a justfile as a makefile: recipes,
// their dependencies, and variables that are set to a string. A recipe's
// parameters stay unknown.
func FromJustfile(text string) string {
	var out strings.Builder
	interpolate := strings.NewReplacer("$", "$$", "{{ ", "$(", " }}", ")", "{{", "$(", "}}", ")")
	inScript := false // a recipe that starts with "#!" is one script
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		name, value, isAssignment := strings.Cut(strings.TrimPrefix(trimmed, "export "), ":=")
		header, dependencies, isRecipe := strings.Cut(trimmed, ":")
		switch {
		case trimmed == "":
		case line[0] == ' ' || line[0] == '\t':
			if inScript = inScript || strings.HasPrefix(trimmed, "#!"); inScript && !strings.HasPrefix(trimmed, "#") && !strings.HasSuffix(trimmed, `\`) {
				out.WriteString("\t" + interpolate.Replace(trimmed) + lineBreak + "\\\n")
			} else if !strings.HasPrefix(trimmed, "#") {
				out.WriteString("\t" + interpolate.Replace(trimmed) + "\n")
			}
		case isAssignment:
			if value = strings.TrimSpace(value); len(value) < 2 || !strings.ContainsAny(value[:1], `"'`) || strings.Count(value, value[:1]) != 2 {
				value = word.Output
			}
			out.WriteString("\n" + name + " := " + interpolate.Replace(strings.Trim(value, `"'`)) + "\n")
		case isRecipe && trimmed[0] != '#' && trimmed[0] != '[' && strings.TrimSpace(header) != "":
			inScript = false
			out.WriteString("\n" + strings.TrimPrefix(strings.Fields(header)[0], "@") + ":" + strings.NewReplacer("(", " ", ")", " ", "=", " ").Replace(dependencies) + "\n")
		}
	}
	return out.String()
}
