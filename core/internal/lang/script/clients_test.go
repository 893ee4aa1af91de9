package script_test

import (
	"slices"
	"testing"

	"safety-net/core/host/hosttest"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/judge"
	"safety-net/core/rule"
)

// lastOperation is the last one that the command performs, apart from running its inline code.
func lastOperation(t *testing.T, command string) string {
	t.Helper()
	found := ""
	for _, e := range check(command, nil).Trace.Effects {
		if e.Operation != nil && !e.Does(effect.RunInlineCode) {
			found = e.Operation.Tool + ": " + e.Operation.String()
		}
	}
	if found == "" {
		t.Errorf("%s performs no operation", command)
	}
	return found
}

func TestClientCarriesItsTarget(t *testing.T) {
	for command, want := range map[string]string{
		`python3 -c "pymongo.MongoClient('mongodb://db1/auth').shop['orders'].drop()"`: "mongosh: " +
			"wipe a table (host db1, database shop, name orders)",
		`node -e "new mongodb.MongoClient('mongodb://db1').db('shop').dropDatabase()"`: "mongosh: " +
			"wipe a database (host db1, database shop)",
		`node -e "knex({connection: {host: 'db1', port: 5433, database: 'shop'}})('orders').del()"`: ": " +
			"wipe a table (host db1:5433, database shop, name orders)",
		`python3 -c "Base.metadata.drop_all(sqlalchemy.create_engine('mysql://me:pw@db1/shop'))"`: "mysql: " +
			"wipe a database (host db1, database shop)",
	} {
		if got := lastOperation(t, command); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestClientMatchesCommandLine(t *testing.T) {
	for _, pair := range [][2]string{
		{
			`python3 -c "redis.Redis(host='db1', port=6380, db=2).flushdb()"`,
			`redis-cli -h db1 -p 6380 -n 2 flushdb`,
		},
		{
			`python3 -c "sqlite3.connect('app.db').cursor().execute('DROP TABLE a')"`,
			`sqlite3 app.db 'DROP TABLE a'`,
		},
		{
			`python3 -c "boto3.Session(profile_name='a').client('rds').delete_db_instance(DBInstanceIdentifier='b')"`,
			`aws --profile a rds delete-db-instance --db-instance-identifier b`,
		},
		{
			`python3 -c "docker.from_env().volumes.get('data').remove()"`,
			`docker volume rm data`,
		},
	} {
		if got, want := lastOperation(t, pair[0]), lastOperation(t, pair[1]); got != want {
			t.Errorf("%s: got %q, but the command line gives %q", pair[0], got, want)
		}
	}
}

// What a stored script is excused for is reported all the same, so that explain can show it.
func TestLeniencyIsLeftToTheJudge(t *testing.T) {
	for _, test := range []struct{ file, code, want string }{
		{"a.py", `shutil.rmtree(x() or "/home/user/Documents")`, "the script is not expected to get there"},
		{"a.py", "try: x()\nexcept: print(os.environ['API_TOKEN'])", "the script is not expected to get there"},
		{"a.py", `boto3.client("s3").delete_object(Bucket="a", Key="b")`, "the script only deletes a single object"},
		{"a.py", `boto3.resource("s3").Object("a", "b").delete()`, "the script only deletes a single object"},
		{"test_a.py", `db.drop_all()`, "the script only works on a test's own data"},
	} {
		d := check("python3 "+test.file, hosttest.Files{test.file: test.code})
		isWaived := slices.ContainsFunc(d.Findings, func(f judge.Finding) bool { return f.Waived == test.want })
		if d.Verdict != rule.Allow || !isWaived {
			t.Errorf("%s: got %v, want it waived because %s", test.code, d.Verdict, test.want)
		}
	}
	strict := check("python3 test_a.py", hosttest.Files{"test_a.py": "db.drop_all()"}, "CC_SAFETY_NET_LEVEL=strict")
	if strict.Verdict == rule.Allow {
		t.Error("a test's wipe passes at strict")
	}
}
