package script

import (
	"cmp"
	"path"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// A program's imports may lead to the whole project. So the top level of a local
// module is traced at once only if the program itself imports it; any other waits
// until one of its names is used. Past a limit, a module is as unknown as a
// package that is installed.
const (
	eagerImportBytes = 128 << 10
	maxImportBytes   = 384 << 10
	bytesPerImport   = 4 << 10 // what opening a file counts as

	// Tokens for running modules' code again: in all, and for one call from the program.
	importRepeats, repeatsPerCall = 30_000, 3_000

	maxHops     = 8 // Modules can pass a name round in a circle.
	maxSearched = 8 // folders added to the search, and modules imported with "*"
)

// module is one file of a program.
type module struct {
	file   string // absolute
	folder string // of a Python package
	name   string // as Python imported it
	stored bool   // It was on disk before the call.

	scope     *scope // nil until it is loaded
	exports   value  // JavaScript's module.exports
	wildcards []*module
}

// imports is what a program has imported.
type imports struct {
	main                 *module
	startFolder          string             // where the program was started
	replacesAWS          bool               // A package has put imitations in place of the AWS library's clients.
	found                map[string]*module // by path as asked for, and by file; nil if there is none
	bytes                int
	repeats, callRepeats int
	folders              []string // that the program has added to the search
	wildcards            []string // the library's modules whose every name is imported
}

// leaving notes that one module passes control to another.
func (i *imports) leaving(from *module) {
	if from == i.main {
		i.callRepeats = repeatsPerCall
	}
}

func (i *imports) mayRepeat(code tokens) bool {
	if len(code) >= min(i.repeats, i.callRepeats) {
		return false
	}
	i.repeats -= len(code) + 1
	i.callRepeats -= len(code) + 1
	return true
}

// inLibrary reports whether the code at hand is that of a stored module, which the program has imported.
func (m *machine) inLibrary() bool { return m.module.stored && m.module != m.imports.main }

// localModule is the module at a path, which may lack its extension.
func (m *machine) localModule(name, base string) value {
	found := m.findModule(name, m.absolute(base))
	if found == nil {
		return value{}
	}
	if m.module == m.imports.main && (m.p.TracesInFull() || m.imports.bytes+m.sizeOf(found) <= eagerImportBytes) {
		m.load(found)
	}
	return value{kind: moduleKind, module: found}
}

// findModule looks a module up on disk, once for each path.
func (m *machine) findModule(name, base string) *module {
	found, known := m.imports.found[base]
	if known || m.skipping || !word.Known(base) {
		return found
	}
	m.p.Spend(1)
	if file, folder := m.moduleFile(base); file != "" {
		found = cmp.Or(m.imports.found[file], &module{file: file, folder: folder, name: name})
		m.imports.found[file] = found
	}
	m.imports.found[base] = found
	return found
}

// moduleFile is the file that an import of base loads, and the folder if that is a package of
// Python.
func (m *machine) moduleFile(base string) (file, folder string) {
	kind := m.p.Kind(base)
	extension := path.Ext(base)
	switch {
	case kind == disk.File && m.family != python && extension != "":
		return base, ""
	case m.family == javaScript && extension == ".js": // TypeScript names the file that it compiles to
		base = strings.TrimSuffix(base, extension)
	}
	file = m.withExtension(base)
	if file != "" || kind != disk.Folder {
		return file, ""
	}
	if m.family == python {
		return base + "/__init__.py", base // A package need not have that file.
	}
	return m.withExtension(base + "/index"), ""
}

func (m *machine) withExtension(base string) string {
	for extension := range strings.FieldsSeq(m.extensions) {
		if m.p.Kind(base+extension) == disk.File {
			return base + extension
		}
	}
	return ""
}

func (m *machine) sizeOf(mod *module) int {
	return bytesPerImport + int(m.p.Disk().Size(m.p.Resolve(mod.file)))
}

// load traces the top level of a module, once.
func (m *machine) load(mod *module) {
	if mod.scope != nil || m.skipping {
		return
	}
	mod.scope, mod.exports = &scope{}, listOf()
	if m.family != python && m.family != javaScript {
		mod.scope = m.module.scope // These languages share one set of names.
	}
	size := m.sizeOf(mod)
	if size > maxImportBytes || m.imports.bytes+size > maxImportBytes && !m.p.TracesInFull() {
		return
	}
	m.imports.bytes += size
	m.imports.leaving(m.module)
	outer := m.position
	outer.p.TraceFile(mod.file, func(p trace.Process, code string) {
		mod.stored = p.File != ""
		top := frame{module: mod, scope: mod.scope, self: outer.self}
		m.position = position{p: p, frame: top, unlikely: outer.unlikely, depth: outer.depth}
		if p.CheckCode(code) {
			p.Spend(len(code) / 8)
			m.block(m.read(code))
		}
	})
	m.position = outer
}

// imported is [machine.member], except that it loads no module.
func (m *machine) imported(from value, name string) value {
	if from.kind == moduleKind && from.text != "" {
		from = m.follow(from)
	}
	if from.kind != moduleKind {
		return m.member(from, name)
	}
	from.text = name
	if from.module.scope != nil && m.module == m.imports.main || from.module == m.module {
		return m.follow(from) // This finds a package's modules too.
	}
	return from
}

// follow turns a name in a module into its value, through modules that pass it on.
func (m *machine) follow(v value) value {
	for range maxHops {
		if v.kind != moduleKind || v.text == "" || m.skipping {
			return v
		}
		v = m.exported(v.module, v.text)
	}
	return value{}
}

// exported is what a module offers under a name.
func (m *machine) exported(mod *module, name string) value {
	m.load(mod)
	if v, ok := mod.exports.field(name); ok {
		return v
	}
	// A package's "from . import a" names its module a, not itself.
	if v, ok := mod.scope.values[name]; ok && (v.module != mod || v.text != name) {
		return v
	}
	if mod.folder != "" {
		if v := m.localModule(mod.name+"."+name, paths.Child(mod.folder, name)); v.kind == moduleKind {
			return v
		}
	}
	if v, ok := m.fromWildcard(mod, name); ok {
		return v
	}
	whole := mod.whole()
	v, _ := whole.field(name)
	switch {
	case m.family == python:
		return m.named(mod.name + "." + name) // A folder may only share its name with a library.
	case name == "default":
		return whole
	case whole.kind == moduleKind && whole.text == "":
		whole.text = name
		return whole
	case whole.kind == symbolKind:
		return m.member(whole, name)
	}
	return v
}

// whole is what a JavaScript module exports as one value.
func (mod *module) whole() value {
	if v, ok := mod.scope.values["default"]; ok {
		return v
	}
	return mod.exports
}

// callModule calls what a module exports as one value, which may be another module's.
func (m *machine) callModule(callee value, args *list, site span) value {
	for range maxHops {
		callee = m.follow(callee)
		if callee.kind != moduleKind {
			return m.call(callee, args, site)
		}
		m.load(callee.module)
		callee = callee.module.whole()
	}
	return value{}
}

// importAll is "from a import *".
func (m *machine) importAll(from value) {
	if from.kind == moduleKind && len(m.module.wildcards) < maxSearched {
		m.module.wildcards = append(m.module.wildcards, from.module)
	}
	name := from.text
	if from.kind == moduleKind {
		name = from.module.name
	}
	m.imports.wildcards = append(m.imports.wildcards[:min(len(m.imports.wildcards), maxSearched)], name+".")
}

// fromWildcard finds a name among the modules that mod takes every name from.
func (m *machine) fromWildcard(mod *module, name string) (value, bool) {
	for _, from := range mod.wildcards {
		m.load(from)
		if v, ok := from.scope.values[name]; ok {
			return v, true
		}
	}
	return value{}, false
}
