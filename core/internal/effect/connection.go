package effect

import (
	"cmp"
	"strings"

	"safety-net/core/support/word"
)

// ParseConnection reads the text that tells a client where its database is. It
// returns the client program for that kind of database, if the text shows it, and
// the target. A user name or password is never part of either.
//
//	postgres://me:secret@db1:5432/shop?sslmode=require    a URL, also after "jdbc:"
//	sqlite:///data/app.db   file:app.db                   a file, whose path is the database
//	host=db1 dbname=shop    Server=db1;Database=shop      settings, as in libpq, ADO.NET and PDO
//	me:secret@tcp(db1:3306)/shop                          Go's MySQL driver
//
// Other text, such as a bare name, gives an empty target.
func ParseConnection(text string) (tool string, target Target) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "jdbc:")
	scheme, rest, _ := strings.Cut(text, ":")
	tool = clientFor(scheme)
	switch {
	case tool == "sqlite3" || tool == "duckdb":
		return tool, Target{Database: databaseFile(scheme, rest), Local: true}
	case strings.HasPrefix(rest, "//"):
		return tool, parseURL(rest[len("//"):])
	case strings.Contains(text, "@tcp("):
		_, rest, _ = strings.Cut(text, "@tcp(")
		return "mysql", parseURL(strings.Replace(rest, ")", "", 1))
	case tool != "":
		return tool, parseSettings(rest)
	}
	return "", parseSettings(text)
}

// clientFor names the program that speaks a URL's scheme, such as "postgresql+psycopg".
func clientFor(scheme string) string {
	scheme, _, _ = strings.Cut(strings.ToLower(scheme), "+")
	switch scheme {
	case "postgres", "postgresql", "pgsql", "postgis", "cockroachdb":
		return "psql"
	case "mysql", "mysql2", "mariadb", "trilogy":
		return "mysql"
	case "sqlite", "sqlite3", "file":
		return "sqlite3"
	case "duckdb":
		return "duckdb"
	case "mongodb":
		return "mongosh"
	case "redis", "rediss", "valkey":
		return "redis-cli"
	case "mssql", "sqlserver", "sqlsrv":
		return "sqlcmd"
	case "clickhouse":
		return "clickhouse-client"
	case "neo4j", "bolt":
		return "cypher-shell"
	}
	return ""
}

// databaseFile is the path in "file:/abs/app.db", or in "sqlite:///app.db", where
// an absolute path takes a fourth slash.
func databaseFile(scheme, rest string) string {
	rest, _, _ = strings.Cut(rest, "?")
	if path, found := strings.CutPrefix(rest, "///"); found && scheme != "file" {
		return path
	}
	return strings.TrimPrefix(rest, "//")
}

// parseURL reads what follows "://". Package net/url refuses lists of hosts and
// holes, and would cost every call time at start-up.
func parseURL(address string) Target {
	// A password may hold any punctuation, so all is dropped up to the last "@" that
	// is not in a setting such as "?user=me@example".
	end := len(address)
	if query := strings.IndexAny(address, "?;"); query >= 0 {
		if before, _, _ := strings.Cut(address[query:], "@"); strings.Contains(before, "=") {
			end = query
		}
	}
	address = address[strings.LastIndexByte(address[:end], '@')+1:]
	settings := ""
	if at := strings.IndexAny(address, "?;"); at >= 0 {
		address, settings = address[:at], address[at+1:]
	}
	host, database, _ := strings.Cut(address, "/")
	return parseSettings(settings).Or(Target{Host: host, Database: database})
}

func parseSettings(text string) Target {
	var target Target
	port := ""
	isSeparator := func(r rune) bool { return r == ';' || r == '&' || r == ' ' }
	for setting := range strings.FieldsFuncSeq(text, isSeparator) {
		key, value, _ := strings.Cut(setting, "=")
		value = strings.Trim(value, `'"`)
		// Of "Data Source" and "Initial Catalog", the second word is left.
		switch key = strings.ToLower(key); {
		case word.In(key, "host hostaddr server source"):
			target.Host = strings.Replace(strings.TrimPrefix(value, "tcp:"), ",", ":", 1)
		case word.In(key, "dbname database databasename catalog"):
			target.Database = value
		case key == "port":
			port = value
		}
	}
	return target.WithPort(port)
}

// WithPort adds a port to a host that has none. A port alone gives a host such as
// ":5433", since the client's own settings may name any machine.
func (t Target) WithPort(port string) Target {
	hasPort := strings.LastIndexByte(t.Host, ':') > strings.LastIndexByte(t.Host, ']')
	if port != "" && !hasPort {
		t.Host += ":" + port
	}
	return t
}

// HostName is the host without its port.
func (t Target) HostName() string {
	if at := strings.LastIndexByte(t.Host, ':'); at > strings.LastIndexByte(t.Host, ']') {
		return t.Host[:at]
	}
	return t.Host
}

// Or fills in from fallback what t does not say of where it is and what it is called.
func (t Target) Or(fallback Target) Target {
	t.Host = cmp.Or(t.Host, fallback.Host)
	t.Context = cmp.Or(t.Context, fallback.Context)
	t.Namespace = cmp.Or(t.Namespace, fallback.Namespace)
	t.Database = cmp.Or(t.Database, fallback.Database)
	t.Name = cmp.Or(t.Name, fallback.Name)
	t.Alias = cmp.Or(t.Alias, fallback.Alias)
	t.Local, t.ForTests = t.Local || fallback.Local, t.ForTests || fallback.ForTests
	return t
}
