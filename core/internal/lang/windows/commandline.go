package windows

import (
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/trace"
)

// Quote joins arguments into a command line.
func Quote(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t") && !strings.Contains(arg, `"`) {
			quoted[i] = `"` + arg + `"`
		}
	}
	return strings.Join(quoted, " ")
}

// Split cuts a command line into arguments, as the C runtime does for a program.
func Split(line string) []string {
	var args []string
	var arg []byte
	quoted, started, slashes := false, false, 0
	for _, c := range []byte(line) {
		switch {
		case c == '"':
			arg, started = arg[:len(arg)-(slashes+1)/2], true
			if slashes%2 == 1 {
				arg = append(arg, c)
			} else {
				quoted = !quoted
			}
		case !quoted && strings.IndexByte(" \t\r\n", c) >= 0:
			if started {
				args = append(args, string(arg))
			}
			arg, started = arg[:0], false
		default:
			arg, started = append(arg, c), true
		}
		slashes++
		if c != '\\' {
			slashes = 0
		}
	}
	if started {
		args = append(args, string(arg))
	}
	return args
}

// Run starts a program. Its model reads paths as the host does, so on other
// systems the arguments that are plainly Windows paths are respelled.
func Run(p trace.Process, args []string) {
	respelled := make([]string, len(args))
	for i, arg := range args {
		respelled[i] = arg
		if i == 0 || !p.Host().Windows && isPath(p, arg) {
			respelled[i] = paths.FromWindows(arg)
		}
	}
	p.Run(respelled...)
}

func isPath(p trace.Process, arg string) bool {
	first, _, found := strings.Cut(strings.TrimPrefix(arg, "@"), `\`)
	if !found || first == "" || strings.ContainsAny(arg, "\n\"'|;") || strings.Contains(first, " /") {
		return false
	}
	return strings.Contains(first, "/") || first == "~" || p.Kind(first) == disk.Folder
}
