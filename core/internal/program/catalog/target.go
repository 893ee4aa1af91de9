package catalog

import (
	"slices"
	"strconv"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Sources says where a tool finds each part of its target. A field lists places,
// separated by spaces, and the first that is set counts:
//
//	--host          an option's value
//	--owner/--repo  two options' values, joined by a slash
//	RAILS_ENV=      an operand that assigns to this name
//	@1              the first operand, or likewise a later one
//	s3://           the bucket in the last operand that starts so
//	$PGHOST         a variable
//	=production     this text, if no argument or variable gives any
//
// A part that none of them gives stays empty. The tool then takes it from its own
// settings, so an empty host is not always this machine.
type Sources struct {
	// Connection is a URL or a list of settings, which may give several parts. It
	// outranks the other fields, except that any argument outranks any variable.
	Connection string

	Host, Port, Context, Namespace, Database, Name string
}

// Environment looks up a variable of the command. It may be nil.
type Environment func(name string) (value string, isSet bool)

// Target is what the command acts on, whichever its operation is.
func (l Line) Target(env Environment) effect.Target { return l.resolve(l.tool.Target, env) }

func (l Line) resolve(sources Sources, env Environment) effect.Target {
	fromVariable := func(place string) string {
		if text, isFixed := strings.CutPrefix(place, "="); isFixed {
			return text
		}
		name, isVariable := strings.CutPrefix(place, "$")
		if !isVariable || env == nil {
			return ""
		}
		value, _ := env(name)
		return value
	}
	target := sources.read(l.argument).Or(sources.read(fromVariable))
	return target.WithPort(first(sources.Port, l.argument)).WithPort(first(sources.Port, fromVariable))
}

func (s Sources) read(lookUp func(place string) string) effect.Target {
	target := effect.Target{
		Host: first(s.Host, lookUp), Context: first(s.Context, lookUp), Namespace: first(s.Namespace, lookUp),
		Database: first(s.Database, lookUp), Name: first(s.Name, lookUp),
	}
	if strings.Contains(target.Host, "://") {
		target.Host = hostOf(target.Host)
	}
	connection := first(s.Connection, lookUp)
	if target.Database == connection && strings.ContainsAny(connection, "=:/") {
		target.Database = "" // One place takes either a name or a URL, as psql's -d does.
	}
	return connectedTo(connection).Or(target)
}

func connectedTo(connection string) effect.Target {
	tool, target := effect.ParseConnection(connection)
	switch {
	case tool != "" || target.Host != "" || strings.Contains(connection, "="):
	case word.StartsUnknown(connection): // It may be a whole URL.
		target = effect.Target{Host: word.Given, Database: word.Given}
	case strings.HasPrefix(connection, ".") || strings.HasPrefix(connection, "/"):
		target.Database = connection
	case strings.ContainsAny(connection, ":/"): // MongoDB's shell lets the scheme be left out.
		_, target = effect.ParseConnection("mongodb://" + connection)
	}
	return target
}

// hostOf is the host of an endpoint's URL. A socket's URL is kept whole.
func hostOf(url string) string {
	if strings.HasPrefix(url, "unix://") || strings.HasPrefix(url, "npipe://") {
		return url
	}
	_, target := effect.ParseConnection(url)
	return target.Host
}

func first(places string, lookUp func(place string) string) string {
	for place := range strings.FieldsSeq(places) {
		if value := lookUp(place); value != "" {
			return value
		}
	}
	return ""
}

// Value is the first that the arguments give at these places, which are written as in [Sources].
func (l Line) Value(places string) string { return first(places, l.argument) }

// Has reports whether the arguments have one of the options or words, which "|" separates.
func (l Line) Has(alternatives string) bool { return l.meets("+" + alternatives) }

// argument is the value at a place among the arguments, or "".
func (l Line) argument(place string) string {
	switch left, right, isPair := strings.Cut(place, "/"); {
	case strings.HasSuffix(place, "://"):
		for _, o := range slices.Backward(l.operands) {
			if rest, found := strings.CutPrefix(o.text, place); found {
				bucket, _, _ := strings.Cut(rest, "/")
				return bucket
			}
		}
	case isPair:
		if l.argument(left) != "" && l.argument(right) != "" {
			return l.argument(left) + "/" + l.argument(right)
		}
	case strings.HasPrefix(place, "@"):
		position, _ := strconv.Atoi(place[1:]) // The catalog's tests would show one that is no number.
		return l.operandAt(position)
	case strings.HasSuffix(place, "="):
		for _, o := range slices.Backward(l.operands) {
			if value, found := strings.CutPrefix(o.text, place); found {
				return value
			}
		}
	default:
		for _, given := range slices.Backward(l.options) {
			if given.name == place || l.tool.Syntax == Windows && strings.EqualFold(given.name, place) {
				return given.value
			}
		}
	}
	return ""
}

// operandAt counts from 1. The operand is unknown if an option that is not declared leaves a choice.
func (l Line) operandAt(position int) string {
	mayBeValue := func(o operand) bool { return o.mayBeValue }
	switch {
	case len(l.operands) < position:
		return ""
	case len(l.operands) > position && slices.ContainsFunc(l.operands[:position], mayBeValue):
		return word.Given
	}
	return l.operands[position-1].text
}

// targets fills the form's placeholder from the operands that follow its path. There
// is always at least one. A word that may be an option's value is a target too.
func (f form) targets(rest []operand) []effect.Target {
	const most = 64
	field, takesAll := strings.CutSuffix(f.placeholder, "...")
	if field == "" || len(rest) == 0 {
		return []effect.Target{{}}
	}
	var targets []effect.Target
	for i, o := range rest {
		text := o.text
		switch {
		case i == most:
			text = word.Given // It stands for all the others.
		case strings.Contains(text, "://") && strings.Contains(text, "@"):
			text = text[strings.LastIndexByte(text, '@')+1:] // A password is no part of a name.
		}
		switch field {
		case "<database>":
			targets = append(targets, effect.Target{Database: text})
		case "<context>":
			targets = append(targets, effect.Target{Context: text})
		default:
			targets = append(targets, effect.Target{Name: text})
		}
		if i == most || !takesAll && !o.mayBeValue {
			break
		}
	}
	return targets
}
