package effect

import "testing"

func TestParseConnection(t *testing.T) {
	for _, test := range []struct{ text, tool, target string }{
		{"postgres://me:p@ss/w?rd@db1:5432/shop?sslmode=require", "psql", "host db1:5432, database shop"},
		{"postgresql+psycopg:///shop?host=db1&port=6432", "psql", "host db1:6432, database shop"},
		{"jdbc:sqlserver://db1:1433;databaseName=shop", "sqlcmd", "host db1:1433, database shop"},
		{"mongodb+srv://a.example,b.example/shop", "mongosh", "host a.example,b.example, database shop"},
		{"redis://[::1]:6379/2", "redis-cli", "host [::1]:6379, database 2"},
		{"host=db1 port=5433 dbname='shop' password=x", "", "host db1:5433, database shop"},
		{"Data Source=tcp:db1,1433;Initial Catalog=shop", "", "host db1:1433, database shop"},
		{"mysql:host=db1;dbname=shop", "mysql", "host db1, database shop"},
		{"me:secret@tcp(db1:3306)/shop?parseTime=true", "mysql", "host db1:3306, database shop"},
		{"sqlite:///app.db", "sqlite3", "database app.db"},
		{"sqlite:////tmp/app.db", "sqlite3", "database /tmp/app.db"},
		{"file:///tmp/app.db?mode=rw", "sqlite3", "database /tmp/app.db"},
		{"sqlite::memory:", "sqlite3", "database :memory:"},
		{"http://localhost:4566", "", "host localhost:4566"},
		{"postgres://db1/shop?password=a@b", "psql", "host db1, database shop"},
		{"shop", "", ""},
	} {
		if tool, target := ParseConnection(test.text); tool != test.tool || target.String() != test.target {
			t.Errorf("%s: got %q and %q", test.text, tool, target)
		}
	}
}
