package proposal

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/policy"
	"safety-net/core/support/jsonfile"
)

// editor writes values into the text of a policy.json. It touches only what
// differs, so that comments, order and everything else in the file stay.
type editor struct {
	*jsonfile.Document
	// shown holds the values that the author of the edits saw. An entry of a list that
	// is not among them is invalid, and is left for its author to correct. With nil,
	// each list is made to hold exactly what is asked for.
	shown Values
}

func (e editor) apply(values Values) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := e.applyOne(key, strings.TrimSpace(values[key])); err != nil {
			return err
		}
	}
	return nil
}

func (e editor) applyOne(key, text string) error {
	name, ruleID, isOverride := strings.Cut(key, "/")
	field := policy.FieldNamed(name)
	if field == nil || isOverride != (field.Kind == policy.Overrides) {
		return errors.New(key + ": no such setting")
	}
	path := strings.Split(name, ".")
	if isOverride {
		path = append(path, ruleID)
	}
	switch {
	case field.Kind == policy.List && strings.HasPrefix(e.Text(path), "["):
		return e.editList(name, path, linesOf(text))
	case text == "":
		return e.Remove(path)
	}
	return e.set(path, typed(field.Kind, text))
}

// maxSingleEdits is the most entries that are worth adding or removing one by one in a
// list without comments. Each such edit parses the file again.
const maxSingleEdits = 100

// editList removes and adds single entries, so that the list's comments and layout stay.
func (e editor) editList(name string, path, wanted []string) error {
	isWanted, wasShown := setOf(wanted), setOf(linesOf(e.shown[name]))
	var present []string
	var unwanted []int
	result := []any{}
	for i, item := range gjson.GetBytes(e.Standard(), name).Array() {
		entry := strings.TrimSpace(item.Str)
		if isWanted[entry] || e.shown != nil && !wasShown[entry] {
			present, result = append(present, entry), append(result, item.Value())
		} else {
			unwanted = append(unwanted, i)
		}
	}
	added := without(wanted, present)
	if len(added)+len(unwanted) > maxSingleEdits && gjson.Valid(e.Text(path)) {
		for _, entry := range added {
			result = append(result, entry)
		}
		return e.Set(path, result)
	}
	var err error
	for _, i := range slices.Backward(unwanted) {
		err = errors.Join(err, e.Remove(append(path, strconv.Itoa(i))))
	}
	for _, entry := range added {
		err = errors.Join(err, e.Append(path, entry))
	}
	return err
}

// set stores a value, in place of any section on its way that is not an object.
func (e editor) set(path []string, value any) error {
	err := e.Set(path, value)
	if last := len(path) - 1; err != nil && last > 0 {
		return e.set(path[:last], map[string]any{path[last]: value})
	}
	return err
}

// spellOutDefaults adds each of cc-safety-net's fields that the file lacks, since
// that program writes them all into the user's file.
func (e editor) spellOutDefaults() (err error) {
	for _, field := range policy.Fields {
		path := strings.Split(field.Name, ".")
		switch {
		case !field.Inherited || e.Text(path) != "":
		case field.Kind == policy.Overrides:
			err = errors.Join(err, e.set(path, map[string]string{}))
		case field.Kind == policy.List || field.Default != "":
			err = errors.Join(err, e.set(path, typed(field.Kind, field.Default)))
		}
	}
	return err
}
