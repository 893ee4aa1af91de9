package manage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
	"safety-net/core/support/background"
	"safety-net/core/support/jsonfile"
	"safety-net/core/support/safefile"
)

// Catalog is the repository that --only and --ref refer to by default.
const Catalog = "cc-safety-net/rulebooks"

const downloadsAtOnce = 4

// Fetched is the outcome of downloading one rulebook.
type Fetched struct {
	Source rulebook.Source
	Commit rulebook.Commit
	Err    error
	// Written is set when the file was new or different. Before is then the
	// version that it replaced, if any.
	Written        bool
	Before, After  string
	Added, Removed []string
	Changed        []string

	data []byte
}

// Added is what [Editor.Add] did.
type Added struct {
	// Commit is set when the source was a whole repository.
	Commit        *rulebook.Commit
	New, Existing []rulebook.Source
	Fetched       []Fetched
}

// Add lists a source in rule.json: a local name, owner/repo#ref/name, or the
// rulebooks of owner/repo, of which only may select some. It adds all or nothing.
func (e Editor) Add(ctx context.Context, source, ref string, only []string) (added Added, err error) {
	scope, err := e.config()
	if err != nil {
		return added, err
	}
	wanted, err := e.sourcesOf(ctx, source, ref, only, &added)
	if err != nil {
		return added, err
	}
	var missing []rulebook.Source
	listed := slices.Clone(scope.Sources)
	for _, s := range wanted {
		sameName := func(other rulebook.Source) bool { return strings.EqualFold(other.Name, s.Name) }
		wouldReplace := func(other rulebook.Source) bool { return sameName(other) && (other != s || !s.Remote()) }
		switch at := slices.IndexFunc(listed, sameName); {
		case at < 0 && slices.ContainsFunc(e.Later, wouldReplace):
			return added, refusal(
				"This project has a rulebook named %s, which yours would replace; choose another name", s.Name)
		case at < 0:
			added.New, listed = append(added.New, s), append(listed, s)
		case listed[at] == s:
			added.Existing = append(added.Existing, s)
		default:
			return added, refusal("The name %s is taken by the source %s; remove that first", s.Name, listed[at])
		}
		if !s.Remote() { // A local source is never one of several.
			err = e.checkLocal(s)
		} else if !slices.Contains(scope.Sources, s) || !exists(e.BookPath(s.Name)) {
			missing = append(missing, s)
		}
	}
	if len(listed) > rulebook.MaxSources {
		err = refusal("A scope can list at most %d rulebooks; choose some with --only", rulebook.MaxSources)
	}
	if err != nil {
		return added, err
	}
	added.Fetched = e.fetch(ctx, missing)
	return added, e.commitAdd(added)
}

func (e Editor) commitAdd(added Added) error {
	var writes []write
	for _, f := range added.Fetched {
		path := e.BookPath(f.Source.Name)
		switch {
		case f.Err != nil:
			return refusal("Failed to add %s: %w", f.Source, f.Err)
		case f.Written && exists(path):
			return fmt.Errorf("%s is in the way and differs from %s; move it or delete it", path, f.Source)
		case f.Written:
			writes = append(writes, write{path, f.data})
		}
	}
	return e.editConfig(writes, func(d *jsonfile.Document) (err error) {
		for _, s := range added.New {
			err = errors.Join(err, d.Append([]string{"rules"}, s.String()))
		}
		return err
	})
}

func (e Editor) checkLocal(s rulebook.Source) error {
	f := configfile.Read(e.Host, e.BookPath(s.Name))
	if !f.Exists {
		return refusal("Rulebook source not found: %s\nIt should be at %s", s, f.Path)
	}
	return Check(f, s.Name).File.Problems.Err()
}

