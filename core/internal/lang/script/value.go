package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/support/word"
)

// kind is the type of a value, as far as tracing cares.
type kind uint8

const (
	unknownKind kind = iota
	textKind
	numberKind
	booleanKind
	noneKind
	patternKind
	listKind // also a table, whose items have keys
	symbolKind
	functionKind
	environmentKind
	archiveKind
	sdkKind     // see sdks.go
	requestKind // a command for an SDK to send, whose list holds its words
	rowsKind    // all of a database or a table, before any filter
	processKind // one that stands for all that a loop sees; see processes.go
	partialKind // a function with some of its arguments, which follow it in the list
	classKind   // one that the program defines
	instanceKind
	moduleKind // a local one, or with text a name in it that has not been needed yet

	// Handles. The text of the first is a path, and of the second a command.
	fileKind
	pipeKind
	outputKind
	errorKind
	connectionKind
)

const (
	maxItems = 512
	maxText  = 1 << 16
)

// value is what an expression comes to. The zero value is unknown.
type value struct {
	// text is a word. For an unknown value it holds the holes that it came from,
	// and for a symbol the dotted name.
	text   string
	list   *list
	fn     *function
	module *module
	// client is set when the value is, or was taken from, a connection to a service.
	client *client
	// others is what else the value may be. See alternatives.go.
	others  *[]value
	kind    kind
	outcome condition // of a boolean
	isPath  bool      // It is a path object, as opposed to a string.
	// isVerbatim marks unknown text that is a file, or whole lines of one. See settings.go.
	isVerbatim bool
	// uncertain is set when the program may hold another value here, whether or not
	// others lists it. No test on such a value rules a branch out.
	uncertain bool
	// unlikely marks one of the others as not expected.
	unlikely bool
}

func text(s string) value       { return value{kind: textKind, text: s} }
func pathOf(s string) value     { return value{kind: textKind, text: s, isPath: true} }
func number(n int) value        { return value{kind: numberKind, text: strconv.Itoa(n)} }
func boolean(t condition) value { return value{kind: booleanKind, outcome: t} }
func symbol(name string) value  { return value{kind: symbolKind, text: name} }

// known reports whether v is text or a number without holes.
func (v value) known() bool {
	return (v.kind == textKind || v.kind == numberKind) && word.Known(v.text)
}

func (v value) callable() bool {
	return slices.Contains([]kind{functionKind, partialKind, symbolKind, classKind, moduleKind}, v.kind)
}

// matters reports whether v could be, or lead to, a path or a command.
func (v value) matters() bool {
	if v.kind == unknownKind {
		return v.others != nil || v.client != nil || v.text != "" && v.text != word.Given
	}
	return v.kind != numberKind
}

func (v value) integer() (int, bool) {
	if !v.known() {
		return 0, false
	}
	n, err := strconv.Atoi(v.text)
	return n, err == nil
}

// holds is the outcome of using v as a condition.
func (v value) holds() condition {
	switch {
	case v.uncertain:
	case v.kind == booleanKind:
		return v.outcome
	case v.kind == noneKind:
		return no
	case v.known() && (v.text != "0" || v.kind == numberKind):
		return conditionOf(v.text != "" && v.text != "0")
	case v.kind == textKind && strings.Contains(v.text, word.Credential):
		return yes
	}
	return maybe
}

// word is the value as text. What is unknown is taken not to be empty: unlike a
// shell, these languages fail on a name that has no value.
func (v value) word() string {
	budget := maxItems
	return v.render(&budget)
}

// render is [value.word] within a budget of items, since a list may contain itself.
func (v value) render(budget *int) string {
	*budget--
	switch {
	case *budget < 0:
	case v.kind == textKind || v.kind == numberKind || v.kind == fileKind:
		return v.text
	case v.kind == listKind:
		var all strings.Builder
		for i, item := range v.list.items {
			if *budget < 0 || all.Len() > maxText {
				break
			}
			if i > 0 {
				all.WriteByte(' ')
			}
			all.WriteString(item.render(budget))
		}
		return all.String()
	case v.kind == unknownKind || v.kind == noneKind || v.kind == environmentKind || v.kind == connectionKind:
		return cmp.Or(v.text, word.Given)
	}
	return word.Given
}

// derived is an unknown value made from others. It is as secret, or as foreign, as they are.
func (m *machine) derived(from ...value) value {
	var all strings.Builder
	for _, v := range from {
		all.WriteString(v.word())
	}
	return value{text: strings.TrimSuffix(m.p.DerivedFrom(all.String()), word.Output) + word.Given}
}

// part is one field of an unknown value, which is a secret only if its name says so.
func (m *machine) part(of value, key string) value {
	if isSecretName(key) || m.holdsOpenSecret(of) || m.isCommandLine(of) {
		return m.derived(of)
	}
	if strings.Contains(of.word(), word.Download) {
		return value{text: word.Download}
	}
	return value{}
}

// concatenate joins words, and gives up on text that keeps growing.
func (m *machine) concatenate(parts ...string) value {
	joined := text(strings.Join(parts, ""))
	m.p.Spend(len(joined.text) / 1024)
	if len(joined.text) > maxText {
		return m.derived(joined)
	}
	return joined
}

// listsPaths reports whether s stands for the files below a folder. See listing.go.
func listsPaths(s string) bool { return strings.ContainsAny(s, word.Some+word.Every) }

// someOf turns all of the paths below a folder into some of them.
func someOf(v value) value {
	v.text = strings.ReplaceAll(v.text, word.Every, word.Some)
	if v.others != nil && slices.ContainsFunc(*v.others, func(other value) bool { return listsPaths(other.text) }) {
		others := slices.Clone(*v.others)
		for i, other := range others {
			others[i] = someOf(other)
		}
		v.others = &others
	}
	return v
}

// afterFilter is v as the current branch sees it: a condition may have left out some of its paths.
func (m *machine) afterFilter(v value) value {
	if m.filtered {
		return someOf(v)
	}
	return v
}
