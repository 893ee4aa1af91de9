package program

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/sql"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// So that SQL clients can share a model, the option for statements is also
// spelled --c here, and that for a file --f.
var databaseClients = []model{
	{"psql pgcli usql", "--c|-c|--command= --f|-f|--file= -d|--dbname= -h|--host= -p|--port= -U|--username= -v|--set|--variable= -o= -F= -P= -L= -R= -T=", 0, sqlClient},
	{"mysql mariadb mycli mysqlsh", "--c|-e|--execute= --f|--file= -u|--user= -h|--host= -P|--port= -D|--database= -S= -p|--password? --init-command=", 0, sqlClient},
	{"clickhouse-client clickhouse", "--c|-q|--query= --f|--queries-file= -h|--host= -u|--user= -d|--database=", 0, sqlClient},
	{"sqlcmd", "--c|-Q|-q= --f|-i= -S= -U= -P= -d=", 0, sqlClient},
	{"cqlsh cockroach trino spark-sql beeline", "--c|-e|--execute= --f|-f|--file= -u= -p=", 0, sqlClient},
	{"snowsql snow", "--c|-q|--query= --f|-f|--filename=", 0, sqlClient},
	{"sqlite3 sqlite duckdb litecli", "-cmd|-c|-s= -init|-f= -separator= -newline= -nullvalue= -vfs= -mmap= -readonly", option.Unbundled, fileDatabase},
	{"mongosh mongo", "--eval= -f|--file= -u|--username= -p|--password= --host= --port= --authenticationDatabase=", 0, mongo},
	{"redis-cli valkey-cli keydb-cli", "-h= -p= -a|--pass= -n= -u= -s= -r= -i= -d= -D= -t= --user= --sni= --cacert= --cacertdir= --cert= --key= " +
		"--tls-ciphers= --tls-ciphersuites= --eval=", leading, redis},
	{"pg_dump pg_dumpall", "-c|--clean -f|--file= -d= -h= -p= -U= -t= -T= -n= -N= -F=", 0, pgDump},
	{"cypher-shell", "-f|--file= -a|--address|--uri= -u|--username= -p|--password= -d|--database= -P|--param= --format= --encryption= --access-mode=", 0, cypherShell},
}

// SQL reports what statements would destroy when a client sends them to target.
// Tool is the program that the client stands for, such as psql, or "" if unknown.
func SQL(p trace.Process, tool string, target effect.Target, statements string) {
	operation := &effect.Operation{Tool: tool, Verb: effect.WipeTable, Target: target}
	loss := max(sql.Scan(statements, sql.Standard), sql.ScanMongo(statements))
	if loss == sql.Database {
		operation.Verb = effect.WipeDatabase
	}
	if loss >= sql.Table {
		p.Report(effect.Effect{Kind: effect.Operate, Operation: operation, Remote: p.Remote()})
	}
}

// reportLoss reports a loss, in the database file at path if there is one.
func reportLoss(p trace.Process, loss sql.Loss, path string) {
	e := effect.Effect{Kind: effect.Operate, Operation: &effect.Operation{Verb: effect.WipeTable}, Path: path, Remote: p.Remote()}
	if loss == sql.Database {
		e.Operation.Verb = effect.WipeDatabase
	}
	if loss >= sql.Table {
		p.Report(e)
	}
}

// statements gathers what a client is given: as arguments, in files, or else as input.
func (c command) statements(inline, files []string) []string {
	for _, name := range files {
		inline = append(inline, c.FillIn(c.Read(name)))
	}
	if len(inline) == 0 && c.HasInput() {
		inline = []string{c.FillIn(c.Input()), c.BeforeFilters(c.Input())}
	}
	return inline
}