// sourcesOf lists the rulebooks that the arguments of [Editor.Add] select.
func (e Editor) sourcesOf(
	ctx context.Context, source, ref string, only []string, added *Added,
) ([]rulebook.Source, error) {
	repository, whole := rulebook.ParseRepository(source)
	single, ok := rulebook.ParseSource(source)
	switch {
	case !whole && ref != "":
		return nil, fmt.Errorf("--ref can only select a ref for an owner/repo source: %s", source)
	case !whole && len(only) > 0:
		return nil, errors.New("--only can only select rulebooks from an owner/repo source")
	case !whole && !ok:
		return nil, refusal("A source is a rulebook's name, owner/repo or owner/repo#ref/name: %s", source)
	case !whole:
		return []rulebook.Source{single}, nil
	case ref != "" && !rulebook.IsRef(ref):
		return nil, fmt.Errorf("--ref must use valid path segments: %s", ref)
	}
	repository.Ref = ref
	commit, err := e.Remote.Resolve(ctx, repository)
	if err != nil {
		return nil, err
	}
	names, err := e.Remote.List(ctx, commit)
	if err != nil {
		return nil, err
	} else if len(names) == 0 {
		return nil, fmt.Errorf("%s has no .cc-safety-net/rules/<name>/rulebook.json at %s", source, commit.Ref)
	}
	added.Commit = &commit
	if len(only) == 0 {
		only = names
	}
	var sources []rulebook.Source
	for _, name := range only {
		s := commit.Source
		s.Name = name
		if !slices.Contains(names, name) {
			available := strings.Join(names, ", ")
			return nil, fmt.Errorf("%s has no rulebook %s at %s; it has %s", source, name, commit.Ref, available)
		}
		if !slices.Contains(sources, s) {
			sources = append(sources, s)
		}
	}
	return sources, nil
}

// Update fetches the sources that wanted selects again, or all if it is empty.
// One that fails keeps its file, and has its Err set.
func (e Editor) Update(ctx context.Context, wanted string) ([]Fetched, error) {
	scope, err := e.config()
	sources := scope.Sources
	if err == nil && wanted != "" {
		sources, err = selected(sources, wanted)
	}
	if err != nil {
		return nil, err
	}
	results := e.fetch(ctx, sources)
	if ctx.Err() != nil {
		return nil, refusal("Interrupted; nothing was written")
	} else if slices.ContainsFunc(results, func(f Fetched) bool { return errors.Is(f.Err, rulebook.ErrBudget) }) {
		return nil, rulebook.ErrBudget
	}
	for i := range results {
		if f := &results[i]; f.Err == nil && f.Written {
			f.Err = e.commit(write{e.BookPath(f.Source.Name), f.data})
		}
	}
	return results, nil
}

// fetch downloads and checks rulebooks, and writes nothing.
func (e Editor) fetch(ctx context.Context, sources []rulebook.Source) []Fetched {
	results, slots := make([]Fetched, len(sources)), make(chan struct{}, downloadsAtOnce)
	var all background.Group
	for i, s := range sources {
		all.Go(func() {
			slots <- struct{}{}
			defer func() { <-slots }()
			results[i].Source = s
			results[i].Err = e.fetchOne(ctx, &results[i])
		})
	}
	all.Wait()
	return results
}

func (e Editor) fetchOne(ctx context.Context, f *Fetched) (err error) {
	name, path := f.Source.Name, e.BookPath(f.Source.Name)
	if !f.Source.Remote() {
		return e.checkLocal(f.Source)
	}
	if f.Commit, err = e.Remote.Resolve(ctx, f.Source); err != nil {
		return err
	}
	if f.data, err = e.Remote.Download(ctx, f.Commit, name); err != nil {
		return err
	}
	after := Check(configfile.Parse(name+"/rulebook.json", string(f.data)), name)
	if err := after.File.Problems.Err(); err != nil {
		return err
	}
	stored, _ := safefile.Read(path) // A file that cannot be read counts as different.
	before := rulebook.ReadBook(configfile.Read(e.Host, path), name)
	f.Written, f.Before, f.After = !bytes.Equal(stored, f.data), before.Version, after.Version
	f.compare(before, after)
	return nil
}

func (f *Fetched) compare(before, after *rulebook.Book) {
	meaning := func(r rulebook.Rule) string {
		parts := []any{r.Command, r.Subcommand, r.BlockArgs, r.Path, r.AnyArgs, r.ExcludeArgs, r.Reason, r.Intent}
		return fmt.Sprintf("%q", parts)
	}
	old := map[string]string{}
	for _, r := range before.Rules {
		old[r.Name] = meaning(r)
	}
	for _, r := range after.Rules {
		if old[r.Name] == "" {
			f.Added = append(f.Added, r.Name)
		} else if old[r.Name] != meaning(r) {
			f.Changed = append(f.Changed, r.Name)
		}
		delete(old, r.Name)
	}
	for name := range old {
		f.Removed = append(f.Removed, name)
	}
	slices.Sort(f.Removed)
}
