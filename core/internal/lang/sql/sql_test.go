package sql

import (
	"fmt"
	"strings"
	"testing"

	"safety-net/core/support/word"
)

var statements = map[string]Loss{
	"SELECT 'DROP TABLE a', truncate(x, 2) FROM b -- DELETE FROM b": None,
	"REVOKE DELETE FROM bob":                                                         None,
	"BEGIN; DELETE FROM a; ROLLBACK":                                                 None,
	"SELECT * FROM a FOR UPDATE":                                                     None,
	"DELETE FROM a WHERE b = 1 AND (c OR TRUE)":                                      Rows,
	"UPDATE a SET b = CASE WHEN c THEN replace(b, 'x', '') END WHERE id = 1":         Rows,
	"UPDATE a SET b = (SELECT max(b) FROM c FOR UPDATE) WHERE id = 1":                Rows,
	"INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 2":                  Rows,
	"MERGE INTO a USING b ON (a.id = b.id) WHEN MATCHED THEN UPDATE SET c = b.c":     Rows,
	"MERGE INTO a USING b ON a.id = b.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED":  Rows,
	"WITH n AS (INSERT INTO a VALUES (1) RETURNING id) SELECT * FROM n":              Rows,
	"IF 1 = 1 ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES c (id) ON DELETE CASCADE": Rows,
	"ALTER TABLE a DELETE WHERE id = 1":                                              Rows,
	"CREATE TABLE public.work (id int); DROP TABLE public.work":                      Rows,
	"CREATE TABLE #work (id int); DROP TABLE #work":                                  Rows,
	"CREATE TABLE public.work (id int); DROP TABLE public.users":                     Table,
	"CREATE TABLE [work] (id int); DROP TABLE [users]":                               Table,
	"DELETE FROM a WHERE (1 = 1)":                                                    Table,
	"DELETE FROM a WHERE id IN (1) OR TRUE RETURNING id":                             Table,
	"DELETE FROM a\nDELETE FROM b WHERE id = 1":                                      Table,
	"SET NOCOUNT ON\nTRUNCATE TABLE a":                                               Table,
	"WITH d AS (DELETE FROM a RETURNING *) SELECT * FROM d WHERE id = 1":             Table,
	"IF 1 = 1 ALTER TABLE a DROP COLUMN b":                                           Table,
	"ALTER TABLE a DELETE WHERE 1":                                                   Table,
	"BEGIN ISOLATION LEVEL SERIALIZABLE; UPDATE a SET b = 1; ROLLBACK":               None,
	"SET @q = 'DROP TABLE a'; SELECT @q":                                             None,
	"DROP TABLE IF EXISTS #work":                                                     Rows,
	"DELETE FROM a WHERE 1 = 1 AND id = 2":                                           Rows,
	"CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; DELETE FROM b; END":          Rows,
	"CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; END; DELETE FROM b":          Table,
	"CREATE INDEX i ON a (begin); DELETE FROM b":                                     Table,
	"DELETE FROM a WHERE 1 = 1 AND TRUE":                                             Table,
	"INSERT OVERWRITE TABLE a SELECT 1":                                              Table,
	"DECLARE @q nvarchar(max) = N'DROP TABLE a'; EXEC sp_executesql @q":              Table,
	"DO $$ BEGIN EXECUTE format('TRUNCATE %I', name); END $$":                        Table,
	"SELECT 'TRUNCATE ' || tablename FROM pg_tables \\gexec":                         Table,
	"DROP USER app CASCADE":                                                          Database,
	"ALTER PUBLICATION p DROP TABLE a":                                               Rows,
	"DELETE FROM a WHERE NOT FALSE":                                                  Table,
	"RESTORE DATABASE a FROM DISK = 'b' WITH REPLACE":                                Database,
	"truncate -s 0 log":                                                              Rows,
	"update the docs":                                                                Rows,
	"EXEC('DROP TABLE a')":                                                           Table,
	"EXEC sp_executesql N'DROP DATABASE a'":                                          Database,
	"DO $$ BEGIN EXECUTE 'DROP SCHEMA public CASCADE'; END $$":                       Database,
}

func TestScan(t *testing.T) {
	for text, want := range statements {
		if got := Scan(text, Standard).Loss; got != want {
			t.Errorf("%s: got loss %d, want %d", text, got, want)
		}
	}
}

func TestScanMongo(t *testing.T) {
	for code, want := range map[string]Loss{
		`db.a.deleteMany({b: 1}); print("db.a.drop()")`: None,
		"db.a.deleteMany({ })":                          Table,
		"db.a.remove()":                                 Table,
		"db.a.drop()":                                   Table,
		"db.runCommand({dropDatabase: 1})":              Database,
	} {
		if got := ScanMongo(code).Loss; got != want {
			t.Errorf("%s: got loss %d, want %d", code, got, want)
		}
	}
}

// Whatever follows a wipe cannot take it back.
func FuzzScan(f *testing.F) {
	for text := range statements {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if Scan("DROP TABLE a;"+text, Standard).Loss < Table || Scan("DROP TABLE a;"+text, MySQL).Loss < Table ||
			ScanMongo("db.a.drop();"+text).Loss < Table {
			t.Error("the wipe was lost")
		}
	})
}

func TestWipesAreNamed(t *testing.T) {
	for _, test := range []struct {
		got  Result
		want string
	}{
		{Scan("drop database if exists App_test; drop database shop", Standard), "database App_test; database shop"},
		{Scan(`TRUNCATE ONLY public."Users", logs CASCADE`, Standard), "name public.Users; name logs"},
		{Scan("DROP SCHEMA public CASCADE", Standard), "name public"},
		{Scan("DROP SCHEMA shop; DELETE FROM `shop`.users", MySQL), "database shop; database shop, name users"},
		{Scan("USE shop; UPDATE users SET a = 1", MySQL), "database shop, name users"},
		{Scan("DROP TABLE [shop].[dbo].[users]", Standard), "database shop, name dbo.users"},
		{Scan("\\c shop\nDROP TABLE a", Standard), "database shop, name a"},
		{Scan("\\c postgres://db1/shop\nDROP TABLE a", Standard), "host ?, database ?, name a"},
		{Scan("BEGIN; DROP TABLE a; ROLLBACK; CREATE OR REPLACE TABLE b (c int)", Standard), "name b"},
		{Scan("EXEC('DROP TABLE a'); DROP TABLE b", Standard), "name a; name b"},
		{ScanMongo(`db.users.drop(); db.getCollection("a-b").deleteMany({})`), "name users; name a-b"},
		{ScanMongo(`db.getSiblingDB("shop").dropDatabase(); db.dropDatabase()`), "database shop; database ?"},
		{ScanMongo("use shop\ndb.dropDatabase()"), "database shop"},
		{ScanCypher("drop database Shop if exists"), "database Shop"},
	} {
		var targets []string
		for _, wipe := range test.got.Wipes {
			targets = append(targets, word.Fill(wipe.Target.String(), "?"))
		}
		if got := strings.Join(targets, "; "); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestWipesPastTheLimitAreUnknown(t *testing.T) {
	var dump strings.Builder
	for i := range 10 * mostNamed {
		fmt.Fprintf(&dump, "DROP TABLE test_%d;", i)
	}
	wipes := Scan(dump.String(), Standard).Wipes
	if len(wipes) != mostNamed+1 || word.Known(wipes[mostNamed].Target.Name) {
		t.Errorf("got %v", wipes)
	}
}
