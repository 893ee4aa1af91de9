package script

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Whether a library reaches a real database or cloud, and is certain to.

// standIns are packages that imitate a service inside the program.
const standIns = "moto mongomock fakeredis ioredis-mock pg-mem mongodb-memory-server aws-sdk-client-mock aws-sdk-mock"

// noteImport notes a package that the program imports.
func (m *machine) noteImport(name string) {
	m.imitated = m.imitated || !m.skipping && word.In(name, standIns)
}

// noteInMemory notes a client that is given an in-memory database, as in
// new Sequelize("sqlite::memory:").
func (c *call) noteInMemory() {
	const longestSettings = 512
	c.scratchDatabase = c.scratchDatabase || len(c.written) < longestSettings && strings.Contains(c.written, ":memory:")
}

// onService traces what a library asks of a service. Tests make and drop their
// own data, and an application's modules hold branches for settings that are
// not in use, so neither is certain to lose anything.
func (c *call) onService(f func(trace.Process)) (printed string) {
	if c.imitated {
		return ""
	}
	p := c.p
	if c.isTest || c.filtered && c.inLibrary() {
		p = p.Unlikely()
	}
	return c.stepOf(p, c.written).Capture(f)
}

// isTestFile goes by a script's name and by the folders that lead to it from dir.
func isTestFile(dir, file string) bool {
	folders := strings.Split(strings.TrimPrefix(paths.Dir(file), dir), "/")
	words := strings.FieldsFunc(path.Base(file), func(r rune) bool { return r == '_' || r == '.' || r == '-' })
	saysTest := func(name string) bool { return word.In(name, "test tests __tests__ spec e2e") }
	return paths.Below(dir, file) && slices.ContainsFunc(folders, saysTest) || slices.ContainsFunc(words, saysTest)
}