// scan is sql.Scan, with the client's own commands that run a shell or a file.
func (c command) scan(text string, dialect sql.Dialect) (loss sql.Loss) {
	c.Spend(len(text) / 256)
	if strings.HasPrefix(text, word.Download) {
		c.CheckCode(word.Output)
	}
	var plain strings.Builder
	for line := range strings.Lines(text) {
		verb, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case word.In(verb, `\! .shell .system system`):
			c.Shell(argument)
		case word.In(verb, `\i \ir \include \. .read source SOURCE`):
			name := strings.Trim(argument, `'"; `)
			c.DiscloseIfSecret(name) // an error quotes the line that it is in
			included, _ := c.Peek(name)
			c.Spend(len(included) / 256)
			loss = max(loss, sql.Scan(included, dialect))
		case verb == ".import":
			c.Read(c.Host().ExpandHome(option.Parse(strings.Fields(unquote(argument)), "--skip= --schema=", 0).Operand(0)))
		case !strings.HasPrefix(line, "."):
			plain.WriteString(line)
		}
	}
	c.readSecretsIn(plain.String())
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
	text := strings.Join(c.statements(append(c.Values("-cmd"), c.From(1)...), c.Values("-init")), "\n;\n")
	loss := c.scan(text, sql.Standard)
	if file != ":memory:" && !c.Has("-readonly") {
		EraseRows(c.Process, file, text)
	}
	switch {
	case file == "" || file == ":memory:":
	case loss == sql.None || c.Has("-readonly"):
		c.Read(file)
	default:
		c.Affect(file, effect.Effect{Kind: effect.Write})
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
		commands = strings.Split(c.FillIn(c.Input()), "\n")
	case c.Has("--cluster"): // call HOST COMMAND
		commands = []string{strings.Join(c.From(2), " ")}
	}
	for _, line := range commands {
		line = strings.ToUpper(strings.TrimSpace(line))
		verb, _, _ := strings.Cut(line, " ")
		lua := strings.ReplaceAll(line, `"`, "'")
		if word.In(verb, "FLUSHALL FLUSHDB") || word.In(verb, "DEL UNLINK") && strings.Contains(line, word.Every) ||
			verb == "EVAL" && strings.Contains(lua, "CALL('FLUSH") {
			c.Perform(effect.WipeDatabase)
		}
		if line == "CONFIG GET REQUIREPASS" || line == "CONFIG GET MASTERAUTH" {
			c.Print(word.Credential)
		}
	}
	printUnknown(c.Invocation)
}

// hostedStatements scans what a service's own client passes on to its database.
// Tools name the option for it in many ways, but only statements hold spaces.
func hostedStatements(inv *trace.Invocation) {
	var inline []string
	for _, arg := range inv.Args {
		if strings.HasPrefix(arg, "--") {
			_, arg, _ = strings.Cut(arg, "=")
		}
		if strings.Contains(arg, " ") {
			inline = append(inline, arg)
		}
	}
	args := slices.DeleteFunc(slices.Clone(inv.Args), func(arg string) bool { return arg == "--" })
	c := command{inv, option.Parse(args, "-f|--file=", 0)}
	SQL(c.Process, "", effect.Target{}, strings.Join(c.statements(inline, c.Values("-f")), "\n;\n"))
}

func cypherShell(c command) {
	for _, text := range c.statements(c.Operands, c.Values("-f")) {
		reportLoss(c.Process, sql.ScanCypher(text), "")
	}
	printUnknown(c.Invocation)
}

// readSecretsIn reports the secret files that statements load, as COPY FROM,
// LOAD DATA INFILE and functions such as readfile do.
func (c command) readSecretsIn(statements string) {
	const loaders = "from infile readfile( load_file( pg_read_file( pg_read_binary_file( read_text( read_blob( read_csv( read_csv_auto( read_json("
	before := ""
	for piece := range strings.SplitSeq(statements, "'") {
		if plainlySecret(piece) {
			before = strings.ToLower(strings.TrimSpace(before))
			if word.In(before[strings.LastIndexAny(strings.TrimSuffix(before, "("), " \n\t,(")+1:], loaders) {
				c.Read(c.Host().ExpandHome(piece))
			}
		}
		before = piece
	}
}

// pgDump prints the start of a dump that replaces the tables of the database that it is piped to.
func pgDump(c command) {
	if c.Has("-c") && !c.Has("-f") {
		c.Print("DROP TABLE " + word.Name + ";\n")
	}
	printUnknown(c.Invocation)
}
