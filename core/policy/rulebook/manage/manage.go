// Package manage edits one scope's rule.json and rulebooks. Every operation
// checks all that it needs before it writes, and keeps comments and unknown keys.
package manage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/host"
	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
	"safety-net/core/support/jsonfile"
)

// Editor changes the files of one scope.
type Editor struct {
	Host *host.Host
	rulebook.Location
	// Remote is needed only for sources on GitHub.
	Remote rulebook.Remote
	// Later are the sources of a later scope, which a new rulebook of the same
	// name would switch off.
	Later []rulebook.Source
}

const emptyConfig = `{
  "version": 1,
  "rules": [],
  "overrides": {},
  "transparent_wrappers": []
}
`

const exampleBook = `{
  "rulebook_version": 1,
  "name": "example-rules",
  "version": "1.0.0",
  "description": "An example to copy from.",
  "author": "project",
  "allowed_commands": ["docker"],
  "rules": [
    {
      "name": "block-docker-system-prune",
      "command": "docker",
      "subcommand": "system",
      "block_args": ["prune"],
      "reason": "Remove the images and containers that you mean, by name."
    }
  ],
  "tests": [
    { "command": "docker system prune", "expect": "blocked", "rule": "block-docker-system-prune" }
  ]
}
`

// refusal is an error that is a whole sentence, since people read it as it is.
func refusal(format string, values ...any) error { return fmt.Errorf(format, values...) }

// Load reads the scope as the guard does.
func (e Editor) Load() *rulebook.Scope { return rulebook.Load(e.Host, e.Location, nil) }

// config reads rule.json, which must be sound before it is changed.
func (e Editor) config() (*rulebook.Scope, error) {
	scope := rulebook.ReadConfig(e.Host, e.Location)
	return scope, scope.Config.Problems.Err()
}

// editConfig commits some writes together with an edit of rule.json.
func (e Editor) editConfig(writes []write, edit func(*jsonfile.Document) error) error {
	document, err := configfile.Open(e.Host, e.ConfigPath(), emptyConfig)
	if err == nil {
		err = edit(document)
	}
	if err != nil {
		return err
	}
	// It goes last, so that it never lists a rulebook that is not there yet.
	return e.commit(append(writes, write{e.ConfigPath(), document.Bytes()})...)
}

// Init creates rule.json, and with example a rulebook that it does not list.
func (e Editor) Init(example bool) error {
	var writes []write
	if path := e.BookPath("example-rules"); example && !exists(path) {
		writes = []write{{path, []byte(exampleBook)}}
	}
	if err := e.editConfig(writes, func(*jsonfile.Document) error { return nil }); err != nil {
		return err
	}
	return e.Load().Problems.Err()
}

// SetWrapper declares a program to be a transparent wrapper, or not to be one.
func (e Editor) SetWrapper(name string, declared bool) error {
	if fault := rulebook.WrapperFault(name); fault != "" {
		return errors.New(fault)
	}
	scope, err := e.config()
	if err != nil || slices.Contains(scope.Wrappers, name) == declared {
		return err
	}
	return e.editConfig(nil, func(d *jsonfile.Document) error {
		if declared {
			return d.Append([]string{"transparent_wrappers"}, name)
		}
		return removeItems(d, "transparent_wrappers", scope.Wrappers, func(wrapper string) bool { return wrapper == name })
	})
}

func removeItems[T any](d *jsonfile.Document, key string, items []T, unwanted func(T) bool) error {
	for i, item := range slices.Backward(items) {
		if !unwanted(item) {
			continue
		}
		if err := d.Remove([]string{key, strconv.Itoa(i)}); err != nil {
			return err
		}
	}
	return nil
}

// selected finds the sources that a person means by a full source, a rulebook's
// name, owner/repo or owner/repo#ref.
func selected(sources []rulebook.Source, wanted string) ([]rulebook.Source, error) {
	for _, means := range []func(rulebook.Source) bool{
		func(s rulebook.Source) bool { return s.String() == wanted },
		func(s rulebook.Source) bool {
			isItsRepository := strings.EqualFold(s.Repository(), wanted) || s.Repository()+"#"+s.Ref == wanted
			return s.Name == wanted || s.Remote() && isItsRepository
		},
	} {
		found := slices.DeleteFunc(slices.Clone(sources), func(s rulebook.Source) bool { return !means(s) })
		if len(found) > 0 {
			return found, nil
		}
	}
	return nil, refusal("No configured rulebook matches %s", wanted)
}

// Remove stops using the sources that wanted selects. With deleteSource it also
// deletes a local rulebook, if its folder holds nothing else.
func (e Editor) Remove(wanted string, deleteSource bool) error {
	scope, err := e.config()
	if err != nil {
		return err
	}
	removed, err := selected(scope.Sources, wanted)
	if err != nil {
		return err
	}
	path := e.BookPath(removed[0].Name)
	if deleteSource {
		if slices.ContainsFunc(removed, rulebook.Source.Remote) {
			return errors.New("--delete-source can only delete local rulebook sources")
		} else if err := e.mayDelete(filepath.Dir(path)); err != nil {
			return err
		}
	}
	err = e.editConfig(nil, func(d *jsonfile.Document) error {
		// An override for a rulebook that is gone would leave the state degraded.
		for key := range scope.Config.Top()["overrides"].Map() {
			if slices.ContainsFunc(removed, func(s rulebook.Source) bool { return strings.HasPrefix(key, s.Name+"/") }) {
				if err := d.Remove([]string{"overrides", key}); err != nil {
					return err
				}
			}
		}
		return removeItems(d, "rules", scope.Sources, func(s rulebook.Source) bool { return slices.Contains(removed, s) })
	})
	// Neither removal is recursive, so a file that has arrived since is kept.
	for _, unwanted := range []string{path, filepath.Dir(path)} {
		if err == nil && deleteSource && exists(unwanted) {
			err = os.Remove(unwanted)
		}
	}
	return err
}

// mayDelete fails unless folder is really the scope's, and holds only a rulebook.
func (e Editor) mayDelete(folder string) error {
	if isLink(folder) {
		return fmt.Errorf("%s is a link; delete what it points to by hand", folder)
	} else if err := e.mayChange(e.Host.Path(folder)); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && exists(folder) {
		return err
	}
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() != "rulebook.json" }) {
		return refusal("Local rulebook source directory contains extra files: %s. Delete it by hand if you mean to", folder)
	}
	return nil
}
