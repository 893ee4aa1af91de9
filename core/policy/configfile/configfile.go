// Package configfile reads the JSON files that people configure the guard with.
// A reader takes what is valid from a [File] and notes the rest as problems,
// each with its line, so that one mistake never switches off a whole file.
package configfile

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"safety-net/core/host"
	"safety-net/core/support/jsonfile"
)

const (
	maxSize     = 8 << 20
	maxProblems = 64
)

// Problem is something in a file that is not in force.
type Problem struct {
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Field string `json:"field,omitempty"`
	Cause string `json:"cause"`
	// Warning marks a problem that leaves the file valid.
	Warning bool `json:"warning,omitempty"`
}

func (p Problem) String() string {
	text := p.Cause
	if p.Field != "" {
		text = p.Field + ": " + text
	}
	switch {
	case p.Line > 0:
		return p.File + ":" + strconv.Itoa(p.Line) + ": " + text
	case p.File != "":
		return p.File + ": " + text
	}
	return text
}

// Problems are in the order that they were found.
type Problems []Problem

// Strings words each problem.
func (ps Problems) Strings() []string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return lines
}

// Split separates errors from warnings.
func (ps Problems) Split() (errs, warnings Problems) {
	for _, p := range ps {
		if p.Warning {
			warnings = append(warnings, p)
		} else {
			errs = append(errs, p)
		}
	}
	return errs, warnings
}

// Err lists the errors, one on each line, or is nil.
func (ps Problems) Err() error {
	if errs, _ := ps.Split(); len(errs) > 0 {
		return errors.New(strings.Join(errs.Strings(), "\n"))
	}
	return nil
}

// File is one file's contents, and what is wrong with them.
type File struct {
	Path   string
	Exists bool
	// Root is an object, or the zero value when the file is missing or broken.
	Root     gjson.Result
	Problems Problems
	// Repeats are those of the problems that are about a key given twice.
	Repeats Problems

	text  string
	blank bool
}

// Read reads the file at path. An empty path is a missing file.
func Read(h *host.Host, path string) *File {
	if path == "" {
		return &File{}
	}
	text, err := h.ReadText(path, maxSize)
	if err == nil {
		return Parse(path, text)
	}
	f := &File{Path: path}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return f
	}
	var inner *fs.PathError
	if errors.As(err, &inner) {
		err = inner.Err
	}
	f.Exists = true
	return f.broken("cannot be read: " + err.Error())
}

// Parse reads JSON, with comments and trailing commas, as if it lay at path.
func Parse(path, text string) *File {
	f := &File{Path: path, Exists: true, text: strings.TrimPrefix(text, "\uFEFF")}
	if strings.TrimSpace(f.text) == "" {
		f.blank = true
		return f.broken("the file is empty")
	}
	plain, err := jsonfile.Plain(f.text)
	if err != nil {
		return f.broken(err.Error())
	}
	f.text = plain
	root := gjson.Parse(f.text)
	if !root.IsObject() {
		return f.broken("the file must hold a JSON object")
	}
	f.Root = root
	return f
}

func (f *File) broken(cause string) *File {
	f.Problems = append(f.Problems, Problem{File: f.Path, Cause: cause})
	return f
}

// Broken reports whether the file is there, but nothing can be taken from it.
func (f *File) Broken() bool { return f.Exists && !f.Root.Exists() }

// Blank reports whether the file was read, and holds nothing but white space.
func (f *File) Blank() bool { return f.blank }

// Top maps the file's own keys to their values. Of a repeated key the last
// counts, as in JavaScript, and so it is the one that an edit changes.
func (f *File) Top() map[string]gjson.Result {
	if !f.Root.Exists() {
		return nil
	}
	members := map[string]gjson.Result{}
	f.Members(f.Root, "", func(key string, value gjson.Result) { members[key] = value })
	return members
}

// Reject notes what is wrong with the value of a field.
func (f *File) Reject(at gjson.Result, field, cause string) { f.note(at, field, cause, false) }

// Warn notes a value that is valid but has no effect.
func (f *File) Warn(at gjson.Result, field, cause string) { f.note(at, field, cause, true) }

func (f *File) note(at gjson.Result, field, cause string, warning bool) {
	switch {
	case len(f.Problems) < maxProblems:
		f.Problems = append(f.Problems, Problem{f.Path, f.line(at.Index), field, cause, warning})
	case len(f.Problems) == maxProblems:
		f.broken("further problems are not listed")
	}
}

func (f *File) line(offset int) int {
	return 1 + strings.Count(f.text[:min(offset, len(f.text))], "\n")
}

// RequireVersion notes a "version" that is not 1.
func (f *File) RequireVersion() {
	if version := f.Root.Get("version"); f.Root.Exists() && (version.Type != gjson.Number || version.Num != 1) {
		f.Reject(version, "version", "must be 1")
	}
}

// Members visits an object, or notes that the value is not one. It also notes a
// key that is given twice, since one of the two values is easily lost unseen.
func (f *File) Members(object gjson.Result, field string, visit func(key string, value gjson.Result)) {
	if !object.IsObject() {
		if object.Exists() {
			f.Reject(object, field, "must be an object")
		}
		return
	}
	offsets := map[string]int{}
	object.ForEach(func(key, value gjson.Result) bool {
		if earlier, repeated := offsets[key.Str]; repeated && !IsRemark(key.Str) {
			f.noteRepeat(strings.TrimPrefix(field+"."+key.Str, "."), earlier, value)
		}
		offsets[key.Str] = value.Index
		visit(key.Str, value)
		return true
	})
}

// IsRemark reports whether a key is one that people use for comments in plain JSON.
func IsRemark(key string) bool {
	return strings.HasPrefix(key, "//") || strings.HasSuffix(key, "comment")
}

func (f *File) noteRepeat(field string, earlier int, at gjson.Result) {
	if len(f.Repeats) == maxProblems {
		return
	}
	cause := fmt.Sprintf("is given twice, first on line %d; join the two", f.line(earlier))
	problem := Problem{File: f.Path, Line: f.line(at.Index), Field: field, Cause: cause}
	if !slices.Contains(f.Repeats, problem) { // An object may be visited more than once.
		f.Repeats = append(f.Repeats, problem)
		f.Reject(at, field, cause)
	}
}

// Items visits a list, or notes that the value is not one.
func (f *File) Items(list gjson.Result, field string, visit func(index int, value gjson.Result)) {
	if !list.IsArray() {
		if list.Exists() {
			f.Reject(list, field, "must be a list")
		}
		return
	}
	list.ForEach(func(index, value gjson.Result) bool {
		visit(int(index.Num), value)
		return true
	})
}

// Strings is the valid items of a list of strings. Fault, which may be nil,
// says what is wrong with an item, or returns "".
func (f *File) Strings(list gjson.Result, field string, fault func(string) string) []string {
	var valid []string
	f.Items(list, field, func(index int, item gjson.Result) {
		cause := ""
		if item.Type != gjson.String || strings.TrimSpace(item.Str) == "" {
			cause = "must be a string that is not blank"
		} else if fault != nil {
			cause = fault(item.Str)
		}
		if cause == "" {
			valid = append(valid, item.Str)
		} else {
			f.Reject(item, Item(field, index), cause)
		}
	})
	return valid
}

// Item names an item of a list.
func Item(field string, index int) string { return fmt.Sprintf("%s[%d]", field, index) }
