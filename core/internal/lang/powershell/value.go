package powershell

import (
	"maps"
	"slices"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// value is what an expression yields or a pipeline carries. $null is empty.
type value []item

// item is one object.
type item struct {
	text    string           // how it reads as a string, as a word
	class   string           // its type, where that matters
	block   *node            // a script block's code
	fields  map[string]value // by names in lower case
	listed  bool             // it is the only element of an array
	choices []value          // it is one of these, and has nothing else
}

// The classes that are not .NET names.
const (
	fileClass = "io.fileinfo"
	boolClass = "bool"
	typeClass = "type"
)

func text(s string) value { return value{{text: s}} }

func unknown() value { return text(word.Output) }

// number is a value that is unknown but harmless, such as a count or a date.
func number() value { return text(word.Name) }

func file(name string) item { return item{text: name, class: fileClass} }

func boolean(is bool) value {
	if is {
		return value{{text: "True", class: boolClass}}
	}
	return value{{text: "False", class: boolClass}}
}

func texts(all []string) value {
	v := make(value, len(all))
	for i, s := range all {
		v[i].text = s
	}
	return v
}

// lines is a program's output as PowerShell receives it, with an item for each line.
func lines(output string) value {
	if output == "" {
		return nil
	}
	return texts(strings.Split(strings.TrimSuffix(output, "\n"), "\n"))
}

// strings lists the text of each item, and of each that it may be.
func (v value) strings() []string {
	all := make([]string, 0, len(v))
	for _, it := range v {
		for _, choice := range it.choices {
			all = append(all, choice.strings()...)
		}
		if it.choices == nil {
			all = append(all, it.text)
		}
	}
	return all
}

func (v value) String() string {
	if len(v) == 1 && v[0].choices == nil {
		return v[0].text
	}
	return strings.Join(v.strings(), " ")
}

// lines is the value as a program or a file receives it.
func (v value) lines() string {
	if len(v) == 0 {
		return ""
	}
	return strings.Join(v.strings(), "\n") + "\n"
}

func (v value) known() bool {
	return !slices.ContainsFunc(v, func(it item) bool { return it.choices != nil || !word.Known(it.text) })
}

// truth tells how v comes out as a condition.
func (v value) truth() trace.Answer {
	if !v.known() {
		return trace.Maybe
	}
	if len(v) != 1 {
		return trace.AnswerOf(len(v) > 0)
	}
	isFalse := v[0].text == "" || v[0].text == "0" || v[0].class == boolClass && v[0].text == "False"
	return trace.AnswerOf(!isFalse)
}

func (v value) mayBeTrue() bool {
	if len(v) == 1 && v[0].choices != nil {
		return slices.ContainsFunc(v[0].choices, value.mayBeTrue)
	}
	return v.truth() != trace.No
}

// mapText rewrites the text of each item, and of each that it may be.
func (v value) mapText(f func(string) string) value {
	v = slices.Clone(v)
	for i := range v {
		if v[i].choices == nil {
			v[i].text = f(v[i].text)
			continue
		}
		v[i].choices = slices.Clone(v[i].choices)
		for j, choice := range v[i].choices {
			v[i].choices[j] = choice.mapText(f)
		}
	}
	return v
}

// object is an item with fields. Its text has their holes, since printing it
// shows them.
func object(fields map[string]value) item {
	var holes strings.Builder
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		holes.WriteString(word.Holes(fields[name].String()))
	}
	return item{text: word.Holes(word.Output + holes.String()), fields: fields}
}

func (it item) withField(name string, v value) item {
	fields := maps.Clone(it.fields)
	fields[strings.ToLower(name)] = v
	return object(fields)
}
