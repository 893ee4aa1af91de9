package script

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
)

// This file reads each language's statements for modules. See modules.go for the rest.

func dotted(ts tokens) string {
	var name strings.Builder
	for _, t := range ts {
		name.WriteString(t.text)
	}
	return name.String()
}

// pythonImport runs "import a.b as c" or "from a import b, c".
func (m *machine) pythonImport(ts tokens) {
	var from value
	isFrom := ts.accept("from")
	if isFrom {
		from = m.pythonModule(dotted(ts.before("import")))
	}
	ts.next()
	for ts = ts.withoutParens(); len(ts) > 0 && !m.skipping; ts.next() {
		var v value
		name := dotted(ts.before("as ,"))
		switch {
		case name == "*":
			m.importAll(from)
			continue
		case isFrom:
			v = m.imported(from, name)
		default:
			v = m.pythonModule(name)
		}
		if ts.accept("as") {
			name = dotted(ts.before(","))
		} else if top, _, nested := strings.Cut(name, "."); nested {
			name, v = top, m.pythonModule(top)
		}
		m.define(name, v)
	}
}

// pythonModule finds a module by a name such as "a.b" or "..b".
func (m *machine) pythonModule(name string) value {
	below := strings.TrimLeft(name, ".")
	file := strings.ReplaceAll(below, ".", "/")
	searched, _ := m.p.LookupEnv("PYTHONPATH")
	// "python -m" starts from the working folder, and an installed project from src.
	usual := []string{paths.Dir(m.imports.main.file), ".", "src"}
	folders := slices.Concat(m.imports.folders, usual, strings.SplitN(searched, ":", maxSearched))
	if dots := len(name) - len(below); dots > 0 {
		folders = []string{paths.Dir(m.module.file) + strings.Repeat("/..", dots-1)}
	}
	for _, folder := range folders {
		if v := m.localModule(name, joinPaths(false, folder, file)); v.kind == moduleKind {
			return v
		}
	}
	return m.installedPackage(below, m.named(below))
}

// addImportFolder is sys.path.insert and sys.path.append.
func addImportFolder(c *call) value {
	if len(c.given) > 0 && len(c.imports.folders) < maxSearched {
		c.imports.folders = append(c.imports.folders, c.word(len(c.given)-1))
	}
	return value{}
}

// moduleImport reads JavaScript's import statement.
func (m *machine) moduleImport(ts *tokens) {
	ts.next()
	names := ts.until(func(t token) bool { return t.kind == stringToken || t.kind == separatorToken })
	source, _ := ts.next()
	if m.skipping || names.peek().is("type") {
		return
	}
	from := m.javaScriptModule(source.text)
	if len(names) == 0 && from.kind == moduleKind {
		m.load(from.module)
	}
	for ; len(names) > 0; names.next() {
		if !names.peek().is("from as") {
			m.bind(names, from, m.define)
		}
	}
}

// export reads JavaScript's export statement. Every name at the top of a module
// counts as exported, so only those that it adds matter.
func (m *machine) export(ts *tokens) {
	ts.next()
	if ts.accept("default") {
		m.define("default", m.expression(ts, 0))
		return
	}
	names := *ts
	if ts.peek().kind != braces && !ts.peek().is("*") {
		return
	}
	ts.next()
	if ts.accept("as") {
		names = *ts
		ts.next()
	}
	from := value{kind: moduleKind, module: m.module}
	if ts.accept("from") {
		source, _ := ts.next()
		from = m.javaScriptModule(source.text)
	}
	if names.peek().is("*") {
		m.importAll(from)
	} else {
		m.bind(names, from, m.define)
	}
}

// javaScriptModule is a local module, or a package under the name that the library knows.
func (m *machine) javaScriptModule(name string) value {
	name = withoutScheme(name)
	if strings.HasPrefix(name, ".") || paths.IsAbs(name) {
		return m.localModule("", joinPaths(true, paths.Dir(m.module.file), name))
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "node:"), "npm:")
	if service, ok := strings.CutPrefix(name, "@aws-sdk/client-"); ok {
		return awsService(strings.ReplaceAll(service, "-", "")) // secrets-manager is secretsmanager to aws
	}
	if name == "aws-sdk" {
		return sdk("aws")
	}
	if name == "dotenv/config" {
		m.loadSettings(".env")
	}
	name, _, _ = strings.Cut(name, "/")
	if name == "fs-extra" || name == "graceful-fs" {
		name = "fs"
	}
	return m.installedPackage(name, symbol(name))
}

// require is a function that imports a module.
func require(c *call) value {
	name := c.word(0)
	switch {
	case c.family == python:
		return c.pythonModule(name)
	case c.family != javaScript:
		if v := c.localModule("", joinPaths(true, paths.Dir(c.module.file), name)); v.kind == moduleKind {
			c.load(v.module)
		}
		return value{}
	case path.Ext(name) == ".json":
		return c.derived(readFile(c))
	}
	return c.javaScriptModule(name)
}

func exports(c *call) value    { return c.module.exports }
func isMain(c *call) value     { return boolean(conditionOf(c.module == c.imports.main)) }
func isImported(c *call) value { return boolean(conditionOf(c.module != c.imports.main)) }

func moduleName(c *call) value {
	if c.module == c.imports.main {
		return text("__main__")
	}
	return text(c.module.name)
}
