package catalog

import "safety-net/core/internal/effect"

// postgresOptions are those that PostgreSQL's programs share.
const postgresOptions = "-h|--host= -p|--port= -U|--username= -w|--no-password -W|--password "

// databaseClients run the statements that they are given. Package program reads those.
var databaseClients = []Tool{
	{
		Names: "psql pgcli usql",
		Options: postgresOptions + "-c|--command= -f|--file= -d|--dbname= -v|--set|--variable= -o|--output= " +
			"-F|--field-separator= -P|--pset= -L|--log-file= -R|--record-separator= -T|--table-attr=",
		Statements: Statements{Inline: "-c", Files: "-f"},
		Target: Sources{
			Connection: "-d --dbname @1", Host: "-h --host $PGHOST", Port: "-p --port $PGPORT",
			Database: "-d --dbname @1 $PGDATABASE", Context: "$PGSERVICE",
		},
	},
	{
		Names: "mysql mariadb mycli mysqlsh",
		Options: "-e|--execute= --file= -u|--user= -h|--host= -P|--port= -D|--database= -S|--socket= -p|--password? " +
			"--init-command=",
		Statements: Statements{Inline: "-e --init-command", Files: "--file", MySQL: true},
		Target: Sources{
			Connection: "--uri", Host: "-h --host $MYSQL_HOST", Port: "-P --port $MYSQL_TCP_PORT",
			Database: "@1 -D --database", Context: "--login-path",
		},
	},
	{
		Names:      "clickhouse-client clickhouse",
		Options:    "-q|--query= --queries-file= -h|--host= --port= -u|--user= -d|--database=",
		Statements: Statements{Inline: "-q", Files: "--queries-file", MySQL: true},
		Target:     Sources{Host: "-h --host", Port: "--port", Database: "-d --database"},
	},
	{
		Names:      "sqlcmd",
		Options:    "-Q|-q= -i= -S= -U= -P= -d=",
		Statements: Statements{Inline: "-Q", Files: "-i"},
		Target:     Sources{Host: "-S $SQLCMDSERVER", Database: "-d $SQLCMDDBNAME"},
	},
	{
		Names:      "cqlsh",
		Options:    "-e|--execute= -f|--file= -u= -p= -k|--keyspace=",
		Statements: Statements{Inline: "-e", Files: "-f"},
		Target:     Sources{Host: "@1 $CQLSH_HOST", Database: "-k --keyspace"},
	},
	{
		Names:      "cockroach trino spark-sql beeline",
		Options:    "-e|--execute= -f|--file= -u= -p=",
		Statements: Statements{Inline: "-e", Files: "-f"},
		Target:     Sources{Connection: "--url -u", Host: "--host --server", Database: "--database --catalog"},
	},
	{
		Names:      "snowsql snow",
		Options:    "-q|--query= -f|--filename=",
		Statements: Statements{Inline: "-q", Files: "-f"},
		Target:     Sources{Context: "-c --connection", Database: "-d --dbname --database"},
	},
	{
		Names: "mongosh mongo",
		Options: "--eval= -f|--file= -u|--username= -p|--password= --host= --port= --authenticationDatabase= " +
			"--quiet",
		Statements: Statements{Inline: "--eval", Files: "-f"},
		Target:     Sources{Connection: "@1", Host: "--host", Port: "--port", Database: "@1"},
	},
	{
		Names: "redis-cli valkey-cli keydb-cli",
		Options: "-h= -p= -a|--pass= -n= -u= -s= -r= -i= -d= -D= -t= --user= --sni= --cacert= --cacertdir= --cert= " +
			"--key= --tls-ciphers= --tls-ciphersuites= --eval=",
		Target: Sources{Connection: "-u", Host: "-h", Port: "-p", Database: "-n"},
	},
	{
		Names: "cypher-shell",
		Options: "-f|--file= -a|--address|--uri= -u|--username= -p|--password= -d|--database= -P|--param= --format= " +
			"--encryption= --access-mode=",
		Statements: Statements{Files: "-f"},
		Target:     Sources{Host: "-a --address --uri", Database: "-d --database"},
	},
}

// databaseTools administer a database.
var databaseTools = []Tool{
	{
		Names:      "dropdb",
		Options:    postgresOptions + "--maintenance-db= -e|--echo -f|--force -i|--interactive --if-exists",
		Help:       "--help -?",
		Target:     Sources{Connection: "--maintenance-db", Host: "-h --host $PGHOST", Port: "-p --port $PGPORT"},
		Operations: []Operation{{Verb: effect.WipeDatabase, When: Forms{"<database>"}}},
	},
	{
		Names:   "createdb",
		Options: postgresOptions + "--maintenance-db= -O|--owner= -T|--template= -E|--encoding= -l|--locale= -e|--echo",
		Help:    "--help -?",
		Target:  Sources{Connection: "--maintenance-db", Host: "-h --host $PGHOST", Port: "-p --port $PGPORT"},
		Operations: []Operation{
			{Verb: effect.CreateDatabase, When: Forms{"<database>"}},
		},
	},
	{
		Names:      "pg_dropcluster",
		Operations: []Operation{{Verb: effect.WipeDatabase, When: Forms{"* <name>"}}},
	},
	{
		Names:   "pg_restore",
		Options: postgresOptions + "-d|--dbname= -f|--file= -j|--jobs= -n|--schema= -t|--table= -F|--format=",
		Help:    "--help -?",
		Target: Sources{
			Connection: "-d --dbname", Host: "-h --host $PGHOST", Port: "-p --port $PGPORT", Database: "-d --dbname",
		},
		Operations: []Operation{
			{Verb: effect.WipeTable, When: Forms{"+-c|--clean +-d|--dbname"}},
			{Verb: effect.ChangeData, When: Forms{"+-d|--dbname"}},
		},
	},
	{
		Names:   "mysqladmin mariadb-admin",
		Options: "-u|--user= -h|--host= -P|--port= -S|--socket= -p|--password? -f|--force",
		Help:    "--help -?",
		Target:  Sources{Host: "-h --host $MYSQL_HOST", Port: "-P --port"},
		Operations: []Operation{
			{Verb: effect.WipeDatabase, When: Forms{"drop <database>..."}},
			{Verb: effect.CreateDatabase, When: Forms{"create <database>"}},
		},
	},
	{
		Names:   "mongorestore mongoimport",
		Options: "-h|--host= --port= -d|--db= -c|--collection= --uri= -u|--username=",
		Help:    "--help",
		DryRun:  "--dryRun",
		Target: Sources{
			Connection: "--uri", Host: "-h --host", Port: "--port", Database: "-d --db", Name: "-c --collection",
		},
		Operations: []Operation{
			{Verb: effect.WipeTable, When: Forms{"+--drop"}},
			{Verb: effect.ChangeData, When: Forms{""}},
		},
	},
	{
		Names:      "etcdctl",
		Options:    "--endpoints= --user= --cacert= --cert= --key= --prefix --from-key",
		Target:     Sources{Host: "--endpoints $ETCDCTL_ENDPOINTS"},
		Operations: []Operation{{Verb: effect.WipeTable, When: Forms{"del <name> +--prefix|--from-key"}}},
	},
	{
		Names:      "influx",
		Target:     Sources{Host: "--host $INFLUX_HOST", Database: "-n --name"},
		Operations: []Operation{{Verb: effect.WipeDatabase, When: Forms{"bucket|org delete"}}},
	},
}
