package manage

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
	"safety-net/core/support/jsonfile"
	"safety-net/core/support/safefile"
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
	name, earlier := e.freeName(scope, legacy), scope.Migrated()
	if earlier != nil {
		name = earlier.Name
	}
	data, err := e.bookOf(legacy, name)
	if err != nil {
		return true, err
	}
	if err := Check(configfile.Parse(e.BookPath(name), string(data)), name).File.Problems.Err(); err != nil {
		return true, err
	}
	writes := []write{{e.BookPath(name), data}}
	if earlier != nil && !sameRules(earlier, legacy) { // One of the two files has been edited since.
		stored, err := safefile.Read(e.BookPath(name))
		if err != nil {
			return true, err
		}
		writes = slices.Insert(writes, 0, write{e.BookPath(name) + ".bak", stored})
	}
	err = e.editConfig(writes, func(d *jsonfile.Document) error {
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

// freeName is the first of NAME, NAME-2… that no other rulebook has. What an
// interrupted migration has left is not another.
func (e Editor) freeName(scope *rulebook.Scope, legacy *rulebook.Book) string {
	for name, n := legacy.Name, 2; ; name, n = fmt.Sprintf("%s-%d", legacy.Name, n), n+1 {
		listed := slices.ContainsFunc(scope.Sources, func(s rulebook.Source) bool { return strings.EqualFold(s.Name, name) })
		if !listed && !e.holdsOther(legacy, name) {
			return name
		}
	}
}

func (e Editor) holdsOther(legacy *rulebook.Book, name string) bool {
	folder := e.Rules() + "/" + name
	entries, err := os.ReadDir(folder)
	if err != nil {
		return exists(folder)
	}
	stored, _ := safefile.Read(e.BookPath(name)) // A file that cannot be read counts as different.
	ours, _ := e.bookOf(legacy, name)            // Migrate reports the error.
	isVisible := func(entry os.DirEntry) bool { return !strings.HasPrefix(entry.Name(), ".") }
	return !bytes.Equal(stored, ours) && slices.ContainsFunc(entries, isVisible)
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
	}{
		Format: 1, Name: name, Version: "1.0.0", Description: "Migrated CC Safety Net rules.", Author: "project",
		MigratedFrom: e.LegacyMark, Commands: []string{}, Rules: []json.RawMessage{}, Tests: []test{},
	}
	for _, r := range legacy.Rules {
		if !slices.Contains(book.Commands, r.Command) {
			book.Commands = append(book.Commands, r.Command)
		}
		book.Rules = append(book.Rules, json.RawMessage(r.JSON))
		example := strings.TrimSpace(r.Command+" "+r.Subcommand) + " " + r.BlockArgs[0]
		book.Tests = append(book.Tests, test{example, "blocked", r.Name})
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(book)
	return out.Bytes(), err
}
