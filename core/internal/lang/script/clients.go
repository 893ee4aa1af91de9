package script

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// Clients.
//
// A program may talk to several databases and clouds at once, so where a call goes is
// a fact about the object that it is made on. The function that connects returns a
// value with a [client]. Whatever is taken from that value carries the same client:
// a cursor, a session, a collection. A call on any of them is reported as the same
// operation as the service's own command line would be.

// client is what is known about one connection to a service.
type client struct {
	// tool is the program that speaks to the service, such as psql, or "" if unknown.
	tool   string
	target effect.Target
	// options are what a command line would need to reach the same target.
	options []string
	// inProcess is set when there is no service, and the data lives and dies with the
	// program: an in-memory database, or a library that imitates a server.
	inProcess bool
	// oneObject is set when a chain of calls has led to a single stored object.
	oneObject bool
	// created holds the start of each CREATE TABLE that the client has sent.
	created string
}

// carrying gives a client to a value that was taken from one.
func (v value) carrying(from *client) value {
	if v.client == nil && (v.kind == unknownKind || v.kind == rowsKind || v.kind == symbolKind) {
		v.client = from
	}
	return v
}

// through is an action that is called on a client, which may be nil.
func through(from *client, do action) action {
	return func(c *call) value {
		c.client = from
		return do(c).carrying(from)
	}
}

// clientAmongArguments is for calls such as Session(engine) and drop_all(bind=engine).
func (c *call) clientAmongArguments() *client {
	for _, arg := range c.args.items {
		if arg.client != nil {
			return arg.client
		}
	}
	return nil
}

func connectSQLite(c *call) value    { return c.connect("sqlite3") }
func connectDuckDB(c *call) value    { return c.connect("duckdb") }
func connectPostgres(c *call) value  { return c.connect("psql") }
func connectMySQL(c *call) value     { return c.connect("mysql") }
func connectRedis(c *call) value     { return c.connect("redis-cli") }
func connectMongo(c *call) value     { return c.connect("mongosh") }
func connectByAddress(c *call) value { return c.connect("") }

// connectMySQLi takes the host, the user, the password and the database, in that order.
func connectMySQLi(c *call) value {
	target := effect.Target{Host: c.arg(0, "hostname").word(), Database: c.arg(3, "database").word()}
	return value{client: &client{tool: "mysql", target: target}}
}

// connectDBI respells the address of Perl's DBI as PHP's PDO would have it.
func connectDBI(c *call) value {
	_, address, _ := strings.Cut(c.word(0), ":")
	address = strings.NewReplacer("Pg:", "pgsql:", "SQLite:dbname=", "sqlite:").Replace(address)
	return c.apply(connectByAddress, c.name, text(address))
}

// connectModels is how Mongoose and Active Record connect: once, for all of their models.
func connectModels(c *call) value {
	made := c.newClient("")
	if c.defaultClient != nil && c.defaultClient.target.String() != made.target.String() {
		made = &client{} // Either may be the one in use, so neither proves anything.
	}
	c.defaultClient = made
	return c.yield(defaultConnection(c))
}

// defaultConnection is Mongoose's connection, or a model that uses it.
func defaultConnection(c *call) value { return value{client: c.defaultClient} }

// connect makes a client for the tool's kind of database, and hands it to any callback.
func (c *call) connect(tool string) value {
	connection := value{client: c.newClient(tool)}
	if tool == "mongosh" || c.name == "knex" {
		connection.kind = rowsKind
	}
	return c.yield(connection)
}

// newClient reads an address, or the settings that most libraries agree on.
func (c *call) newClient(tool string) *client {
	settings := c
	address := c.arg(0)
	if given, ok := c.option("url uri dsn conninfo connectionString connection"); ok {
		address = given
	}
	if address.isTable() {
		settings = &call{machine: c.machine, args: address.list}
	}
	made := &client{tool: tool, inProcess: address.client != nil && address.client.inProcess}
	if file, _ := settings.setting("filename storage"); file != "" {
		made.tool, address = "sqlite3", text(file)
	}
	// Only an address that is left out altogether asks for a database in memory.
	if len(c.args.items) > 0 && !address.isTable() && address.kind != numberKind {
		made.readAddress(address.word())
	}
	var named effect.Target
	named.Host, _ = settings.setting("host")
	named.Database, _ = settings.setting("dbname database db")
	port, _ := settings.setting("port")
	made.target = named.Or(made.target).WithPort(port)
	database := made.target.Database
	if database == ":memory:" || made.usesFile() && database == "" && !address.isTable() {
		made.inProcess = true
	} else if made.usesFile() {
		made.target.Database = c.absolute(cmp.Or(database, word.Given)) // The program may change its folder later.
	}
	return made
}

