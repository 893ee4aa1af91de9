package manage

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
)

func (e Editor) lock() string  { return e.Rules() + "/rule.lock" }
func (e Editor) cache() string { return e.Folder + "/cache" }

// Leftovers lists the lock and the cache that cc-safety-net kept until 2.2, where they exist.
func (e Editor) Leftovers() []string {
	return slices.DeleteFunc([]string{e.lock(), e.cache()}, func(path string) bool { return !exists(path) })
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
	if err := cmp.Or(e.mayChange(e.lock()), e.mayChange(e.cache())); err != nil {
		return nil, err
	}
	var results []Restored
	var writes []write
	entries := configfile.Read(e.Host, e.lock()).Root.Get("rulebooks").Array()
	for _, s := range scope.Sources {
		stored := configfile.Read(e.Host, e.BookPath(s.Name))
		rulebook.ReadBook(stored, s.Name) // This notes the file's problems.
		if !s.Remote() || stored.Exists && len(stored.Problems) == 0 {
			continue
		}
		data := e.cached(entries, s)
		results = append(results, Restored{Source: s, Cached: data != nil, Replaced: stored.Exists})
		if data != nil {
			writes = append(writes, write{stored.Path, data})
		}
	}
	if err := e.commit(writes...); err != nil {
		return nil, err
	}
	if !isLink(e.cache()) { // What a link points to is not ours.
		err = os.RemoveAll(e.cache() + "/rulebooks")
	}
	_ = os.Remove(e.cache()) // This fails, as it should, if the folder holds anything else.
	return results, errors.Join(err, os.RemoveAll(e.lock()))
}

// cached is the copy of a rulebook that matches the lock's digest, or nil.
func (e Editor) cached(entries []gjson.Result, s rulebook.Source) []byte {
	at := slices.IndexFunc(entries, func(entry gjson.Result) bool { return entry.Get("spec").Str == s.String() })
	if at < 0 {
		return nil
	}
	digest, shown := strings.TrimPrefix(entries[at].Get("digest").Str, "sha256:"), s
	shown.Ref = cmp.Or(entries[at].Get("display_ref").Str, s.Ref)
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	slug := strings.FieldsFunc(strings.ToLower(shown.String()), isSeparator)
	path := fmt.Sprintf("%s/rulebooks/%s--%.12s/rulebook.json", e.cache(), strings.Join(slug, "-"), digest)
	data, err := e.Host.FS.ReadFile(path, 8<<20)
	if err != nil || fmt.Sprintf("%x", sha256.Sum256(data)) != digest ||
		len(rulebook.ReadBook(configfile.Parse(path, string(data)), s.Name).File.Problems) > 0 {
		return nil
	}
	return data
}
