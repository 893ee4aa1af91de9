package secret

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"safety-net/core/redact"
)

// Entry is a setting of an environment file, as anyone may see it.
type Entry struct {
	Name string `json:"name"`
	// Value has a mask in place of each credential. It is empty for a secret.
	Value string `json:"value"`
	// Secret is set when the value is a credential, or is meant to be one.
	Secret bool `json:"secret"`
	IsSet  bool `json:"set"`
}

// String is the entry as a line, such as "PORT=3000" or "API_KEY (secret, set)".
func (e Entry) String() string {
	switch {
	case e.Secret && e.IsSet:
		return e.Name + " (secret, set)"
	case e.Secret:
		return e.Name + " (secret, not set)"
	}
	return e.Name + "=" + e.Value
}

// Entries lists the settings of an environment file, without any credential.
func Entries(text string) []Entry {
	entries := []Entry{}
	for s := range settingsIn(text) {
		matches := credentialsOf(text, s)
		if len(matches) > 0 && matches[0].From < 0 {
			continue // Its name is a part of a key.
		}
		entry := Entry{Name: s.Name, IsSet: s.Value != ""}
		entry.Secret = len(matches) == 1 && matches[0].To-matches[0].From == len(s.Value) ||
			!entry.IsSet && isSecretInFile(s.Name)
		if !entry.Secret {
			entry.Value = redact.Replace(s.Value, matches, redact.Match.Mask)
		}
		entries = append(entries, entry)
	}
	return entries
}

// credentialsOf lists those in a setting, by their offsets in its value.
func credentialsOf(text string, s Setting) []redact.Match {
	found := finding{text: text}
	found.setting(s)
	for i := range found.matches {
		found.matches[i].From -= s.From
		found.matches[i].To -= s.From
	}
	return found.matches
}

// WithSetting is the text of an environment file with one setting added or changed,
// and every other byte as it was. It never replaces a credential.
func WithSetting(text, name, value string) (string, error) {
	switch {
	case !IsSettingName(name):
		return "", fmt.Errorf("%q is not a name for a setting: use letters, digits and underscores", name)
	case strings.ContainsAny(value, "\r\n\x00"):
		return "", errors.New("a value cannot hold a line break")
	case len(redact.MasksIn(value)) > 0:
		return "", errors.New("the value holds a mask, which only stands for a hidden credential")
	}
	spelled, err := spelling(value)
	if err != nil {
		return "", err
	}
	before := slices.Collect(settingsIn(text))
	changed, isNew := text, true
	for _, s := range slices.Backward(before) {
		if s.Name != name {
			continue
		}
		if len(credentialsOf(text, s)) > 0 {
			return "", fmt.Errorf("%s holds a secret, which only the user can change", name)
		}
		changed, isNew = changed[:s.From-len(s.Quote)]+spelled+changed[s.To+len(s.Quote):], false
	}
	if isNew {
		changed = withLine(text, name+"="+spelled)
	}
	if !onlyDiffersIn(name, value, before, slices.Collect(settingsIn(changed))) {
		return "", errors.New("the file has a quote that is not closed, so the change would alter other settings")
	}
	return changed, nil
}

// spelling writes a value so that loaders and shells all read it as it is.
func spelling(value string) (string, error) {
	switch {
	case !strings.ContainsAny(value, " \t#\"'`$\\&|;<>()*?!~{}[]"):
		return value, nil
	case !strings.Contains(value, "'"):
		return "'" + value + "'", nil
	case !strings.ContainsAny(value, "\"$`\\"):
		return `"` + value + `"`, nil
	}
	return "", errors.New("loaders disagree on how to read a value that has a single quote and also \", $, ` or \\")
}

func withLine(text, line string) string {
	lineBreak := "\n"
	if strings.Contains(text, "\r\n") {
		lineBreak = "\r\n"
	}
	if strings.TrimPrefix(text, byteOrderMark) != "" && !strings.HasSuffix(text, "\n") {
		text += lineBreak
	}
	return text + line + lineBreak
}

// onlyDiffersIn reports whether name now has the value, and all else is as before.
func onlyDiffersIn(name, value string, before, after []Setting) bool {
	isNamed := func(s Setting) bool { return s.Name == name }
	same := func(a, b Setting) bool { return a.Name == b.Name && a.Value == b.Value }
	at := slices.IndexFunc(after, isNamed)
	return at >= 0 && after[at].Value == value &&
		slices.EqualFunc(slices.DeleteFunc(before, isNamed), slices.DeleteFunc(after, isNamed), same)
}
