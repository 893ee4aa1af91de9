package trace

import (
	"cmp"
	"iter"
	"os"
	"slices"
	"strings"
	"unicode"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// Settings that say where a tool points.
//
// The address of a database usually holds a password and lies in a secret file, and
// yet its host decides the verdict. So such a value enters the trace as a word that
// keeps the host and the database, and has a hole for all else.

// WithoutCredential is the word for a value that holds a credential. Unless the value
// is a database's address, or starts by saying that it is a test key, that is nothing but a hole.
func WithoutCredential(value string) string {
	for _, prefix := range []string{"sk_test_", "rk_test_"} {
		if strings.HasPrefix(value, prefix) {
			return prefix + word.Credential
		}
	}
	tool, target := effect.ParseConnection(value)
	scheme, rest, isURL := strings.Cut(value, "://")
	_, query, hasQuery := strings.Cut(strings.ReplaceAll(rest, ";", "?"), "?")
	switch {
	case target.Host == "" || !isPlainAddress(target) || strings.Contains(query, "@"):
		return word.Credential // It is not certain where the password ends.
	case !isURL && target.Database != "":
		return "host=" + target.Host + " dbname=" + target.Database + " password=" + word.Credential
	case tool == "" || !isURL:
		return word.Credential
	}
	address := scheme + "://" + word.Credential + "@" + target.Host + "/" + target.Database
	if hasQuery {
		address += "?" + word.Credential
	}
	return address
}

func isPlainAddress(t effect.Target) bool {
	isOdd := func(r rune) bool {
		return !word.IsHole(r) && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.,:[]", r)
	}
	port := strings.TrimPrefix(t.Host[len(t.HostName()):], ":")
	return !strings.ContainsFunc(t.Host+t.Database, isOdd) && strings.Trim(word.Fill(port, ""), "0123456789") == ""
}

// Settings yields the variables of an environment file as words. Only those that say
// where a tool points keep their text, since any other may be a secret that no name shows.
func Settings(text string) iter.Seq2[string, string] {
	const longestExpanded = 2048
	return func(yield func(name, value string) bool) {
		earlier := map[string]string{}
		for name, value := range secret.Settings(text) {
			isSecret := secret.Variable(name, value)
			if strings.Contains(value, "${") && len(value) < longestExpanded {
				value = os.Expand(value, func(other string) string { return cmp.Or(earlier[other], word.Given) })
			}
			switch {
			case isSecret:
				value = WithoutCredential(value)
			case !saysWhere(name, value):
				value = word.Given
			}
			if len(value) > longestExpanded {
				value = word.Holes(value) + word.Given
			}
			earlier[name] = value
			if !yield(name, value) {
				return
			}
		}
	}
}

// TargetsAndCredentials is the part of [Settings] that matters to a program's effects: the
// variables that say where a tool points, and those that hold a credential.
func TargetsAndCredentials(text string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for name, value := range Settings(text) {
			// An address that cannot be read still hides the one that it outranks.
			if (value != word.Given || strings.HasSuffix(name, "DATABASE_URL")) && !yield(name, value) {
				return
			}
		}
	}
}

func saysWhere(name, value string) bool {
	const endings = "HOST HOSTNAME PORT ENV ENVIRONMENT STAGE DATABASE DB PROFILE CONTEXT NAMESPACE PROJECT WORKSPACE " +
		"STACK APP PGHOST PGPORT PGDATABASE PGSERVICE KUBECONFIG"
	const names = "DB_NAME DATABASE_NAME DB_CONNECTION DJANGO_SETTINGS_MODULE COMPOSE_PROJECT_NAME AWS_ENDPOINT_URL"
	tool, _ := effect.ParseConnection(value)
	if tool != "" {
		return !strings.Contains(strings.ToLower(value), "pass") && !strings.Contains(strings.ToLower(value), "pwd")
	}
	return word.In(name[strings.LastIndexByte(name, '_')+1:], endings) || word.In(name, names)
}

// Configuration is the real text of a file from which a tool learns its target, even
// a secret one. It reports no effect. The caller must keep credentials out of the trace.
func (p Process) Configuration(name string) (text string, exists bool) {
	found, view := p.locate(name, true)
	if view.Kind(found.Path) != disk.File {
		return "", false
	}
	text, err := view.Text(found.Path)
	if view.Planned(found.Path) { // It may be a copy of another.
		text = strings.Join(append(p.SecretsIn(text), p.FillIn(text)), "\n")
	}
	return text, err == nil
}

// WithSettingsOf gives the programs that p starts the variables of environment files.
// A later file outranks an earlier one, and a variable that is already set outranks both
// unless override is set.
func (p Process) WithSettingsOf(override bool, files ...string) Process {
	loaded := p
	for _, file := range files {
		text, _ := p.Configuration(file)
		for name, value := range TargetsAndCredentials(text) {
			p.Spend(1)
			if _, isSet := p.LookupEnv(name); override || !isSet {
				loaded = loaded.WithEnv(name, value)
			}
		}
	}
	return loaded
}

// WithSettingsFrom marks what p starts as taking its variables from a hosted environment.
// Those cannot be seen, so the environment lies on the route to whatever they point at.
func (p Process) WithSettingsFrom(environment effect.Target) Process {
	p.route = append(slices.Clip(p.route), environment)
	return p
}
