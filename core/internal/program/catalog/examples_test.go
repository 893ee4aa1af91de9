package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Example is a command from testdata. It is exported for the test that traces them.
type Example struct {
	Place, Heading, Targets string
	Env, Args               []string
}

// ReadExamples reads testdata.
func ReadExamples(t *testing.T) []Example {
	names, _ := filepath.Glob("testdata/*.txt")
	var examples []Example
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		heading := ""
		for i, line := range strings.Split(string(data), "\n") {
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "[") {
				heading = strings.Trim(line, "[]")
			}
			if line == "" || line[0] == '#' || line[0] == '[' {
				continue
			}
			commands, targets, _ := strings.Cut(line, " => ")
			for _, command := range alternatives(commands) {
				words, err := shell.Fields(command, nil)
				if err != nil {
					t.Fatalf("%s:%d: %v", name, i+1, err)
				}
				program := slices.IndexFunc(words, func(w string) bool { return !strings.Contains(w, "=") })
				place := fmt.Sprintf("%s:%d: %s", name, i+1, command)
				examples = append(examples, Example{place, heading, targets, words[:program], words[program:]})
			}
		}
	}
	if len(examples) == 0 {
		t.Fatal("testdata has no examples")
	}
	return examples
}

// alternatives expands braces, which unlike a shell's may hold spaces.
func alternatives(text string) []string {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return []string{text}
	}
	list, after, _ := strings.Cut(rest, "}")
	var texts []string
	for choice := range strings.SplitSeq(list, ",") {
		texts = append(texts, alternatives(before+choice+after)...)
	}
	return texts
}

func (e Example) lookUp(name string) (string, bool) {
	for _, entry := range e.Env {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value, true
		}
	}
	return "", false
}

// tools lists the entries that bear on the example.
func (e Example) tools() []*Tool {
	switch program := effect.ProgramName(e.Args[0]); {
	case program == "mcp":
		return serverTools()
	case program == "cmdlet":
		return []*Tool{&Cmdlets}
	case program == "request":
		return []*Tool{&Requests}
	case Find(program) != nil:
		return []*Tool{Find(program)}
	}
	return []*Tool{&Conventions}
}

func serverTools() []*Tool {
	tools := []*Tool{&anyServer}
	for i := range servers {
		tools = append(tools, &servers[i].Tool)
	}
	return tools
}

func (e Example) read() ([]Match, effect.Target) {
	if e.Args[0] == "mcp" {
		served := ReadRequest(e.Args[:2], strings.Split(e.Args[2], "_"), e.Args[3:])
		return served.Matches, served.Target
	}
	line := e.tools()[0].Read(e.Args[1:])
	return line.Matches(e.lookUp), line.Target(e.lookUp)
}

func headingOf(o *Operation) string {
	switch {
	case o.Selects:
		return "selects"
	case o.Mirrors:
		return "mirrors"
	case o.LeavesFiles:
		return "leaves files"
	case o.ShowsNoFile:
		return "shows no file"
	case o.Sends != 0:
		return "sends " + []string{SQL: "SQL", GraphQL: "GraphQL", HTTP: "HTTP"}[o.Sends]
	case o.Prints != 0:
		return "prints " + []string{Credential: "a credential", Settings: "settings", Variable: "a variable"}[o.Prints]
	}
	return string(o.Verb)
}

// fault says how the catalog gets the example wrong, or is "".
func (e Example) fault() string {
	matches, connection := e.read()
	var targets []string
	for _, match := range matches {
		// "Nothing" allows for the everyday work that matters only in production.
		acts := !match.LeavesFiles && !match.ShowsNoFile && match.Prints == 0
		isEveryday := match.Verb == effect.ChangeData || match.Verb == effect.Deploy || match.Verb == effect.RunTests
		unwanted := e.Heading == "nothing" && !match.LeavesFiles && !isEveryday ||
			e.Heading == "changes nothing" && acts ||
			e.Heading == "prints nothing" && match.Prints != 0 ||
			e.Heading == "may change files" && match.LeavesFiles ||
			e.Heading == "deletes nothing" && match.Verb == effect.DeleteHosted
		if unwanted {
			return "it matches: " + headingOf(match.Operation)
		}
		if headingOf(match.Operation) == e.Heading {
			targets = append(targets, match.On.String())
		}
	}
	switch e.Heading {
	case "nothing", "changes nothing", "prints nothing", "may change files", "deletes nothing":
		return ""
	case "connects":
		targets = []string{connection.String()}
	}
	switch got := strings.Join(targets, "; "); {
	case targets == nil:
		return "it does not match: " + e.Heading
	case e.Targets != "" && got != e.Targets:
		return "its targets are: " + got
	}
	return ""
}

