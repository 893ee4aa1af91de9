package destination

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// OfTests lists the databases and sites that a test run points at, which is often none.
//
// Tests run all the time, so this looks only at some variables and at the environment
// files in the working folder. Other files are read only if one of those names a server.
func OfTests(p trace.Process, tool string, line catalog.Line, given effect.Target) []effect.Target {
	s := search{Process: p, tool: tool, line: line, target: given}
	var targets []effect.Target
	if given.String() != "" && (given.Context != "" || line.Value("--base-url -H --host --target BASE_URL=") != "") {
		targets = one(effect.Target{Host: given.Host, Context: given.Context})
	}
	// What the user's shell always has set says nothing of these tests.
	for name := range strings.FieldsSeq("BASE_URL API_URL PLAYWRIGHT_BASE_URL CYPRESS_BASE_URL E2E_BASE_URL") {
		if p.SetByCall(name) {
			targets = append(targets, s.address(name))
		}
	}
	if p.SetByCall("AWS_PROFILE") {
		targets = append(targets, effect.Target{Context: s.variable("AWS_PROFILE")})
	}
	return append(targets, s.databasesOfTests()...)
}

func (s search) databasesOfTests() []effect.Target {
	const addresses = "DATABASE_URL DB_URL POSTGRES_URL SQLALCHEMY_DATABASE_URI SPRING_DATASOURCE_URL MONGODB_URI " +
		"MONGO_URI MONGO_URL REDIS_URL DB_HOST DATABASE_HOST POSTGRES_HOST PGHOST"
	loaded := s.loading(".env.test.local", ".env.test", ".env.testing", ".env")
	var targets []effect.Target
	for name := range strings.FieldsSeq(addresses) {
		if loaded.variable("TEST_"+name) != "" && !s.SetByCall(name) {
			name = "TEST_" + name
		}
		target := loaded.address(name)
		if strings.HasSuffix(name, "HOST") {
			target = effect.Target{Host: loaded.variable(name)}
			target.Database = loaded.separateSettings().Database
		}
		if target.Host == "" || target.Host == word.Given {
			continue
		}
		// An address in the call is meant to replace those of the files, whatever their names.
		isFromFile := s.variable(name) == ""
		isReplaced := isFromFile && strings.HasSuffix(name, "HOST") && s.SetByCall("DATABASE_URL")
		if isReplaced || isFromFile && !s.loadsDotenv() {
			continue
		}
		if target.HostName() == "localhost" || !s.testsAssign(name) {
			targets = append(targets, target)
		}
	}
	return targets
}

// loadsDotenv reports whether the tests are likely to read .env. In the compiled
// languages that takes a library, which the project's manifest would name.
func (s search) loadsDotenv() bool {
	switch s.tool {
	case "go", "gotestsum", "ginkgo":
		return strings.Contains(s.inFolderWith("go.mod").read("go.mod"), "dotenv")
	case "cargo":
		manifest := s.read("Cargo.toml")
		return strings.Contains(manifest, "dotenv") || strings.Contains(manifest, "sqlx")
	}
	return !word.In(s.tool, "mvn mvnw gradle gradlew dotnet mix")
}

// testsAssign reports whether the settings of the tests give a variable a value of their own.
func (s search) testsAssign(name string) bool {
	const files = "conftest.py tests/conftest.py pytest.ini pyproject.toml tox.ini phpunit.xml phpunit.xml.dist " +
		"vitest.config.ts vitest.config.js vitest.config.mts vitest.setup.ts jest.setup.js jest.setup.ts"
	for file := range strings.FieldsSeq(files) {
		for line := range strings.Lines(s.read(file)) {
			line = strings.TrimSpace(line)
			if strings.IndexAny(line, "#/") == 0 || strings.HasPrefix(line, "<!--") {
				continue
			}
			before, after, found := strings.Cut(line, name)
			after = strings.TrimLeft(after, `"'] `)
			isAssigned := strings.IndexAny(after, "=:") == 0 || strings.HasPrefix(after, "value=")
			// `DATABASE_URL = os.environ["DATABASE_URL"]` only reads it.
			if found && isAssigned && !strings.Contains(after, name) && !strings.HasSuffix(before, "_") {
				return true
			}
			if strings.Contains(line, `"DB_CONNECTION" value="sqlite"`) {
				return true
			}
		}
	}
	return false
}
