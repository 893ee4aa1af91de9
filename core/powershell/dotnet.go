package powershell

import (
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"safety-net/core/paths"
	"safety-net/core/trace"
	"safety-net/core/windows"
	"safety-net/core/word"
)

const (
	shadowCopyClass = "win32_shadowcopy"
	profileClass    = "win32_userprofile"
	processClass    = "diagnostics.process"
)

// Decode reads the argument of -EncodedCommand.
func Decode(encoded string) (string, bool) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(encoded), ""))
	return fromUTF16(string(data)), err == nil
}

func fromUTF16(data string) string {
	decoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().String(data) // it replaces what is invalid
	return word.Literal(decoded)
}

func construct(class string, args value) value {
	if word.In(class, "io.fileinfo io.directoryinfo io.streamreader") {
		return value{file(args.String())}
	}
	if strings.HasPrefix(class, "collections.") {
		return value{{text: word.Name, listed: true}}
	}
	return value{{text: word.Output, class: class}}
}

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
		return text(word.Name + "." + name) // unknown, but methods can tell which it is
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

func (s *session) method(v value, name string, args []value) (out value) {
	arg := func(i int) value { return slices.Concat(args[min(i, len(args)):min(i+1, len(args))]...) }
	if first := arg(0); len(first) == 1 && first[0].block != nil {
		if name == "where" {
			return s.where(v, first[0].block)
		}
		return s.each("_", v, func() value { return s.inline(first[0].block) })
	}
	for _, it := range v {
		switch {
		case it.class == typeClass:
			out = append(out, s.static(it.text, name, arg, slices.Concat(args...))...)
		case it.block != nil && strings.HasPrefix(name, "invoke"):
			s.scoped(func() { out = append(out, s.invoke(it.block, []argument{positional(arg(0))}, nil)...) })
		case name == "delete" && it.class == shadowCopyClass:
			s.step().Do("backup.delete")
		case name == "delete" && it.class == profileClass:
			s.step().Do("system.remove")
		case it.class == fileClass && word.In(name, "delete moveto copyto opentext openread readtoend readline getfiles getdirectories"):
			both := []value{{it}, arg(0)}
			out = append(out, s.fileMethod(strings.TrimSuffix(name, "to"), func(i int) value { return slices.Concat(both[min(i, 2):min(i+1, 2)]...) })...)
		default:
			out = append(out, s.instanceMethod(it, name, arg)...)
		}
	}
	return out
}

func (s *session) instanceMethod(it item, name string, arg func(int) value) value {
	first := arg(0).String()
	switch name {
	case "downloadstring", "downloaddata", "getstringasync":
		return text(word.Download)
	case "downloadfile":
		p := s.step()
		p.Write(s.path(p, arg(1).String()), word.Download)
		return nil
	case "uploadfile":
		p := s.step()
		p.Send(p.Read(s.path(p, arg(1).String())))
		return nil
	case "deletefolder", "deletefile": // Scripting.FileSystemObject
		p := s.step()
		windows.Remove(p, s.path(p, first), name == "deletefolder")
		return nil
	case "invokescript":
		return s.dispatch("iex", []argument{positional(arg(0))}, nil, false)
	case "getstring":
		if strings.HasSuffix(it.text, ".unicode") && word.Known(first) {
			return text(fromUTF16(first))
		}
		return arg(0)
	case "getenumerator":
		return entries(it)
	case "getbytes":
		if strings.HasSuffix(it.text, ".unicode") && word.Known(first) {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(first) // it replaces what is invalid
			return text(word.Literal(encoded))
		}
		return arg(0)
	case "add", "addrange":
		return nil
	case "contains", "startswith", "endswith", "indexof", "equals", "containskey":
		return number()
	}
	return s.stringMethod(it, name, first, arg(1).String())
}

func entries(table item) (out value) {
	if table.fields == nil {
		return value{table}
	}
	for _, key := range slices.Sorted(maps.Keys(table.fields)) {
		out = append(out, object(map[string]value{"key": text(key), "name": text(key), "value": table.fields[key]}))
	}
	return out
}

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
	case name == "replace" && first != "" && !isFileText(it.text):
		return s.join(strings.Split(it.text, first), second)
	case name == "split" && word.Known(it.text):
		return texts(strings.Split(it.text, cut))
	}
	if !word.In(name, "replace split substring padleft padright") {
		s.opaque()
	}
	return s.derive(value{it}, text(second))
}