func (cl *client) readAddress(address string) {
	tool, target := effect.ParseConnection(address)
	cl.tool, cl.target = cmp.Or(tool, cl.tool), target
	switch {
	case address == ":memory:" || tool == "sqlite3" && strings.Contains(address, "mode=memory"):
		cl.inProcess = true
	case tool != "" || target.String() != "":
	case cl.usesFile():
		cl.target.Database = address
	case word.In(cl.tool, "redis-cli mongosh mysql") && word.Known(address) && !strings.Contains(address, "@"):
		cl.target.Host = address
	}
}

func (cl *client) usesFile() bool { return cl.tool == "sqlite3" || cl.tool == "duckdb" }

// clientOfUnknownCall is the client that a function which is not in the library
// returns, if its name or its arguments show that it makes or wraps one.
func (c *call) clientOfUnknownCall() *client {
	if word.In(c.name, "closing Session AsyncSession sessionmaker async_sessionmaker scoped_session drizzle") {
		return c.clientAmongArguments()
	}
	if c.name == "PrismaClient" {
		return c.prismaClient()
	}
	address := c.arg(0)
	if given, ok := c.option("url uri dsn connectionString database filename storage"); ok {
		address = given
	}
	if address.kind != textKind || len(address.text) > longestAddress {
		return nil
	}
	if tool, _ := effect.ParseConnection(address.text); tool == "" && address.text != ":memory:" {
		return nil
	}
	return c.newClient("")
}

// prismaClient takes its address from the environment, which it fills from .env.
func (c *call) prismaClient() *client {
	made := &client{tool: "prisma"}
	_, hasOwnAddress := c.option("datasources")
	if given, ok := c.option("datasourceUrl"); ok {
		made.readAddress(given.word())
	} else if !hasOwnAddress {
		address, _ := c.p.WithSettingsOf(false, ".env").LookupEnv("DATABASE_URL")
		_, made.target = effect.ParseConnection(address)
	}
	return made
}

const longestAddress = 512

// installedPackage notes the import of a package, whose value is v. Some packages make
// clients that only imitate a server, and some replace every client of the AWS library.
func (m *machine) installedPackage(name string, v value) value {
	switch {
	case m.skipping:
	case word.In(name, "mongomock fakeredis ioredis-mock pg-mem mongodb-memory-server"):
		return v.carrying(&client{inProcess: true})
	case word.In(name, "moto aws-sdk-client-mock aws-sdk-mock"):
		m.imports.replacesAWS = true
	}
	return v
}

// onService traces what a library asks of a service, and returns what that prints.
func (c *call) onService(cl *client, run func(trace.Process)) (printed string) {
	if cl.inProcess {
		return ""
	}
	p := c.p
	if c.filtered && c.inLibrary() { // An application has branches for settings that are not in use.
		p = p.Unlikely()
	}
	switch main := c.imports.main; {
	case cl.oneObject:
		p = p.For(effect.DeletingOneObject)
	case main.stored && IsTestFile(c.imports.startFolder, main.file):
		p = p.For(effect.Testing)
	}
	return c.stepOf(p, c.written).Capture(run)
}

// IsTestFile goes by a script's name and by the folders that lead to it from dir.
func IsTestFile(dir, file string) bool {
	folders := strings.Split(strings.TrimPrefix(paths.Dir(file), dir), "/")
	words := strings.FieldsFunc(path.Base(file), func(r rune) bool { return r == '_' || r == '.' || r == '-' })
	saysTest := func(name string) bool { return word.In(name, "test tests __tests__ spec e2e") }
	return paths.Below(dir, file) && slices.ContainsFunc(folders, saysTest) || slices.ContainsFunc(words, saysTest)
}
