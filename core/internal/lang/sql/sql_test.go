package sql

import "testing"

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
		if got := Scan(text, Standard); got != want {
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
		if got := ScanMongo(code); got != want {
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
		if Scan("DROP TABLE a;"+text, Standard) < Table || Scan("DROP TABLE a;"+text, MySQL) < Table || ScanMongo("db.a.drop();"+text) < Table {
			t.Error("the wipe was lost")
		}
	})
}
