package powershell

import (
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// Decode reads the argument of -EncodedCommand.
func Decode(encoded string) (string, bool) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(encoded), ""))
	return fromUTF16(string(data)), err == nil
}

func fromUTF16(data string) string {
	// The decoder replaces what is invalid, and so cannot fail.
	decoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().String(data)
	return word.Literal(decoded)
}

// construct is a new object of a .NET class.
func construct(class string, args value) value {
	if word.In(class, "io.fileinfo io.directoryinfo io.streamreader") {
		return value{file(args.String())}
	}
	if strings.HasPrefix(class, "collections.") {
		return value{{text: word.Name, listed: true}}
	}
	return value{{text: word.Output, class: class}}
}

// property is a field of an item, or what can be told of it from the item's text.
func (s *session) property(it item, name string) value {
	name = strings.ToLower(name)
	switch v, ok := it.fields[name]; {
	case ok:
		return v
	case it.fields != nil && name == "values":
		for _, key := range slices.Sorted(maps.Keys(it.fields)) {
			v = append(v, it.fields[key]...)
		}
		return v
	case it.fields != nil && name == "keys":
		return texts(slices.Sorted(maps.Keys(it.fields)))
	case it.fields != nil:
		return unknown()
	case it.class == typeClass && name == "currentdirectory":
		return text(s.base.Dir())
	case it.class == typeClass:
		return text(word.Name + "." + name) // It is unknown, but methods can tell which it is.
	case word.In(name, "path fullname providerpath pspath source") && (it.class == fileClass || word.Known(it.text)):
		return value{it}
	case word.In(name, "length count statuscode"):
		return number()
	case it.class != fileClass:
		return s.derive(value{it})
	case word.In(name, "name pschildname"):
		return text(leaf(it.text))
	case word.In(name, "parent directory directoryname psparentpath"):
		return value{file(parent(it.text))}
	case name == "basename" && word.Known(it.text):
		return text(strings.TrimSuffix(leaf(it.text), path.Ext(it.text)))
	}
	return number()
}

// operands are the arguments of a method.
type operands []value

// at is one of them, or $null past the last.
func (args operands) at(i int) value {
	if i < len(args) {
		return args[i]
	}
	return nil
}

// method calls a method on each item of v.
func (s *session) method(v value, name string, args operands) (out value) {
	if first := args.at(0); len(first) == 1 && first[0].block != nil {
		if name == "where" {
			return s.where(v, first[0].block)
		}
		return s.each("_", v, func() value { return s.inline(first[0].block) })
	}
	for _, it := range v {
		switch {
		case it.class == typeClass:
			out = append(out, s.static(it.text, name, args)...)
		case it.block != nil && strings.HasPrefix(name, "invoke"):
			s.scoped(func() { out = append(out, s.invoke(it.block, []argument{positional(args.at(0))}, nil)...) })
		case name == "kill":
			s.endProcesses(value{it})
		case name == "delete" && it.class == shadowCopyClass:
			s.step().Perform(effect.DeleteBackup)
		case name == "delete" && it.class == profileClass:
			s.step().Perform(effect.RemoveFromSystem)
		case it.class == fileClass &&
			word.In(name, "delete moveto copyto opentext openread readtoend readline getfiles getdirectories"):
			out = append(out, s.fileMethod(strings.TrimSuffix(name, "to"), operands{{it}, args.at(0)})...)
		default:
			out = append(out, s.instanceMethod(it, name, args)...)
		}
	}
	return out
}

func (s *session) instanceMethod(it item, name string, args operands) value {
	first := args.at(0).String()
	switch name {
	case "downloadstring", "downloaddata", "getstringasync":
		return text(word.Download)
	case "downloadfile":
		p := s.step()
		p.Write(s.path(p, args.at(1).String()), word.Download)
		return nil
	case "uploadfile":
		p := s.step()
		p.SendAway(p.Read(s.path(p, args.at(1).String())))
		return nil
	case "deletefolder", "deletefile": // These belong to Scripting.FileSystemObject.
		p := s.step()
		windows.Remove(p, s.path(p, first), name == "deletefolder")
		return nil
	case "getfolder", "getfile":
		return value{file(first)}
	case "invokescript":
		return s.dispatch("iex", []argument{positional(args.at(0))}, nil, false)
	case "getstring":
		if strings.HasSuffix(it.text, ".unicode") && word.Known(first) {
			return text(fromUTF16(first))
		}
		return args.at(0)
	case "getenumerator":
		return entries(it)
	case "getbytes":
		if strings.HasSuffix(it.text, ".unicode") && word.Known(first) {
			// The encoder replaces what is invalid, and so cannot fail.
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(first)
			return text(word.Literal(encoded))
		}
		return args.at(0)
	case "add", "addrange":
		return nil
	case "contains", "startswith", "endswith", "indexof", "equals", "containskey":
		return number()
	}
	return s.stringMethod(it, name, first, args.at(1).String())
}

// isShortPrefix reports whether so few characters of a credential give nothing away.
func isShortPrefix(length string) bool {
	n, err := strconv.Atoi(length)
	return err == nil && n <= secret.Glimpse
}

// entries lists the pairs of a hash table.
func entries(table item) (out value) {
	if table.fields == nil {
		return value{table}
	}
	for _, key := range slices.Sorted(maps.Keys(table.fields)) {
		out = append(out, object(map[string]value{"key": text(key), "name": text(key), "value": table.fields[key]}))
	}
	return out
}

// stringMethod works out the methods of a string. Any other method may change files.
func (s *session) stringMethod(it item, name, first, second string) value {
	cut := first
	if cut == "" {
		cut = " \t\r\n"
	}
	switch {
	case word.In(name, "tostring tolower toupper tolowerinvariant toupperinvariant"):
		return value{it}
	case name == "trim":
		return text(strings.Trim(it.text, cut))
	case name == "trimend":
		return text(strings.TrimRight(it.text, cut))
	case name == "trimstart":
		return text(strings.TrimLeft(it.text, cut))
	case name == "replace" && first != "" && !word.HoldsFile(it.text):
		return s.join(strings.Split(it.text, first), second)
	case name == "substring" && it.text == word.Credential && isShortPrefix(second):
		return number()
	case name == "split" && word.Known(it.text):
		return texts(strings.Split(it.text, cut))
	}
	if !word.In(name, "replace split substring padleft padright") {
		s.opaque()
	}
	return s.derive(value{it}, text(second))
}
