package program

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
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
	if c.Name == "osascript" {
		c.tellApplications(strings.Join(c.Values("-e"), "\n") + c.FillIn(c.Input()))
	}
	opaque(c.Invocation)
}

// tellApplications reads what AppleScript asks of the applications that it names.
func (c command) tellApplications(code string) {
	code = strings.ToLower(code)
	var words []string
	for i, piece := range strings.Split(code, `"`) {
		if i%2 == 0 { // The others are quoted.
			words = append(words, strings.FieldsFunc(piece, func(r rune) bool { return r < 'a' || r > 'z' })...)
		}
	}
	says := func(phrase string) bool { return strings.Contains(" "+strings.Join(words, " ")+" ", " "+phrase+" ") }
	for _, name := range append(literalsAfter(code, "application"), literalsAfter(code, "app")...) {
		switch {
		case says("quit"):
			c.endByName(name)
		case says("send") && (word.In(name, "mail messages") || name == "microsoft outlook"):
			c.PerformOn(effect.SendMessage, effect.Target{Context: name})
		case name == "finder" && says("empty") && says("trash"):
			c.Perform(effect.DeleteBackup)
		case (name == "finder" || name == "system events") && (says("shut down") || says("restart") || says("log out")):
			c.Perform(effect.PowerOff)
		}
	}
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
