package policy

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/host"
	"safety-net/core/internal/secret"
	"safety-net/core/policy/configfile"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// reader takes the valid settings from one file.
type reader struct {
	*configfile.File
	host      *host.Host
	scope     string
	settings  Settings
	secretIDs []secret.Pattern
}

// ReadSettings reads a policy.json of the given scope, and notes its problems in f.
func ReadSettings(h *host.Host, f *configfile.File, scope string) Settings {
	r := reader{File: f, host: h, scope: scope}
	f.RequireVersion()
	r.section(Fields, f.Root, "")
	return r.settings
}

func readGuardrails(h *host.Host, f *configfile.File, scope string) Settings {
	r := reader{File: f, host: h, scope: scope}
	r.section(GuardrailsFields, f.Root, "")
	return r.settings
}

// section reads one object, whose keys all start with prefix in the names of fields.
func (r *reader) section(fields []Field, object gjson.Result, prefix string) {
	r.Members(object, strings.TrimSuffix(prefix, "."), func(key string, value gjson.Result) {
		name := prefix + key
		field := fieldNamed(fields, name)
		switch {
		case name == "version" || name == "$schema":
		case strings.Contains(key, "."):
			r.Reject(value, name, "unknown field; write it as nested objects")
		case name == "audit" && r.scope == Project:
			r.Reject(value, "", "audit settings are user scope only; remove the audit section from a project proposal")
		case field != nil && field.userOnly && r.scope == Project:
			r.Reject(value, name, "only the user's own policy can set this")
		case field != nil:
			r.field(field, value)
		case slices.ContainsFunc(fields, func(f Field) bool { return strings.HasPrefix(f.Name, name+".") }):
			r.section(fields, value, name+".")
		default:
			r.Reject(value, name, "unknown field")
		}
	})
}

func (r *reader) set(field *Field, id, value string) {
	r.settings = append(r.settings, Setting{Field: field.Name, Rule: id, Value: value, Scope: r.scope, File: r.Path})
}

func (r *reader) field(field *Field, value gjson.Result) {
	switch field.Kind {
	case Choice:
		if last := len(field.Choices) - 1; !slices.Contains(field.Choices, value.Str) {
			r.Reject(value, field.Name, "must be "+strings.Join(field.Choices[:last], ", ")+" or "+field.Choices[last])
			return
		}
		r.set(field, "", value.Str)
	case Switch:
		if !value.IsBool() {
			r.Reject(value, field.Name, "must be true or false")
			return
		}
		r.set(field, "", value.Raw)
	case Number:
		r.number(field, value)
	case List:
		fault := func(item string) string { return entryFault(r.host, field.Name, item) }
		for _, item := range r.Strings(value, field.Name, fault) {
			r.set(field, "", strings.TrimSpace(item))
		}
	case Overrides:
		r.Members(value, field.Name, func(id string, state gjson.Result) { r.override(field, id, state) })
	}
}

// number drops a value that is out of range, except that a retention is brought
// into range, as cc-safety-net does.
func (r *reader) number(field *Field, value gjson.Result) {
	isWhole := value.Type == gjson.Number && value.Num == math.Trunc(value.Num)
	clamped := min(max(value.Num, 1), float64(field.max))
	if !isWhole || clamped != value.Num {
		r.Reject(value, field.Name, "must be a whole number from 1 to "+strconv.Itoa(field.max))
	}
	if isWhole && (clamped == value.Num || field.Name == Retention) {
		r.set(field, "", strconv.Itoa(int(clamped)))
	}
}

func (r *reader) override(field *Field, id string, state gjson.Result) {
	var known bool
	if field.Name == SecretOverrides {
		if r.secretIDs == nil {
			r.secretIDs = secret.Patterns()
		}
		known = secret.IsOtherID(id) || slices.ContainsFunc(r.secretIDs, func(p secret.Pattern) bool { return p.ID == id })
	} else {
		known = !strings.HasPrefix(id, "secret.") && rule.Find(id) != nil
	}
	switch {
	case !known:
		r.Reject(state, field.Name+"."+id, "unknown rule id")
	case !word.In(state.Str, "on ask off"):
		r.Reject(state, field.Name+"."+id, `must be "on", "ask" or "off"`)
	default:
		r.set(field, id, state.Str)
	}
}
