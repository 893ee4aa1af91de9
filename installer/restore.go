package installer

import (
	"bytes"
	"slices"
	"strings"

	"safety-net/core/agent"
	"safety-net/installer/internal/settings"
)

func pathKey(path []string) string { return "/" + strings.Join(path, "/") }

func isBlank(data []byte) bool { return len(bytes.Trim(data, "\uFEFF \t\r\n")) == 0 }

// origin describes a file that holds no entry of ours yet.
func (f *settingsFile) origin(wanted agent.Settings) origin {
	text := string(f.change.After)
	switch {
	case f.change.After == nil:
		return origin{Missing: true}
	case isBlank(f.change.After):
		return origin{Blank: &text}
	}
	o := origin{Digest: digest(text), Empty: map[string]string{}}
	file, ok := f.Document.(settings.JSON)
	for _, entry := range wanted.Entries {
		for depth := 0; ok && depth <= len(entry.Path); depth++ {
			if path := entry.Path[:depth]; file.IsEmpty(path) {
				o.Empty[pathKey(path)] = file.Text(path)
			}
		}
	}
	return o
}

// restore clears away what is left once entries are gone from lists: the lists
// and objects that held them, and the file itself if it was made for them.
func (p *plan) restore(f *settingsFile, lists [][]string, own bool) error {
	o := p.receipt.Files[f.change.Path]
	vacant := isBlank(f.Bytes())
	if file, ok := f.Document.(settings.JSON); ok {
		if err := prune(file, lists, o); err != nil {
			return refusal(f.change.Path, err)
		}
		bare, err := withoutRequired(file, p.setup.Settings.Requires, o)
		if err != nil {
			return refusal(f.change.Path, err)
		}
		vacant = bare.IsEmpty(nil) && isBlank(bytes.Replace(bare.Bytes(), []byte(bare.Text(nil)), nil, 1))
		if digest(string(bare.Bytes())) == o.Digest {
			f.Document = bare
		}
	}
	f.change.After = f.Bytes()
	switch {
	case vacant && o.Blank != nil:
		f.change.After = []byte(*o.Blank)
	case vacant && (o.Missing || own && o.Digest == ""):
		f.change.After = nil
	}
	if !p.installing {
		delete(p.receipt.Files, f.change.Path)
	}
	return nil
}

// prune removes the empty containers along each path, but for those that were there before.
func prune(file settings.JSON, lists [][]string, o origin) error {
	for _, list := range lists {
		for depth := len(list); depth >= 0 && file.IsEmpty(list[:depth]); depth-- {
			var err error
			if text, was := o.Empty[pathKey(list[:depth])]; was {
				err = file.SetText(list[:depth], text)
			} else if depth > 0 {
				err = file.Remove(list[:depth])
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// withoutRequired is a copy that lacks the members which an installation adds.
func withoutRequired(file settings.JSON, required agent.Object, o origin) (settings.JSON, error) {
	bare, err := settings.ParseJSON(slices.Clone(file.Bytes()))
	if err != nil {
		return bare, err
	}
	for key := range required.Members {
		if err := bare.Remove([]string{key}); err != nil {
			return bare, err
		}
	}
	return bare, prune(bare, [][]string{nil}, o)
}
