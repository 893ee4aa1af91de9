package powershell

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/trace"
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
	return c.processInstances()
}

// processInstances is what a query of Win32_Process gives, if it goes by nothing but a name.
func (c *call) processInstances() value {
	query := strings.ToLower(strings.Join(words(c.args), " "))
	_, condition, isProcess := strings.Cut(query, "win32_process")
	if isProcess && condition == "" {
		return value{{text: word.Output + "/" + word.Every, class: processClass}}
	}
	_, name, hasName := strings.Cut(condition, "name")
	quoted := strings.Split(strings.ReplaceAll(name, `"`, "'"), "'")
	if !isProcess || !hasName || len(quoted) < 2 || strings.Contains(condition, " and ") {
		return unknown()
	}
	return c.processesNamed([]string{strings.Trim(quoted[1], "%")})
}

func getProcess(c *call) value {
	switch {
	case c.has("id"):
		return unknown()
	case windows.MatchesAll(c.text("name")):
		return value{{text: word.Output + "/" + word.Every, class: processClass}}
	}
	return c.processesNamed(c.value("name").strings())
}

// processesNamed leaves it to the model of pidof to know which names many processes share.
func (s *session) processesNamed(names []string) value {
	return s.program(append([]string{"pidof"}, names...), nil, false)
}

func stopProcess(c *call) value {
	if c.text("name") == "*" || len(c.input) == 1 && c.input[0].class == processClass {
		c.p.Perform(effect.KillEverything)
		return nil
	}
	c.endProcesses(slices.Concat(c.input, c.value("id"), c.value("inputobject")))
	if names := slices.Concat(c.value("name"), c.value("processname")); len(names) > 0 {
		c.program(append([]string{"killall"}, names.strings()...), nil, false)
	}
	return nil
}

func (s *session) endProcesses(processes value) {
	if s.base.HasLabel(processes.String(), trace.ProcessesByName) {
		s.step().Perform(effect.EndByName)
	}
}

// storeVariable reports a stored PATH that is replaced by one which cannot include it.
func (s *session) storeVariable(name string, v value) {
	keepsOld := strings.Contains(v.String(), word.Output) || strings.Contains(v.String(), s.get(envPrefix+"Path").String())
	if strings.EqualFold(name, "path") && !keepsOld {
		s.step().Perform(effect.ReplacePath)
	}
}

func setItemProperty(c *call) value {
	if strings.HasSuffix(strings.ToLower(c.text("path")), `environment`) {
		c.storeVariable(c.text("name"), c.value("value"))
	}
	return nil
}

const (
	shadowCopyClass = "win32_shadowcopy"
	profileClass    = "win32_userprofile"
	processClass    = "diagnostics.process"
)
