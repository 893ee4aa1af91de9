package program

import (
	"strings"

	"safety-net/core/internal/ascii"
)

// untracedLanguages have no tracer. Only their plainest calls are recognised:
// those that run a command or delete a file, given as a literal.
const untracedLanguages = "lua luajit r rscript julia osascript elixir"

func untracedOneLiner(c command) {
	runners := []string{"os.execute", "io.popen", "system", "shell", "do shell script", "do script", "run"}
	for _, code := range c.Values("-e") {
		for _, call := range runners {
			for _, literal := range literalsAfter(code, call) {
				c.Shell(literal)
			}
		}
		recursive := strings.Contains(strings.ToLower(strings.ReplaceAll(code, " ", "")), "recursive=t")
		for _, call := range []string{"os.remove", "file.remove", "unlink", "rm", "rm_rf", "rm_rf!"} {
			for _, literal := range literalsAfter(code, call) {
				c.Delete(c.Host().ExpandHome(literal), recursive || strings.HasPrefix(call, "rm_rf"))
			}
		}
	}
	opaque(c.Invocation)
}

// literalsAfter lists the quoted texts that are the first argument of a call.
func literalsAfter(code, call string) (literals []string) {
	for {
		before, after, found := strings.Cut(code, call)
		if !found {
			return literals
		}
		code = after
		argument := strings.TrimLeft(after, "( ")
		endsLongerName := before != "" && ascii.InName(before[len(before)-1])
		if endsLongerName || !strings.ContainsRune("\"'`", rune(ascii.At(argument, 0))) {
			continue
		}
		for end := 1; end < len(argument); end++ {
			code = argument[end:]
			if argument[end] == '\\' {
				end++
			} else if argument[end] == argument[0] {
				literals = append(literals, strings.ReplaceAll(argument[1:end], `\`+argument[:1], argument[:1]))
				break
			}
		}
	}
}
