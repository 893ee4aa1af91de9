package script

import (
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/ascii"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// The methods of clients for databases.
const (
	queryMethods = "execute executescript executemany exec_driver_sql query exec run raw prepare do " +
		"sql statement unprepared unsafe $executeRawUnsafe $queryRawUnsafe"
	wipeMethods = "flushall flushdb flushAll flushDb dropDatabase drop_database drop_all dropAllTables"

	// Those of all rows, as in User.objects.all().delete().
	emptyingMethods = "delete del truncate drop destroy"
	keepingMethods  = "all db collection table from get_database get_collection connect"
)

// connect notes a database that the program makes for itself, and may drop as it likes.
func connect(c *call) value {
	name := c.word(0)
	if c.name == "create_engine" {
		name = strings.TrimPrefix(name, "sqlite:///")
	}
	c.scratchDatabase = len(c.args.items) == 0 || name == "sqlite://" || strings.Contains(name, ":memory:") || paths.Within(temporaryRoot(c).text, name)
	return value{}
}

func query(c *call) value {
	statements := c.arg(1)
	if field, ok := c.option("text sql"); ok {
		statements = field
	}
	if c.arg(0).kind != patternKind && (statements.kind == textKind || statements.kind == unknownKind && statements.text != "") {
		c.runSQL(c.p.FillIn(statements.text))
	}
	if c.callBack(c.name, c.args, value{}); c.name == "query" && statements.isModel() {
		return value{kind: rowsKind}
	}
	return value{}
}

// runSQL traces statements after those that made tables, which hold nothing from before.
func (c *call) runSQL(statements string) {
	const remembered = 1024
	if c.scratchDatabase {
		return
	}
	c.onService(func(p trace.Process) { c.program.SQL(p, "", effect.Target{}, c.tablesMade+statements) })
	if header, _, _ := strings.Cut(statements, "("); len(c.tablesMade)+len(header) < remembered && !strings.ContainsAny(header, ";'") &&
		strings.HasPrefix(strings.ToUpper(strings.TrimSpace(header)), "CREATE T") {
		c.tablesMade += header + "\n;"
	}
}

// isModel reports whether v is named like the class of an ORM.
func (v value) isModel() bool {
	initial := ascii.At(v.text, strings.LastIndexByte(v.text, '.')+1)
	return v.kind == classKind || v.kind == symbolKind && initial >= 'A' && initial <= 'Z'
}

func allRows(c *call) value {
	c.noteInMemory()
	return value{kind: rowsKind}
}

func onRows(c *call) value {
	if word.In(c.name, keepingMethods) {
		return c.arg(0)
	}
	if len(c.given) == 1 {
		c.emptyTable()
	}
	return value{}
}

// deleteMany empties a table if it is written without a filter.
func deleteMany(c *call) value {
	if strings.HasSuffix(c.written, "()") || strings.HasSuffix(c.written, "({})") {
		c.emptyTable()
	}
	return value{}
}

// destroy is Sequelize's, which can be told to empty the table.
func destroy(c *call) value {
	if c.isOn("truncate") {
		c.emptyTable()
	}
	return value{}
}

func dropTable(c *call) value {
	c.emptyTable()
	return value{}
}

func (c *call) emptyTable() { c.runSQL("TRUNCATE " + word.Name) }

// synchronize is Sequelize's sync, which drops every table when it is forced.
func synchronize(c *call) value {
	if force, _ := c.option("force"); force.holds() == yes && len(c.given) == 2 {
		return wipe(c)
	}
	return unknownMethod(c)
}

// wipe is a client's method for what the database's own program would be told.
func wipe(c *call) value {
	if name := strings.ToLower(c.name); strings.HasPrefix(name, "flush") {
		c.onService(func(p trace.Process) { p.Run("redis-cli", name) })
	} else {
		c.runSQL("DROP DATABASE " + word.Name)
	}
	return value{}
}
