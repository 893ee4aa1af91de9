package powershell

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/support/word"
)

// matchOperations reports what the catalog says that a cmdlet does.
func (c *call) matchOperations() {
	line := catalog.Cmdlets.Read(append([]string{c.name}, words(c.args)...))
	for _, match := range line.Matches(c.p.LookupEnv) {
		c.p.PerformOn(match.Verb, match.On)
	}
}

func getSecret(c *call) value {
	if c.on("asplaintext") {
		return text(word.Credential)
	}
	return unknown()
}

func getInstances(c *call) value {
	for _, class := range []string{shadowCopyClass, profileClass} {
		if strings.Contains(strings.ToLower(windows.Quote(words(c.args)...)), class) {
			return value{{text: word.Output, class: class}}
		}
	}
	return unknown()
}

func getProcess(c *call) value {
	if !c.has("id") && windows.MatchesAll(c.text("name")) {
		return value{{text: word.Output + "/" + word.Every, class: processClass}}
	}
	return unknown()
}

func stopProcess(c *call) value {
	if c.text("name") == "*" || len(c.input) == 1 && c.input[0].class == processClass {
		c.p.Perform(effect.KillEverything)
	}
	return nil
}

const (
	shadowCopyClass = "win32_shadowcopy"
	profileClass    = "win32_userprofile"
	processClass    = "diagnostics.process"
)
