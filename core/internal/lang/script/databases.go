package script

import (
	"cmp"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// The methods of clients for databases. They go by name, whatever the library.
const (
	queryMethods = "execute executescript executemany exec_driver_sql query exec run raw prepare do " +
		"sql statement unprepared unsafe $executeRawUnsafe $queryRawUnsafe"
	wipeMethods = "flushall flushdb flushAll flushDb dropDatabase drop_database drop_all dropAllTables"

	// These empty, or lead to, all the rows of a table, as in User.objects.all().delete().
	emptyingMethods = "delete del truncate drop destroy"
	keepingMethods  = "all db collection table from get_database get_collection connect"
)

// database is the client that a method is called on. One whose making was not seen
// has an unknown target, and is told from others by how the program writes it.
func (c *call) database() *client {
	if known := cmp.Or(c.client, c.arg(0).client); known != nil {
		return known
	}
	receiver, _, _ := strings.Cut(c.written, c.name+"(")
	if c.unseenClients[receiver] == nil {
		c.unseenClients[receiver] = &client{}
	}
	return c.unseenClients[receiver]
}

// query is a method that sends statements.
func query(c *call) value {
	statements := c.arg(1)
	if field, ok := c.option("text sql"); ok {
		statements = field
	}
	isText := statements.kind == textKind || statements.kind == unknownKind && statements.text != ""
	if isText && c.arg(0).kind != patternKind { // A pattern has an exec method too.
		c.runSQL(c.p.FillIn(statements.text))
	}
	c.callBack(c.name, c.args, value{})
	if c.name == "query" && statements.isModel() {
		return value{kind: rowsKind}
	}
	return value{}
}

// runSQL traces statements after those in which the same client created tables.
// Such a table holds nothing from before, so dropping it loses nothing.
func (c *call) runSQL(statements string) {
	const mostRemembered = 1024
	db := c.database()
	c.onService(db, func(p trace.Process) {
		if db.usesFile() {
			p.WithInput(db.created+statements).Run(db.tool, db.target.Database)
		} else {
			c.program.SQL(p, db.tool, db.target, db.created+statements)
		}
	})
	header, _, _ := strings.Cut(statements, "(")
	if len(db.created)+len(header) >= mostRemembered || strings.ContainsAny(header, ";'") {
		return
	}
	if strings.HasPrefix(strings.ToUpper(strings.TrimSpace(header)), "CREATE T") {
		db.created += header + "\n;"
	}
}

// lose reports that a method wipes a table or a database. What it names adds to the client's target.
func (c *call) lose(db *client, verb effect.Verb, named effect.Target) value {
	c.change(db)
	c.onService(db, func(p trace.Process) {
		operation := &effect.Operation{Tool: db.tool, Verb: verb, Target: named.Or(db.target)}
		e := effect.Effect{Kind: effect.Operate, Operation: operation, Remote: p.Remote()}
		if db.usesFile() {
			e.Path = p.Resolve(db.target.Database)
		}
		p.Report(e)
	})
	return value{}
}

// writingMethods are those with which ORMs and the clients for MongoDB change some rows.
const writingMethods = "create createMany update updateMany upsert insert insertOne insertMany updateOne replaceOne " +
	"deleteOne bulkWrite insert_one insert_many update_one update_many replace_one delete_one bulk_write"

// change reports that a method changes data, if it is known where. The client may be nil.
func (c *call) change(db *client) {
	if db == nil || db.target.Host == "" || db.usesFile() {
		return
	}
	c.onService(db, func(p trace.Process) {
		operation := &effect.Operation{Tool: db.tool, Verb: effect.ChangeData, Target: db.target}
		p.Report(effect.Effect{Kind: effect.Operate, Operation: operation})
	})
}

// nameGiven is the name of a table or a database that a method is given, or "".
func (c *call) nameGiven() string {
	if name := c.arg(1); name.kind == textKind {
		return name.text
	}
	return ""
}

// isModel reports whether v is named like the class of an ORM.
func (v value) isModel() bool {
	initial := ascii.At(v.text, strings.LastIndexByte(v.text, '.')+1)
	return v.kind == classKind || v.kind == symbolKind && initial >= 'A' && initial <= 'Z'
}

// emptiesModel reports whether a call is Active Record's User.delete_all, in a program that has connected.
func (m *machine) emptiesModel(receiver value, method string, args *list) bool {
	hasFilter := len(args.items) > 0
	return m.defaultClient != nil && receiver.isModel() && word.In(method, "delete_all destroy_all") && !hasFilter
}

// rowsIn is the rows of the database or table that is named next in a chain, as in
// client.shop.orders or knex("orders").
func rowsIn(rows value, name string, isDatabase bool) value {
	if rows.client == nil || name == "" {
		return rows
	}
	inner := *rows.client
	if isDatabase {
		inner.target.Database = name
	} else {
		inner.target.Name = name
	}
	rows.client, rows.text = &inner, name
	return rows
}

// memberOfRows follows Python's client for MongoDB, whose first member is a database.
func (m *machine) memberOfRows(rows value, name string) value {
	if m.family != python || rows.client == nil || rows.client.tool != "mongosh" {
		return rows
	}
	return rowsIn(rows, name, rows.text == "")
}

// onRows runs one of the emptying or keeping methods on rows that no filter has narrowed.
func onRows(c *call) value {
	switch {
	case c.name == "connect":
		return c.arg(0)
	case word.In(c.name, keepingMethods):
		return rowsIn(c.arg(0), c.nameGiven(), word.In(c.name, "db get_database"))
	case len(c.given) == 1:
		return dropTable(c)
	}
	return value{}
}

// deleteMany empties a table if it is given no filter, or an empty one.
func deleteMany(c *call) value {
	filter := c.arg(1, "filter")
	if where, ok := c.option("where"); ok {
		filter = where
	}
	isEmpty := filter.kind == listKind && len(filter.list.items) == 0 && !filter.uncertain
	// A variable may have been filled unseen, or be a cache's list of keys, so the filter has to be written out.
	if isEmpty && strings.Contains(c.written, "{") || len(c.args.items) == 1 {
		return dropTable(c)
	}
	c.change(c.client)
	return value{}
}

// saveTable is pandas' to_sql.
func saveTable(c *call) value {
	c.change(c.arg(2, "con").client)
	return value{}
}

// destroy is Sequelize's, which can be told to empty the table.
func destroy(c *call) value {
	if c.isOn("truncate") {
		return dropTable(c)
	}
	return value{}
}

func dropTable(c *call) value {
	return c.lose(c.database(), effect.WipeTable, effect.Target{Name: c.nameGiven()})
}

// synchronize is Sequelize's sync, which drops every table when it is forced.
func synchronize(c *call) value {
	if force, _ := c.option("force"); force.holds() == yes && len(c.given) == 2 {
		return wipe(c)
	}
	return unknownMethod(c)
}

// wipe is a method that drops or empties a whole database.
func wipe(c *call) value {
	db := cmp.Or(c.client, c.clientAmongArguments(), &client{})
	if command := strings.ToLower(c.name); strings.HasPrefix(command, "flush") {
		c.onService(db, func(p trace.Process) { p.Run(append(redisLine(db), command)...) })
		return value{}
	}
	return c.lose(db, effect.WipeDatabase, effect.Target{Database: c.nameGiven()})
}

// redisCommand is a method that is given the words of any command.
func redisCommand(c *call) value {
	db := c.database()
	words := append(redisLine(db), wordsOf(c.operands())...)
	return outputOf(c.onService(db, func(p trace.Process) { p.Run(words...) }))
}

// keyMethods are those with which a client of Redis lists keys, and deletes them.
const keyMethods = "keys scan_iter del delete unlink"

// onKeys runs one of the keyMethods as redis-cli would, so that deleting every key is seen.
func onKeys(c *call) value {
	command := []string{"keys", "*"}
	if word.In(c.name, "del delete unlink") {
		command = []string{"del"}
		for _, key := range c.operands() {
			command = append(command, c.afterFilter(key).word())
		}
	} else if pattern := c.arg(1, "pattern", "match"); pattern.kind != noneKind {
		command[1] = pattern.word()
	}
	printed := c.onService(c.client, func(p trace.Process) { p.Run(append(redisLine(c.client), command...)...) })
	return listOf(outputOf(printed))
}

// redisLine is the start of a command line that reaches the same server as the client.
func redisLine(db *client) []string {
	if db.target.Host == "" && db.target.Database == "" {
		return []string{"redis-cli"}
	}
	return []string{"redis-cli", "-u", "redis://" + cmp.Or(db.target.Host, "localhost") + "/" + db.target.Database}
}
