package manage

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/configfile"
	"safety-net/core/jsonfile"
	"safety-net/core/rulebook"
	"safety-net/core/safefile"
)

// Migrate turns the scope's legacy inline rules into a rulebook, and with
// cleanup deletes their file. It reports whether there was one.
func (e Editor) Migrate(cleanup bool) (found bool, err error) {
	legacy := rulebook.ReadLegacy(e.Host, e.Location)
	if !legacy.File.Exists {
		return false, nil
	}
	scope := e.Load()
	if err := errors.Join(legacy.File.Problems.Err(), scope.Config.Problems.Err()); err != nil {
		return true, err
	}
	name, earlier := legacy.Name, scope.Migrated()
	if earlier != nil {
		name = earlier.Name
	}
	listed := func(s rulebook.Source) bool { return strings.EqualFold(s.Name, name) }
	for n := 2; earlier == nil && (exists(e.Rules()+"/"+name) || slices.ContainsFunc(scope.Sources, listed)); n++ {
		name = fmt.Sprintf("%s-%d", legacy.Name, n)
	}
	data, err := e.bookOf(legacy, name)
	if err != nil {
		return true, err
	}
	if err := Check(configfile.Parse(e.BookPath(name), string(data)), name).File.Problems.Err(); err != nil {
		return true, err
	}
	c := change{{e.BookPath(name), data}}
	if earlier != nil && !sameRules(earlier, legacy) { // it has been edited since, or the legacy file has
		stored, err := safefile.Read(e.BookPath(name))
		if err != nil {
			return true, err
		}
		c = slices.Insert(c, 0, write{e.BookPath(name) + ".bak", stored})
	}
	err = e.editConfig(c, func(d *jsonfile.Document) error {
		if earlier != nil {
			return nil
		}
		return d.Append([]string{"rules"}, name)
	})
	if err == nil && cleanup {
		err = os.Remove(e.Legacy)
	}
	return true, err
}

func sameRules(a, b *rulebook.Book) bool {
	return slices.EqualFunc(a.Rules, b.Rules, func(x, y rulebook.Rule) bool {
		return gjson.Get(x.JSON, "@ugly").Raw == gjson.Get(y.JSON, "@ugly").Raw
	})
}

func (e Editor) bookOf(legacy *rulebook.Book, name string) ([]byte, error) {
	type test struct {
		Command string `json:"command"`
		Expect  string `json:"expect"`
		Rule    string `json:"rule"`
	}
	book := struct {
		Format       int               `json:"rulebook_version"`
		Name         string            `json:"name"`
		Version      string            `json:"version"`
		Description  string            `json:"description"`
		Author       string            `json:"author"`
		MigratedFrom string            `json:"migrated_from"`
		Commands     []string          `json:"allowed_commands"`
		Rules        []json.RawMessage `json:"rules"`
		Tests        []test            `json:"tests"`
	}{1, name, "1.0.0", "Migrated CC Safety Net rules.", "project", e.LegacyMark, []string{}, []json.RawMessage{}, []test{}}
	for _, r := range legacy.Rules {
		if !slices.Contains(book.Commands, r.Command) {
			book.Commands = append(book.Commands, r.Command)
		}
		book.Rules = append(book.Rules, json.RawMessage(r.JSON))
		book.Tests = append(book.Tests, test{strings.TrimSpace(r.Command+" "+r.Subcommand) + " " + r.BlockArgs[0], "blocked", r.Name})
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(book)
	return out.Bytes(), err
}

// Leftovers lists the lock and the cache that cc-safety-net kept until 2.2, where they exist.
func (e Editor) Leftovers() []string {
	return slices.DeleteFunc([]string{e.Rules() + "/rule.lock", e.Folder + "/cache"}, func(path string) bool { return !exists(path) })
}

// Restored is what [Editor.Sync] could do for one source.
type Restored struct {
	Source rulebook.Source
	// Cached is set when the cache had it, and Replaced when an invalid file was in its place.
	Cached, Replaced bool
}

// Sync restores missing rulebooks from the [Editor.Leftovers], and removes those.
func (e Editor) Sync() ([]Restored, error) {
	scope, err := e.config()
	if err != nil || !scope.Config.Exists {
		return nil, refusal("Cannot migrate: the rules config in %s is missing or unreadable while v2 leftovers remain. "+
			"Restore rule.json, then re-run rule sync", e.Rules())
	}
	var results []Restored
	var c change
	entries := configfile.Read(e.Host, e.Rules()+"/rule.lock").Root.Get("rulebooks").Array()
	for _, s := range scope.Sources {
		stored := configfile.Read(e.Host, e.BookPath(s.Name))
		if rulebook.ReadBook(stored, s.Name); !s.Remote() || stored.Exists && len(stored.Problems) == 0 {
			continue
		}
		data := e.cached(entries, s)
		if results = append(results, Restored{s, data != nil, stored.Exists}); data != nil {
			c = append(c, write{stored.Path, data})
		}
	}
	if err := c.commit(); err != nil {
		return nil, err
	}
	cache := e.Folder + "/cache"
	if !isLink(cache) { // what a link points to is not ours
		err = os.RemoveAll(cache + "/rulebooks")
	}
	_ = os.Remove(cache) // whatever else it holds stays
	return results, errors.Join(err, os.RemoveAll(e.Rules()+"/rule.lock"))
}

// cached is the copy of a rulebook that matches the lock's digest, or nil.
func (e Editor) cached(entries []gjson.Result, s rulebook.Source) []byte {
	at := slices.IndexFunc(entries, func(entry gjson.Result) bool { return entry.Get("spec").Str == s.String() })
	if at < 0 {
		return nil
	}
	digest, shown := strings.TrimPrefix(entries[at].Get("digest").Str, "sha256:"), s
	shown.Ref = cmp.Or(entries[at].Get("display_ref").Str, s.Ref)
	slug := strings.FieldsFunc(strings.ToLower(shown.String()), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	path := fmt.Sprintf("%s/cache/rulebooks/%s--%.12s/rulebook.json", e.Folder, strings.Join(slug, "-"), digest)
	data, err := e.Host.FS.ReadFile(path, 8<<20)
	if err != nil || fmt.Sprintf("%x", sha256.Sum256(data)) != digest ||
		len(rulebook.ReadBook(configfile.Parse(path, string(data)), s.Name).File.Problems) > 0 {
		return nil
	}
	return data
}
