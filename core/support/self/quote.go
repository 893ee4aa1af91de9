package self

import (
	"strings"

	"safety-net/core/host"
	"safety-net/core/support/word"
)

// Quote writes arguments so that they can be pasted into this machine's shell.
//
// On Windows that may be PowerShell, cmd or Git Bash, and all three understand double
// quotes. A text that those would not protect is quoted for PowerShell.
func Quote(h *host.Host, args ...string) string {
	if !h.Windows {
		return word.Quote(args...)
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = quoteForWindows(arg)
	}
	return strings.Join(quoted, " ")
}

func quoteForWindows(text string) string {
	switch {
	case strings.ContainsAny(text, "\"“”„$`%!") || strings.HasSuffix(text, `\`):
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
	case word.Quote(text) != text || strings.ContainsAny(text, "^,@‘’‚‛"):
		return `"` + text + `"`
	}
	return text
}

// Program is [Quote] for the path that starts a command. PowerShell takes a command that
// starts with a quote for a string, so on Windows only the names that need it are quoted.
func Program(h *host.Host, path string) string {
	if !h.Windows {
		return word.Quote(path)
	}
	names := strings.Split(h.Path(path), "/")
	for i, name := range names {
		if name != "" {
			names[i] = quoteForWindows(name)
		}
	}
	return strings.Join(names, "/")
}