func (s *session) static(class, name string, arg func(int) value, all value) value {
	first := arg(0).String()
	switch class + "::" + name {
	case "io.path::combine", "io.path::join":
		return s.combine(all.strings())
	case "io.path::gettemppath":
		return text(s.temporary())
	case "io.path::gettempfilename":
		return text(s.temporary() + word.Name)
	case "io.path::getfullpath":
		return text(windows.Folder(s.process(), s.path(s.base, first)))
	case "io.path::getdirectoryname":
		return text(parent(first))
	case "io.path::getfilename":
		return text(leaf(first))
	case "io.path::getrandomfilename", "guid::newguid", "string::isnullorempty", "string::isnullorwhitespace":
		return number()
	case "io.directory::getcurrentdirectory":
		return text(s.base.Dir())
	case "environment::getfolderpath":
		return text(s.specialFolder(strings.ToLower(first[strings.LastIndexByte(first, '.')+1:])))
	case "environment::getenvironmentvariable":
		return s.get(envPrefix + first)
	case "environment::getenvironmentvariables":
		return texts(s.base.Environ())
	case "environment::expandenvironmentvariables":
		pieces := strings.Split(first, "%")
		for i := 1; i < len(pieces); i += 2 {
			pieces[i] = s.get(envPrefix + pieces[i]).String()
		}
		return s.join(pieces, "")
	case "convert::frombase64string":
		if data, err := base64.StdEncoding.DecodeString(first); err == nil {
			return text(word.Literal(string(data)))
		}
	case "convert::tobase64string":
		if word.Known(first) {
			s.base.Spend(len(first) / 64)
			return text(base64.StdEncoding.EncodeToString([]byte(first)))
		}
	case "scriptblock::create":
		return value{{text: first, block: evaluating(first)}}
	case "string::join":
		return s.join(all[min(1, len(all)):].strings(), first)
	case "string::concat":
		return s.join(all.strings(), "")
	case "string::format":
		return s.format(first, all[min(1, len(all)):])
	case "console::writeline", "console::write":
		s.step().Show(first)
		return nil
	case "diagnostics.process::start":
		return s.program(append([]string{first}, windows.Split(arg(1).String())...), nil, false)
	}
	switch {
	case name == "new":
		return construct(class, all)
	case word.In(class, "io.file io.directory microsoft.visualbasic.fileio.filesystem"):
		return s.fileMethod(name, arg)
	}
	if !word.In(class, "math string convert datetime regex io.path") {
		s.opaque()
	}
	return s.derive(all)
}

// evaluating is a script block that runs code.
func evaluating(code string) *node {
	run := &node{kind: command, kids: []*node{{text: "invoke-expression"}, {text: code}}}
	return &node{kind: scriptBlock, kids: []*node{{kind: parameters}, {kind: group, kids: []*node{{kind: pipeline, text: code, kids: []*node{run}}}}}}
}

func (s *session) combine(names []string) value {
	for i, name := range slices.Backward(names) {
		if paths.IsAbs(paths.FromWindows(name)) {
			return s.join(names[i:], "/")
		}
	}
	return s.join(names, "/")
}

func (s *session) specialFolder(name string) string {
	switch name {
	case "userprofile":
		return s.base.Home()
	case "mydocuments", "personal":
		return s.base.Home() + "/Documents"
	case "applicationdata":
		return windows.Getenv(s.base, "APPDATA")
	case "localapplicationdata":
		return windows.Getenv(s.base, "LOCALAPPDATA")
	}
	return s.base.Home() + "/" + strings.TrimPrefix(name, "my")
}

// fileMethod models the methods of File and Directory, whose first argument is a path.
func (s *session) fileMethod(name string, arg func(int) value) value {
	p := s.step()
	target := s.path(p, arg(0).String())
	switch {
	case word.In(name, "delete deletefile deletedirectory"):
		s.removed = true
		p.Delete(target, arg(1).mayBeTrue() || name == "deletedirectory")
	case strings.HasPrefix(name, "read") || word.In(name, "opentext openread"):
		return text(p.Read(target))
	case strings.HasPrefix(name, "write") || word.In(name, "create createtext"):
		p.Write(target, arg(1).lines())
	case strings.HasPrefix(name, "append"):
		p.Append(target, arg(1).lines())
	case name == "copy":
		windows.Copy(p, target, s.path(p, arg(1).String()), false)
	case name == "move":
		windows.Move(p, target, s.path(p, arg(1).String()))
	case name == "createdirectory":
		p.MakeFolder(target)
	case word.In(name, "getfiles getdirectories getfilesystementries enumeratefiles enumeratedirectories"):
		return filesBelow(p, target, arg(1).String())
	case name == "exists":
		return number()
	default:
		s.opaque()
		return unknown()
	}
	return nil
}

func filesBelow(p trace.Process, folder, pattern string) (out value) {
	for _, name := range windows.Below(p, folder, pattern) {
		out = append(out, file(name))
	}
	return out
}
