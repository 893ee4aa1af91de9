package program

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/sql"
	"safety-net/core/internal/option"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/program/destination"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// databaseClients that declare no options here have them in the catalog.
var databaseClients = []model{
	{"psql pgcli usql mysql mariadb mycli mysqlsh clickhouse-client clickhouse sqlcmd cqlsh cockroach trino " +
		"spark-sql beeline snowsql snow", "", 0, sqlClient},
	{"mongosh mongo", "", 0, mongo},
	{"redis-cli valkey-cli keydb-cli", "", 0, redis},
	{"cypher-shell", "", 0, cypherShell},
	{"sqlite3 sqlite duckdb litecli", "-cmd|-c|-s= -init|-f= -separator= -newline= -nullvalue= -vfs= -mmap= -readonly",
		option.Unbundled, fileDatabase},
	{"pg_dump pg_dumpall", "-c|--clean -f|--file= -d= -h= -p= -U= -t= -T= -n= -N= -F=", 0, pgDump},
	{"mysqldump mariadb-dump", "-r|--result-file=> -t|--no-create-info -u= -h= -p? -P= -S= -w=", 0, mysqlDump},
}

// asClient parses the arguments by the client's entry in the catalog.
func (c command) asClient(style option.Style) (command, catalog.Statements) {
	tool := catalog.Find(c.Name)
	c.parsed = option.Parse(c.Args, tool.Options, style)
	return c, tool.Statements
}

// SQL reports what statements would destroy when a client sends them to target.
// Tool is the program that the client stands for, such as psql, or "" if unknown.
func SQL(p trace.Process, tool string, target effect.Target, statements string) {
	dialect := sql.Standard
	if client := catalog.Find(tool); client != nil {
		dialect = dialectOf(client.Statements)
	}
	result := sql.Scan(statements, dialect)
	result.Add(sql.ScanMongo(statements))
	reportWipes(p, result, tool, target, "")
}

func dialectOf(statements catalog.Statements) sql.Dialect {
	if statements.MySQL {
		return sql.MySQL
	}
	return sql.Standard
}

// reportWipes reports each table and database that is lost, created or changed. File is
// the path of a database that is one file.
func reportWipes(p trace.Process, result sql.Result, tool string, connection effect.Target, file string) {
	report := func(verb effect.Verb, named effect.Target) {
		operation := &effect.Operation{Tool: tool, Verb: verb, Target: named.Or(connection)}
		p.Report(effect.Effect{Kind: effect.Operate, Operation: operation, Path: file, Remote: p.Remote()})
	}
	// What is created after a wipe is no proof for it, so the two keep their order.
	wiped := 0
	wipeUpTo := func(end int) {
		for ; wiped < min(end, len(result.Wipes)); wiped++ {
			verb := effect.WipeTable
			if result.Wipes[wiped].Loss == sql.Database {
				verb = effect.WipeDatabase
			}
			report(verb, result.Wipes[wiped].Target)
		}
	}
	for _, change := range result.Changes {
		if change.Verb != effect.ChangeData {
			wipeUpTo(change.After)
			report(change.Verb, change.Target)
		}
	}
	wipeUpTo(len(result.Wipes))
	for _, change := range result.Changes {
		if change.Verb == effect.ChangeData && (file == "" || p.Remote()) {
			report(change.Verb, change.Target)
		}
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
func (c command) scan(text string, dialect sql.Dialect) (result sql.Result) {
	scan := sql.Scan
	if c.Step.IgnoresErrors {
		scan = sql.ScanPastErrors
	}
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
			result.Add(scan(included, dialect))
		case verb == `\copy`:
			plain.WriteString(betweenStatements + "COPY " + argument + betweenStatements)
		case verb == ".import":
			name := option.Parse(strings.Fields(unquote(argument)), "--skip= --schema=", 0).Operand(0)
			c.Read(c.Host().ExpandHome(name))
		case !strings.HasPrefix(line, "."):
			plain.WriteString(line)
		}
	}
	c.readSecretsIn(plain.String())
	for _, statement := range sql.Generated(plain.String(), dialect) {
		c.Print(statement + betweenStatements)
	}
	result.Add(scan(plain.String(), dialect))
	return result
}

// betweenStatements ends a statement, even one whose last line is a comment.
const betweenStatements = "\n;\n"

func sqlClient(c command) {
	c, takes := c.asClient(0)
	if !c.Has("--help") {
		text := strings.Join(c.statements(c.Values(takes.Inline), c.Values(takes.Files)), betweenStatements)
		c.Step.IgnoresErrors = c.Name == "psql" && !psqlStopsAtError(c, takes, text)
		result := c.scan(text, dialectOf(takes))
		if result.Loss != sql.None {
			reportWipes(c.Process, result, c.Name, c.target(), "")
		} else if c.isFedAPackedDump() {
			c.PerformOn(effect.ChangeData, c.target())
		}
	}
	printUnknown(c.Invocation)
}

