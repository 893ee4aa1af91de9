package rulebook

import (
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/policy/configfile"
	"safety-net/core/support/word"
)

// Loading passes over a key that it does not know, so that a file written for a later
// release still works. But such a key is more often a slip, and so `rule verify` warns.

// WarnOfUnknownKeys notes those of a scope's rule.json.
func (s *Scope) WarnOfUnknownKeys() {
	warnOfKeys(s.Config, s.Config.Root, "", "$schema version rules overrides transparent_wrappers command_tools")
	for key, override := range s.Config.Root.Get("overrides").ForEach {
		warnOfKeys(s.Config, override, "overrides."+key.Str, "reason intent")
	}
}

// WarnOfUnknownKeys notes those of a rulebook.
func (b *Book) WarnOfUnknownKeys() {
	f := b.File
	warnOfKeys(f, f.Root, "",
		"$schema rulebook_version name version description author migrated_from allowed_commands rules tests")
	for index, r := range f.Root.Get("rules").Array() {
		field, known := configfile.Item("rules", index), "name reason intent verdict description "
		switch {
		case r.Get("tool").Exists():
			known += "tool inputs"
		case r.Get("paths").Exists():
			known += "paths effects"
		case b.Format == 1:
			known += "command subcommand block_args"
		default:
			known += "command match"
			warnOfKeys(f, r.Get("match"), field+".match", "command_path any_args exclude_args target")
		}
		warnOfKeys(f, r, field, known)
	}
	for index, test := range f.Root.Get("tests").Array() {
		warnOfKeys(f, test, configfile.Item("tests", index), "command tool input path effect expect rule description")
	}
}

func warnOfKeys(f *configfile.File, object gjson.Result, field, known string) {
	if !object.IsObject() {
		return
	}
	for key, value := range object.ForEach {
		if !word.In(key.Str, known) && !configfile.IsRemark(key.Str) {
			cause := "unknown key, which is ignored; the keys here are " + strings.ReplaceAll(known, " ", ", ")
			f.Warn(value, strings.TrimPrefix(field+"."+key.Str, "."), cause)
		}
	}
}
