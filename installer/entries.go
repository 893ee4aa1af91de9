package installer

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/agent"
	"safety-net/installer/internal/settings"
)

// settingsFile is one being edited.
type settingsFile struct {
	settings.Document
	change     *Change
	finder     finder
	positional bool
	edited     bool
}

func (in *Installer) finder(a agent.Agent) finder { return finder{in.Site.Host, a.Info().Flags} }

func (p *plan) openSettings(name string) (*settingsFile, error) {
	change, err := p.files.open(name)
	if err != nil {
		return nil, err
	}
	document, err := settings.Parse(name, change.After)
	if err != nil {
		return nil, refusal(name, err)
	}
	return &settingsFile{
		Document:   document,
		change:     change,
		finder:     p.finder(p.agent),
		positional: p.setup.Settings.Positional,
	}, nil
}

func refusal(name string, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%s was left alone: %w", name, cause)
}

func (f *settingsFile) handlers(list []string) []handler {
	return f.finder.in(f.change.Path, f.Value(), list)
}

// hooksFor is the handlers for an entry's event. Where all events share one
// list, each handler names its own.
func (f *settingsFile) hooksFor(e agent.Entry) []handler { return forEvent(e, f.handlers(e.Path)) }

func forEvent(e agent.Entry, handlers []handler) []handler {
	event := settings.At(settings.Plain(e.Handler), "event")
	return slices.DeleteFunc(
		handlers,
		func(h handler) bool { return event != nil && settings.At(h.value, "event") != event },
	)
}

// register puts exactly one entry of ours in each list.
func (p *plan) register(m mode) error {
	wanted := p.setup.Settings
	if wanted.Path == "" {
		return nil
	}
	f, err := p.openSettings(wanted.Path)
	if err != nil && wanted.Own {
		f, err = p.setAside(wanted.Path, err)
	}
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(wanted.Entries, func(e agent.Entry) bool { return len(ownedBy(us, f.hooksFor(e))) > 0 }) {
		p.receipt.Files[wanted.Path] = f.origin(wanted)
	}
	if err := f.prepare(wanted, m); err != nil {
		return refusal(wanted.Path, err)
	}
	for _, entry := range wanted.Entries {
		if len(ownedBy(rival, f.hooksFor(entry))) > 0 {
			p.note("Replaced cc-safety-net's hook in %s.", wanted.Path)
		}
		if err := f.put(entry, m); err != nil {
			return refusal(wanted.Path, err)
		}
	}
	f.change.After = f.Bytes()
	return nil
}

// setAside starts a file of our own afresh, and keeps what was in it.
func (p *plan) setAside(name string, cause error) (*settingsFile, error) {
	broken, err := p.files.open(name)
	if err != nil {
		return nil, err
	}
	copied, err := p.files.open(name + ".broken")
	if err != nil || copied.After != nil {
		return nil, cause
	}
	copied.After, broken.After = broken.After, nil
	p.note("%s could not be parsed. Its text is now in %s.", name, copied.Path)
	return p.openSettings(name)
}

// prepare sets the members that must stand beside the entries.
func (f *settingsFile) prepare(wanted agent.Settings, m mode) error {
	file, ok := f.Document.(settings.JSON)
	if !ok {
		return nil
	}
	if err := unmet(wanted, f.Value()); err != nil {
		return err
	}
	for key, value := range wanted.Requires.Members {
		if f.Value()[key] == nil {
			if err := file.Set([]string{key}, value); err != nil {
				return err
			}
		}
	}
	if m == repair && wanted.Switch != nil && settings.At(f.Value(), wanted.Switch...) == false {
		return file.Remove(wanted.Switch)
	}
	return nil
}

// unmet says why a document is not of the kind that we know.
func unmet(wanted agent.Settings, document map[string]any) error {
	for key, value := range wanted.Requires.Members {
		if got, ok := document[key]; ok && !reflect.DeepEqual(got, settings.Plain(value)) {
			return fmt.Errorf("its %s is %s, and only %v is understood", key, agent.JSON(got), value)
		}
	}
	for _, entry := range wanted.Entries {
		at := document
		for depth, key := range entry.Path {
			value, present := at[key]
			_, isList := value.([]any)
			at, _ = value.(map[string]any)
			switch {
			case present && depth == len(entry.Path)-1 && !isList:
				return fmt.Errorf("%s is not a list", strings.Join(entry.Path, "."))
			case present && depth < len(entry.Path)-1 && at == nil:
				return fmt.Errorf("%s is not an object", strings.Join(entry.Path[:depth+1], "."))
			}
		}
	}
	return nil
}

// put takes the place of an entry of ours or of cc-safety-net's, where there is
// one, so that other people's entries do not move.
func (f *settingsFile) put(entry agent.Entry, m mode) error {
	found := f.hooksFor(entry)
	_, wantedWords := f.finder.identify(settings.Plain(entry.Handler))
	chosen := slices.IndexFunc(found, func(h handler) bool {
		// Not every agent that reads a file knows both ways to start a program.
		startsAlike := (commandLine(h.value) == "") == (commandLine(settings.Plain(entry.Handler)) == "")
		return reflect.DeepEqual(settings.At(f.Value(), h.item...), settings.Plain(entry.Value())) ||
			m == keep && startsAlike && slices.Equal(h.words, wantedWords)
	})
	settled := chosen >= 0
	if !settled {
		chosen = slices.IndexFunc(found, func(h handler) bool { return h.alone })
	}
	// Working from the end keeps earlier positions true.
	for index, h := range slices.Backward(found) {
		if index != chosen && (m == repair || !settled || h.owner == rival) {
			if err := f.drop(h); err != nil {
				return err
			}
		}
	}
	if settled {
		return nil
	} else if chosen < 0 {
		return f.Append(entry.Path, entry.Value())
	}
	return f.Replace(f.hooksFor(entry)[0].item, entry.Value())
}

// drop removes a handler, and its group if that leaves it empty.
func (f *settingsFile) drop(h handler) error {
	f.edited = true
	if len(h.Path) > len(h.item) {
		group, _ := settings.At(f.Value(), settings.Below(h.item, "hooks")...).([]any)
		list, _ := settings.At(f.Value(), h.item[:len(h.item)-1]...).([]any)
		// An empty group holds the place, where approvals go by position.
		if len(group) > 1 || f.positional && h.item[len(h.item)-1] != strconv.Itoa(len(list)-1) {
			return f.Remove(h.Path)
		}
	}
	return f.Remove(h.item)
}

func (f *settingsFile) dropAll(handlers []handler) error {
	for _, h := range slices.Backward(handlers) {
		if err := f.drop(h); err != nil {
			return refusal(f.change.Path, err)
		}
	}
	return nil
}

// unregister removes our entries, and what was made to hold them.
func (p *plan) unregister() error {
	wanted := p.setup.Settings
	if wanted.Path == "" {
		return nil
	}
	f, err := p.openSettings(wanted.Path)
	if err != nil {
		return err
	}
	var lists [][]string
	for _, entry := range slices.Backward(wanted.Entries) {
		if err := f.dropAll(ownedBy(us, f.handlers(entry.Path))); err != nil {
			return err
		}
		lists = append(lists, entry.Path)
	}
	if !f.edited {
		return nil
	}
	if wanted.Switch != nil {
		if err := f.Remove(wanted.Switch); err != nil {
			return refusal(wanted.Path, err)
		}
	}
	return p.restore(f, lists, wanted.Own)
}
