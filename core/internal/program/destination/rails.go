package destination

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// rails merges DATABASE_URL over the environment's section of config/database.yml, so
// that variable selects the database even in the test environment.
func rails(s search) []effect.Target {
	environment := cmp.Or(s.target.Context, "development")
	s = s.inFolderWith("config/database.yml")
	files := []string{".env." + environment + ".local", ".env.local", ".env." + environment, ".env"}
	if environment == "test" {
		files = slices.Delete(files, 1, 2)
	}
	s = s.loading(files...)
	given := s.resolved()
	var config map[string]any
	if yaml.Unmarshal([]byte(s.expandERB(s.read("config/database.yml"))), &config) != nil {
		return one(given)
	}
	targets := databasesIn(config[environment])
	if targets == nil {
		targets = one(effect.Target{})
	}
	for i, stored := range targets {
		isShared := func(other effect.Target) bool { return other.Database == stored.Database }
		stored.Host, stored.Local = cmp.Or(stored.Host, s.variable("PGHOST")), true
		stored.ForTests = environment == "test" && given.Database == "" && word.Known(stored.Database) &&
			!slices.ContainsFunc(databasesIn(config["development"]), isShared)
		targets[i] = given.Or(stored)
		if i > 0 && given.Database != "" { // The variable is for one of them, and which is not known.
			targets = append(targets, stored.Or(effect.Target{Context: given.Context}))
		}
	}
	if s.line.Has("db:*:all") { // It takes in every environment.
		targets = append(targets, effect.Target{Database: word.Every})
	}
	return targets
}

// databasesIn lists those of one environment, which has either one or a table of several.
func databasesIn(section any) []effect.Target {
	settings, _ := section.(map[string]any)
	text := func(key string) string {
		value, _ := settings[key].(string)
		return strings.ReplaceAll(value, unknownInYAML, word.Given)
	}
	if text("adapter")+text("database")+text("url") != "" {
		stored := effect.Target{Host: text("host"), Database: text("database")}
		return one(connectedTo(withoutPassword(text("url"))).Or(stored))
	}
	var targets []effect.Target
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		targets = append(targets, databasesIn(settings[name])...)
	}
	return targets
}

// unknownInYAML stands for a hole, which is not a character that YAML allows.
const unknownInYAML = "UNKNOWN-VALUE"

// expandERB fills in the tags that read a variable, with or without a default.
func (s search) expandERB(text string) string {
	var expanded strings.Builder
	for {
		before, rest, found := strings.Cut(text, "<%")
		expanded.WriteString(before)
		if !found {
			return expanded.String()
		}
		var code string
		code, text, _ = strings.Cut(rest, "%>")
		code, prints := strings.CutPrefix(code, "=")
		quoted := strings.Split(strings.ReplaceAll(code, "'", `"`), `"`)
		switch {
		case !prints:
		case len(quoted) < 3 || !strings.HasPrefix(strings.TrimSpace(code), "ENV"):
			expanded.WriteString(unknownInYAML)
		case s.variable(quoted[1]) != "":
			expanded.WriteString(word.Fill(s.variable(quoted[1]), unknownInYAML))
		case len(quoted) > 3:
			expanded.WriteString(quoted[3])
		}
	}
}
