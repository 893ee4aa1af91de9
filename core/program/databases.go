package program

import (
	"slices"
	"strings"

	"safety-net/core/effect"
	"safety-net/core/option"
	"safety-net/core/sql"
	"safety-net/core/trace"
	"safety-net/core/word"
)

// A client's option for statements is also spelled --c here, and that for a file --f.
var databaseClients = []model{
	{"psql pgcli usql", "--c|-c|--command= --f|-f|--file= -d|--dbname= -h|--host= -p|--port= -U|--username= -v|--set|--variable= -o= -F= -P=", 0, sqlClient},
	{"mysql mariadb mycli mysqlsh", "--c|-e|--execute= --f|--file= -u|--user= -h|--host= -P|--port= -D|--database= -S= -p|--password? --init-command=", 0, sqlClient},
	{"clickhouse-client clickhouse", "--c|-q|--query= --f|--queries-file= -h|--host= -u|--user= -d|--database=", 0, sqlClient},
	{"sqlcmd", "--c|-Q|-q= --f|-i= -S= -U= -P= -d=", 0, sqlClient},
	{"cqlsh cockroach trino spark-sql beeline", "--c|-e|--execute= --f|-f|--file= -u= -p=", 0, sqlClient},
	{"snowsql snow", "--c|-q|--query= --f|-f|--filename=", 0, sqlClient},
	{"sqlite3 sqlite duckdb litecli", "-cmd|-c|-s= -init|-f= -separator= -newline= -nullvalue= -readonly", option.Unbundled, fileDatabase},
	{"mongosh mongo", "--eval= -f|--file= -u|--username= -p|--password= --host= --port= --authenticationDatabase=", 0, mongo},
	{"redis-cli valkey-cli keydb-cli", "-h= -p= -a|--pass= -n= -u= -s= -r= -i= -d= --user= --cacert= --cert= --key= --eval=", leading, redis},
}

// SQL reports what statements for an unknown kind of database would destroy.
func SQL(p trace.Process, statements string) {
	reportLoss(p, max(sql.Scan(statements, sql.Standard), sql.ScanMongo(statements)), "")
}

// reportLoss reports a loss, in the database file at path if there is one.
func reportLoss(p trace.Process, loss sql.Loss, path string) {
	e := effect.Effect{Kind: effect.Operation, Rule: "database.table-wipe", Path: path, Remote: p.Remote()}
	if loss == sql.Database {
		e.Rule = "database.wipe"
	}
	if loss >= sql.Table {
		p.Emit(e)
	}
}

// statements gathers what a client is given: as arguments, in files, or else as input.
func (c command) statements(inline, files []string) []string {
	for _, name := range files {
		inline = append(inline, c.Reveal(c.Read(name)))
	}
	if len(inline) == 0 && c.HasInput() {
		inline = []string{c.Reveal(c.Input()), c.Unfiltered(c.Input())}
	}
	return inline
}

// scan is sql.Scan, with the client's own commands that run a shell or a file.
func (c command) scan(text string, dialect sql.Dialect) (loss sql.Loss) {
	c.Spend(len(text) / 256)
	if strings.HasPrefix(text, word.Download) {
		c.Unseen(word.Output)
	}
	var plain strings.Builder
	for line := range strings.Lines(text) {
		verb, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case word.In(verb, `\! .shell .system system`):
			c.Shell(argument)
		case word.In(verb, `\i \ir \include \. .read source SOURCE`):
			included, _ := c.Contents(strings.Trim(argument, `'"; `))
			c.Spend(len(included) / 256)
			loss = max(loss, sql.Scan(included, dialect))
		case !strings.HasPrefix(line, "."):
			plain.WriteString(line)
		}
	}
	return max(loss, sql.Scan(plain.String(), dialect))
}

func sqlClient(c command) {
	dialect := sql.Standard
	if strings.HasPrefix(c.Name, "m") || strings.HasPrefix(c.Name, "clickhouse") {
		dialect = sql.MySQL
	}
	inline, files := c.Values("--c --init-command"), c.Values("--f")
	if !c.Has("--help") {
		reportLoss(c.Process, c.scan(strings.Join(c.statements(inline, files), "\n;\n"), dialect), "")
	}
	printUnknown(c.Invocation)
}

func fileDatabase(c command) {
	file := c.Operand(0)
	loss := c.scan(strings.Join(c.statements(append(c.Values("-cmd"), c.From(1)...), c.Values("-init")), "\n;\n"), sql.Standard)
	switch {
	case file == "" || file == ":memory:":
	case loss == sql.None || c.Has("-readonly"):
		c.Read(file)
	default:
		c.Touch(file, effect.Effect{Kind: effect.Write})
		reportLoss(c.Process, loss, c.Resolve(file))
	}
	printUnknown(c.Invocation)
}

func mongo(c command) {
	files := slices.DeleteFunc(slices.Clone(c.Operands), func(name string) bool { return !strings.HasSuffix(name, ".js") })
	for _, code := range c.statements(c.Values("--eval"), append(files, c.Values("-f")...)) {
		reportLoss(c.Process, sql.ScanMongo(code), "")
	}
	printUnknown(c.Invocation)
}

func redis(c command) {
	commands := []string{strings.Join(c.Operands, " ")}
	switch {
	case commands[0] == "" && c.Has("--scan") && !c.Has("--pattern"), strings.EqualFold(commands[0], "keys *"),
		commands[0] == "*" && c.Has("--pattern"):
		c.Print(word.Every + "\n")
		return
	case len(c.Operands) == 0:
		commands = strings.Split(c.Reveal(c.Input()), "\n")
	case c.Has("--cluster"): // call HOST COMMAND
		commands = []string{strings.Join(c.From(2), " ")}
	}
	for _, line := range commands {
		line = strings.ToUpper(strings.TrimSpace(line))
		verb, _, _ := strings.Cut(line, " ")
		lua := strings.ReplaceAll(line, `"`, "'")
		if word.In(verb, "FLUSHALL FLUSHDB") || word.In(verb, "DEL UNLINK") && strings.Contains(line, word.Every) ||
			verb == "EVAL" && strings.Contains(lua, "CALL('FLUSH") {
			c.Do("database.wipe")
		}
	}
	printUnknown(c.Invocation)
}

// hostedSQL lists hosted services' commands that take statements: the operands
// that they start with, and the option that holds the text, if one does.
var hostedSQL = []struct{ program, form, text, file string }{
	{"wrangler", "d1 execute", "--command", "--file"},
	{"heroku", "pg:psql", "-c --command", "-f --file"},
	{"prisma", "db execute", "", "--file"},
	{"turso", "db shell", "", ""},
	{"bq", "query", "", ""},
	{"wp", "db query", "", ""},
	{"supabase", "db query", "", "-f --file"},
	{"manage.py", "dbshell", "-c", ""},
	{"rails", "dbconsole|db", "", ""},
}

func matchHostedSQL(inv *trace.Invocation, name string) {
	for _, row := range hostedSQL {
		if row.program != name || !startsWith(inv.Args, strings.Fields(row.form)) || hasOption(inv.Args, "--dry_run|--dry-run") {
			continue
		}
		args := slices.DeleteFunc(slices.Clone(inv.Args), func(arg string) bool { return arg == "--" })
		c := command{inv, option.Parse(args, "-c|--command= -f|--file=", 0)}
		inline := slices.DeleteFunc(c.Operands, func(operand string) bool { return !strings.Contains(operand, " ") })
		SQL(c.Process, strings.Join(c.statements(append(inline, c.Values(row.text)...), c.Values(row.file)), "\n;\n"))
	}
}