// psqlStopsAtError reports whether a failed statement keeps psql from running the next. It
// sends one -c as a whole, but goes on with a script unless it is told not to.
func psqlStopsAtError(c command, takes catalog.Statements, script string) bool {
	isOneRequest := len(c.Values(takes.Inline)) == 1 && !c.Has(takes.Files)
	isOneTransaction := c.Has("-1 --single-transaction")
	return isOneRequest || isOneTransaction || isToldToStop(c.Values("-v"), script)
}

// isToldToStop reports whether psql's options switch ON_ERROR_STOP on, and its script leaves it so.
func isToldToStop(settings []string, script string) bool {
	const variable = "ON_ERROR_STOP"
	meansOn := func(value string) bool { return word.In(strings.ToLower(value), "1 on true yes") }
	isOn := false
	for _, setting := range settings {
		if name, value, _ := strings.Cut(setting, "="); name == variable {
			isOn = meansOn(value)
		}
	}
	if !isOn {
		return false
	}
	for line := range strings.Lines(script) {
		_, value, isNamed := strings.Cut(line, "set "+variable) // after \set or \unset
		if isNamed && !meansOn(strings.TrimSpace(value)) {
			return false
		}
	}
	return true
}

// isFedAPackedDump reports whether a client's input comes out of a compressed file. That
// is not read, but nobody compresses statements that change nothing.
func (c command) isFedAPackedDump() bool {
	return slices.ContainsFunc(c.FilesBehind(c.Input()), secret.IsArchive)
}

func fileDatabase(c command) {
	file := c.Operand(0)
	statements := c.statements(append(c.Values("-cmd"), c.From(1)...), c.Values("-init"))
	text := strings.Join(statements, betweenStatements)
	result := c.scan(text, sql.Standard)
	if file != ":memory:" && !c.Has("-readonly") {
		EraseRows(c.Process, file, text)
	}
	switch {
	case file == "" || file == ":memory:":
	case result.Loss == sql.None || c.Has("-readonly"):
		c.Read(file)
	default:
		c.Affect(file, effect.Effect{Kind: effect.Write})
		path := c.Resolve(file)
		reportWipes(c.Process, result, c.Name, effect.Target{Database: path}, path)
	}
	printUnknown(c.Invocation)
}

func mongo(c command) {
	c, takes := c.asClient(0)
	isScript := func(arg string) bool { return strings.HasSuffix(arg, ".js") }
	files := c.Values(takes.Files)
	for _, name := range c.Operands {
		if isScript(name) {
			files = append(files, name)
		}
	}
	target := c.target()
	if isScript(c.Operand(0)) { // No address comes before it.
		target = destination.Of(c.Process, c.Name, slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool {
			return arg == c.Operand(0)
		}))
	}
	for _, code := range c.statements(c.Values(takes.Inline), files) {
		reportWipes(c.Process, sql.ScanMongo(code), c.Name, target, "")
	}
	printUnknown(c.Invocation)
}

// hostedStatements scans what a service's own client passes on to its database.
// Tools name the option for it in many ways, but only statements hold spaces.
func hostedStatements(inv *trace.Invocation, tool string, target effect.Target) {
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
	SQL(c.Process, tool, target, strings.Join(c.statements(inline, c.Values("-f")), betweenStatements))
}

func cypherShell(c command) {
	c, takes := c.asClient(0)
	for _, text := range c.statements(c.Operands, c.Values(takes.Files)) {
		reportWipes(c.Process, sql.ScanCypher(text), c.Name, c.target(), "")
	}
	printUnknown(c.Invocation)
}

// readSecretsIn reports the secret files that statements load, as COPY FROM,
// LOAD DATA INFILE and functions such as readfile do.
func (c command) readSecretsIn(statements string) {
	const loaders = "from infile readfile( load_file( pg_read_file( pg_read_binary_file( " +
		"read_text( read_blob( read_csv( read_csv_auto( read_json("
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

const dropOfEachTable = "DROP TABLE " + word.Name + ";\n"

// mysqlDump is like [pgDump], but its dump replaces tables unless it is told not to.
func mysqlDump(c command) {
	keepsTables := c.Has("--skip-add-drop-table --skip-opt --compact") && !c.Has("--add-drop-table")
	if !keepsTables && !c.Has("-t") {
		c.Print(dropOfEachTable)
	}
	dump(c)
}

// pgDump prints the start of a dump, which fills or replaces the tables of the database that it is piped to.
func pgDump(c command) {
	if c.Has("-c") && !c.Has("-f") {
		c.Print(dropOfEachTable)
	}
	if c.Has("-f") {
		printUnknown(c.Invocation)
	} else {
		dump(c)
	}
}

func dump(c command) {
	c.Print("INSERT INTO " + word.Name + ";\n")
	printUnknown(c.Invocation)
}
