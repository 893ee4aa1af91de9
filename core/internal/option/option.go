// Package option is the one command-line parser that all program models share.
//
// A program declares its options in a string. Spellings of one option are
// joined by "|", a trailing "=" means that it takes a value, and a trailing "?"
// that it takes one only when attached:
//
//	"-r|-R|--recursive -t|--target-directory= -i|--in-place?"
//
// A value that names a file which the program writes is marked after the "=". With
// ">" the file takes the place of standard output. With "+" it is written besides,
// as a log is:
//
//	"-o|--output=> --trace=+"
//
// An option that is not declared is a flag. Short options may be bundled.
package option

import (
	"slices"
	"strings"
)

// Style is how a program departs from the usual syntax.
type Style uint8

// The styles, which can be combined.
const (
	// Abbreviated lets a prefix stand for a long option, as getopt_long and git do.
	Abbreviated Style = 1 << iota
	// Leading ends the options at the first operand, as wrappers do.
	Leading
	// Unbundled reads "-name" as one option, as Go and Java programs do.
	Unbundled
)

// Option is one option that was given.
type Option struct {
	Name  string // as declared, with all its spellings, or else as typed
	Value string

	off bool // It is a switch, given as in --force=false.
}

// Arity is how much an option takes after its name.
type Arity uint8

// The arities, from least to most.
const (
	Undeclared Arity = iota
	Switch
	OptionalValue // only when it is attached
	NeedsValue
)

// ArityOf looks up an option, spelled in full, in the declaration spec.
func ArityOf(spec, name string) Arity { return arity(find(spec, name, false)) }

func arity(declared string) Arity {
	switch {
	case declared == "":
		return Undeclared
	case takesValue(declared):
		return NeedsValue
	case len(declared) > len("-?") && strings.HasSuffix(declared, "?"):
		return OptionalValue
	}
	return Switch
}

// MeansOff reports whether a value that is attached to a switch turns it off.
func MeansOff(value string) bool { return value == "0" || strings.EqualFold(value, "false") }

// marks are the signs that may follow an option's spellings in its declaration.
const marks = "=?>+"

func takesValue(declared string) bool { return strings.Contains(declared, "=") }

// Is reports whether the option has one of the space-separated spellings.
func (o Option) Is(names string) bool {
	for name := range strings.SplitSeq(names, " ") {
		for spelling := range strings.SplitSeq(o.Name, "|") {
			if spelling == name {
				return true
			}
		}
	}
	return false
}

// Args is a parsed command line.
type Args struct {
	Options  []Option
	Operands []string
	// Dashes is how many operands came before "--", or -1 without one.
	Dashes int
	// OutputFiles and ExtraFiles are the values of the options marked "=>" and "=+".
	OutputFiles, ExtraFiles []string
}

// Parse reads args by the declaration spec.
func Parse(args []string, spec string, style Style) Args {
	parsed := Args{Dashes: -1}
	for len(args) > 0 {
		arg := args[0]
		switch {
		case arg == "--":
			parsed.Dashes = len(parsed.Operands)
			parsed.Operands = append(parsed.Operands, args[1:]...)
			return parsed
		case len(arg) < 2 || arg[0] != '-':
			if style&Leading != 0 {
				parsed.Operands = args
				return parsed
			}
			parsed.Operands, args = append(parsed.Operands, arg), args[1:]
		case arg[1] == '-' || style&Unbundled != 0 || declaresWord(spec, arg):
			args = parsed.long(arg, args[1:], spec, style)
		default:
			args = parsed.bundle(arg, args[1:], spec)
		}
	}
	return parsed
}

func declaresWord(spec, arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return len(name) > 2 && find(spec, name, false) != ""
}

func (a *Args) long(arg string, rest []string, spec string, style Style) []string {
	name, value, attached := strings.Cut(arg, "=")
	declared := find(spec, name, false)
	if declared == "" && style&Abbreviated != 0 {
		declared = find(spec, name, true)
	}
	if declared == "" {
		declared = name
	} else if takesValue(declared) && !attached && len(rest) > 0 {
		value, rest = rest[0], rest[1:]
	}
	a.add(declared, value)
	return rest
}

func (a *Args) bundle(arg string, rest []string, spec string) []string {
	for i := 1; i < len(arg); i++ {
		name := "-" + arg[i:i+1]
		declared, value := find(spec, name, false), arg[i+1:]
		switch {
		case declared == "":
			a.add(name, "")
		case takesValue(declared) && value == "" && len(rest) > 0:
			a.add(declared, rest[0])
			return rest[1:]
		case takesValue(declared) || strings.HasSuffix(declared, "?"):
			a.add(declared, value)
			return rest
		default:
			a.add(declared, "")
		}
	}
	return rest
}

func (a *Args) add(declared, value string) {
	switch {
	case strings.HasSuffix(declared, "=>"):
		a.OutputFiles = append(a.OutputFiles, value)
	case strings.HasSuffix(declared, "=+"):
		a.ExtraFiles = append(a.ExtraFiles, value)
	}
	off := arity(declared) == Switch && MeansOff(value)
	if len(declared) > 2 {
		declared = strings.TrimRight(declared, marks)
	}
	a.Options = append(a.Options, Option{Name: declared, Value: value, off: off})
}

func find(spec, name string, byPrefix bool) string {
	if !strings.Contains(spec, name) {
		return ""
	}
	for declared := range strings.FieldsSeq(spec) {
		for spelling := range strings.SplitSeq(strings.TrimRight(declared, marks), "|") {
			if spelling == name || byPrefix && strings.HasPrefix(spelling, name) {
				return declared
			}
		}
	}
	return ""
}

// Has reports whether one of the space-separated options is on: given, not a
// switch that is set to false, and not cancelled by a later "--no-" form.
func (a Args) Has(names string) bool {
	for i, option := range slices.Backward(a.Options) {
		if option.Is(names) && !option.off && !a.cancelled(i) {
			return true
		}
	}
	return false
}

func (a Args) cancelled(index int) bool {
	return slices.ContainsFunc(a.Options[index+1:], func(later Option) bool {
		name, negative := strings.CutPrefix(later.Name, "--no-")
		return negative && a.Options[index].Is("--"+name)
	})
}

// Values lists the values given to the space-separated options.
func (a Args) Values(names string) []string {
	var values []string
	for _, option := range a.Options {
		if option.Is(names) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Value is the last of [Args.Values], or "".
func (a Args) Value(names string) string {
	if values := a.Values(names); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Operand is the operand at index i, or "".
func (a Args) Operand(i int) string {
	if i < len(a.Operands) {
		return a.Operands[i]
	}
	return ""
}

// From lists the operands from index i on.
func (a Args) From(i int) []string { return a.Operands[min(i, len(a.Operands)):] }