func TestExamples(t *testing.T) {
	for _, e := range ReadExamples(t) {
		if fault := e.fault(); fault != "" {
			t.Errorf("%s\n\t%s", e.Place, fault)
		}
	}
}

func allTools() []*Tool {
	tools := append(serverTools(), &Cmdlets, &Requests, &Conventions)
	for _, table := range tables() {
		for i := range table {
			tools = append(tools, &table[i])
		}
	}
	return tools
}

func TestEveryProgramIsDeclaredOnceAndHasAnExample(t *testing.T) {
	shown := map[string]bool{}
	for _, e := range ReadExamples(t) {
		shown[effect.ProgramName(e.Args[0])] = true
	}
	for _, tool := range allTools() {
		for name := range strings.FieldsSeq(tool.Names) {
			if tool.Syntax != Request && (!shown[name] || Find(name) != tool) {
				t.Errorf("%s has no example, or an earlier entry hides it", name)
			}
		}
	}
}

// TestEverySpellingHasAnExample misspells one word of the catalog at a time. If no
// example then fails, nothing would show that the word is misspelt already.
func TestEverySpellingHasAnExample(t *testing.T) {
	examplesOf := map[*Tool][]Example{}
	for _, e := range ReadExamples(t) {
		for _, tool := range e.tools() {
			if e.fault() == "" {
				examplesOf[tool] = append(examplesOf[tool], e)
			}
		}
	}
	noticed := map[string]bool{}
	for _, tool := range allTools() {
		// A list that is repeated, as a constant is, needs its examples only once in each group.
		try := func(group string, text *string) {
			original := *text
			for spelling, misspelt := range misspellings(original) {
				*text = misspelt
				key := group + ": " + spelling
				fails := func(e Example) bool { return e.fault() != "" }
				noticed[key] = noticed[key] || slices.ContainsFunc(examplesOf[tool], fails)
			}
			*text = original
		}
		group := tool.Names
		if tool.Syntax == Request {
			group = "servers"
		}
		sources := []*Sources{&tool.Target}
		for i := range tool.Operations {
			sources = append(sources, &tool.Operations[i].Target)
			for j := range tool.Operations[i].When {
				try(group, &tool.Operations[i].When[j])
			}
		}
		if tool.DryRun != none {
			try(group, &tool.DryRun)
		}
		for _, s := range sources {
			for _, places := range []*string{&s.Connection, &s.Host, &s.Port, &s.Context, &s.Namespace, &s.Database,
				&s.Name} {
				try("targets", places)
			}
		}
	}
	for key, isNoticed := range noticed {
		if !isNoticed {
			t.Errorf("no example needs %s", key)
		}
	}
	t.Logf("%d spellings", len(noticed))
}

// misspellings maps each spelling in a form or a list to the whole with that one spoilt.
func misspellings(text string) map[string]string {
	spoilt := map[string]string{}
	parts := strings.Fields(text)
	for i, part := range parts {
		if part[0] == '<' || word.In(part, "* **") {
			continue
		}
		list := strings.TrimLeft(part, "+!")
		choices := strings.Split(list, "|")
		for j, choice := range choices {
			changed := slices.Clone(choices)
			changed[j] = "misspelt"
			whole := slices.Clone(parts)
			whole[i] = strings.TrimSuffix(part, list) + strings.Join(changed, "|")
			key := choice
			if len(choices) > 1 {
				key += " in " + part
			}
			spoilt[key] = strings.Join(whole, " ")
		}
	}
	return spoilt
}
