package powershell

import (
	"encoding/base64"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// static calls a method of a class, as in [IO.File]::Delete($name).
func (s *session) static(class, name string, args operands) value {
	first, all := args.at(0).String(), slices.Concat(args...)
	if word.In(class, "file directory path fileinfo directoryinfo") { // These need "using namespace System.IO".
		class = "io." + class
	}
	if class == "io.path" {
		return s.pathMethod(name, all)
	}
	switch class + "::" + name {
	case "guid::newguid", "string::isnullorempty", "string::isnullorwhitespace":
		return number()
	case "io.directory::getcurrentdirectory":
		return text(s.base.Dir())
	case "environment::getfolderpath":
		return text(s.specialFolder(strings.ToLower(first[strings.LastIndexByte(first, '.')+1:])))
	case "environment::getenvironmentvariable":
		return s.get(envPrefix + first)
	case "environment::setenvironmentvariable":
		if scope := strings.ToLower(args.at(2).String()); len(args) > 2 && !strings.HasSuffix(scope, "process") {
			s.storeVariable(first, args.at(1))
		}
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
		s.step().ShowAgent(first)
		return nil
	case "diagnostics.process::start":
		return s.program(append([]string{first}, windows.Split(args.at(1).String())...), nil, false)
	}
	switch {
	case name == "new":
		return construct(class, all)
	case word.In(class, "io.file io.directory microsoft.visualbasic.fileio.filesystem"):
		return s.fileMethod(name, args)
	}
	if !word.In(class, "math string convert datetime regex") {
		s.opaque()
	}
	return s.derive(all)
}

func (s *session) pathMethod(name string, all value) value {
	first := all[:min(1, len(all))].String()
	switch name {
	case "combine", "join":
		return s.combine(all.strings())
	case "gettemppath":
		return text(s.temporary())
	case "gettempfilename":
		return text(s.temporary() + word.Name)
	case "getfullpath":
		return text(windows.Folder(s.process(), s.path(s.base, first)))
	case "getdirectoryname":
		return text(parent(first))
	case "getfilename":
		return text(leaf(first))
	case "getrandomfilename":
		return number()
	}
	return s.derive(all)
}

// evaluating is a script block that runs code.
func evaluating(code string) *node {
	run := &node{kind: command, kids: []*node{{text: "invoke-expression"}, {text: code}}}
	body := &node{kind: group, kids: []*node{{kind: pipeline, text: code, kids: []*node{run}}}}
	return &node{kind: scriptBlock, kids: []*node{{kind: parameters}, body}}
}

// combine joins paths as .NET does: an absolute one discards all that came before it.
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
func (s *session) fileMethod(name string, args operands) value {
	p := s.step()
	target := s.path(p, args.at(0).String())
	switch {
	case word.In(name, "delete deletefile deletedirectory"):
		s.removed = true
		p.Delete(target, args.at(1).mayBeTrue() || name == "deletedirectory")
	case strings.HasPrefix(name, "read") || word.In(name, "opentext openread"):
		return text(p.Read(target))
	case strings.HasPrefix(name, "write") || word.In(name, "create createtext"):
		p.Write(target, args.at(1).lines())
	case strings.HasPrefix(name, "append"):
		p.Append(target, args.at(1).lines())
	case name == "copy":
		windows.Copy(p, target, s.path(p, args.at(1).String()), false)
	case name == "move":
		windows.Move(p, target, s.path(p, args.at(1).String()))
	case name == "createdirectory":
		p.MakeFolder(target)
	case word.In(name, "getfiles getdirectories getfilesystementries enumeratefiles enumeratedirectories"):
		return filesBelow(p, target, args.at(1).String())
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
