package script

import (
	"maps"
	"os"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func isSecretName(name string) bool { return name != "" && secret.VariableName(name) }

func environment(c *call) value {
	if c.environ == "" {
		c.environ = c.derived(text(strings.Join(c.environmentEntries(), "\n"))).text
	}
	return value{kind: environmentKind, text: c.environ}
}

// environmentEntries lists the environment as NAME=value words, with what the program has loaded into it.
func (m *machine) environmentEntries() []string {
	entries := m.p.Environ()
	for _, name := range slices.Sorted(maps.Keys(m.loadedSettings)) {
		entries = append(entries, name+"="+m.loadedSettings[name])
	}
	return entries
}

// variables is the environment as a table, with its credentials first so that
// no limit drops them.
func (m *machine) variables() value {
	all := listOf()
	for _, secrets := range []bool{true, false} {
		for _, entry := range m.environmentEntries() {
			name, content, _ := strings.Cut(entry, "=")
			if name != "" && strings.Contains(content, word.Credential) == secrets {
				all.list.add(name, text(content))
			}
		}
	}
	return all
}

// variable is an environment variable. The agent's shell may have one that the
// hook lacks, so the call's own code is followed even where it needs that variable.
// In a stored file, such code is taken not to be reached.
func (m *machine) variable(name string) value {
	if content, ok := m.p.LookupEnv(name); ok {
		return text(content)
	}
	if content, ok := m.loadedSettings[name]; ok {
		return text(content)
	}
	// Loaders also read files that are not seen here, so the name of a credential is enough.
	if m.loadedSettings != nil && isSecretName(name) {
		return text(word.Credential)
	}
	absent := value{kind: noneKind, uncertain: m.p.TracesInFull()}
	if m.family != python && m.family != javaScript {
		absent.text = word.Unset // These languages turn it into empty text.
	}
	return absent
}

func getVariable(c *call) value {
	if len(c.given) == 0 {
		return environment(c)
	}
	c.given = append([]value{{kind: environmentKind}}, c.given...)
	return get(c)
}

// get is a lookup with a default.
func get(c *call) value {
	if c.arg(0).kind == connectionKind {
		return request(c)
	}
	v := c.index(c.arg(0), c.arg(1))
	fallback := c.arg(2, "default")
	if v.kind == noneKind && fallback.kind != noneKind {
		fallback.uncertain = v.uncertain
		return fallback
	}
	c.callBack(c.name, c.args, value{})
	if v.kind == unknownKind && fallback.kind == textKind {
		return c.orElse(v, fallback)
	}
	return v
}

func expandVariables(c *call) value { return text(os.Expand(c.word(0), c.p.Getenv)) }

// interpreterPath is the program that is running.
func interpreterPath(c *call) value {
	if c.family == python {
		return text("python3")
	}
	return text("node")
}

// loadSettings is a library that puts a .env file into the environment.
func loadSettings(c *call) value {
	name := ".env"
	if v, ok := c.option("path dotenv_path"); ok {
		name = v.word()
	} else if c.arg(0).kind == textKind {
		name = c.path(0)
	}
	c.step().Use(name)
	c.loadSettings(name)
	return c.derived(text(c.p.HoleFor(name)))
}

// loadSettings notes those of a file's settings that hold a credential or name a server.
func (m *machine) loadSettings(file string) {
	if m.p.Kind(file) != disk.File {
		return
	}
	if m.loadedSettings == nil {
		m.loadedSettings = map[string]string{}
	}
	m.environ = ""
	for _, contents := range m.p.SecretsIn(m.p.HoleFor(file)) {
		m.p.Spend(len(contents) / trace.BytesPerWork)
		for name, setting := range trace.Settings(contents) {
			if setting != word.Given {
				m.loadedSettings[name] = setting
			}
		}
	}
}

// oneSetting is dotenv's get_key(file, name).
func oneSetting(c *call) value { return c.part(loadSettings(c), c.arg(1, "key_to_get").text) }

// loadDotenv is Python's load_dotenv, which returns only whether it found a file.
func loadDotenv(c *call) value {
	loadSettings(c)
	return boolean(unfiltered)
}
