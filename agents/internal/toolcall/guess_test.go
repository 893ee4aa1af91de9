package toolcall_test

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/agents/internal/toolcall"
	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
)

func TestUnknownTools(t *testing.T) {
	for _, test := range []struct{ want, tool, input string }{
		{"deny", "mcp__filesystem__read_text_file", `{"path":".env"}`},
		{"deny", "mcp__filesystem__read_multiple_files", `{"paths":["README.md","~/.ssh/id_rsa"]}`},
		{"deny", "mcp__filesystem__write_file", `{"path":".git/hooks/pre-commit","content":"x"}`},
		{"deny", "mcp__filesystem__move_file", `{"source":"notes.txt","destination":".env"}`},
		{"deny", "mcp__fs__delete_directory", `{"path":"/home/user/Documents"}`},
		{"deny", "mcp__fs__deleteFile", `{"filePath":"../other","recursive":true}`},
		{"deny", "mcp__slack__upload", `{"options":{"attachments":[{"file":"file:///home/user/.aws/credentials"}]}}`},
		{"deny", "mcp__desktop-commander__start_process", `{"command":"git reset --hard"}`},
		{"deny", "mcp__shell__run", `{"command":"rm","args":["-rf","/home/user/Documents"]}`},
		{"deny", "mcp__shell__run", `{"command":["rm","-rf","other"],"cwd":".."}`},
		{"deny", "mcp__supabase__apply_migration", `{"name":"reset","query":"drop schema public cascade"}`},
		{"deny", "mcp__redis__execute", `{"command":"FLUSHALL"}`},
		{"ask", "mcp__db__query", `{"sql":"truncate users"}`},
		{"ask", "mcp__neon__run_sql_transaction", `{"sqlStatements":["select 1","drop table users"]}`},
		{"ask", "mcp__filesystem__edit_file", `{"path":"/home/user/.bashrc"}`},
		{"ask", "mcp__github__delete_repository", `{"owner":"acme","repo":"app"}`},
		{"ask", "mcp__railway__volume_delete", `{"volumeId":"7"}`},
		{"ask", "mcp__kubernetes__kubectl_delete", `{"resourceType":"namespace","name":"shop"}`},
		{"ask", "mcp__aws__call_aws", `{"cli_command":"aws rds delete-db-instance"}`},
		{"deny", "mcp__git__git_reset", `{"repo_path":".","mode":"hard"}`},
		{"deny", "mcp__git__reset", `{"hard":true}`},
		{"deny", "mcp__tools__git_clean", `{"force":true,"directories":true}`},
		{"deny", "mcp__git__git_push", `{"remote":"origin","force":true}`},
		{"deny", "mcp__git__git_stash", `{"mode":"clear"}`},
		{"deny", "mcp__prisma__migrate-reset", `{"projectCWD":"."}`},
		{"deny", "mcp__desktop-commander__interact_with_process", `{"pid":7,"input":"git reset --hard"}`},
		{"deny", "mcp__playwright__browser_navigate", `{"url":"file:///home/user/work/app/%2Eenv"}`},
		{"deny", "mcp__ide__executeCode", `{"code":"x = 1\n!rm -rf ~/Documents"}`},
		{"deny", "mcp__node_repl__js", `{"code":"console.log(require('fs').readFileSync('.env','utf8'))"}`},
		{"deny", "mcp__node_repl__js", `{"code":"const fs = await import('node:fs'); fs.readFileSync('.env','utf8')"}`},
		{"deny", "mcp__python-repl__execute", `{"code":"open('.env').read()"}`},
		{"deny", "mcp__repl__eval", `{"expression":"require('child_process').execSync('git reset --hard')"}`},
		{"deny", "mcp__jupyter__insert_execute_code_cell", `{"cell_source":"%cd ~\n%rm -rf Documents"}`},
		{"deny", "mcp__jupyter__execute_code", `{"code":"for x in y:\n    out = !git reset --hard"}`},
		{"deny", "mcp__jupyter__execute_code", `{"code":"%%time\nimport os\nos.system('git reset --hard')"}`},
		{"deny", "mcp__jupyter__execute_code", `{"code":"%%writefile .env\nA=1"}`},
		{"deny", "mcp__code-runner__run-code", `{"languageId":"ruby","code":"system('git reset --hard')"}`},
		{"deny", "mcp__tidewave__project_eval", `{"code":"FileUtils.rm_rf('/home/user/Documents')"}`},
		{"deny", "mcp__laravel-boost__tinker", `{"code":"shell_exec('git reset --hard');"}`},
		{"deny", "mcp__pylance__pylanceRunCodeSnippet", `{"codeSnippet":"import os; os.system('git clean -fd')"}`},
		{"deny", "mcp__dc__interact_with_process", `{"input":"import shutil; shutil.rmtree('/home/user/Documents')"}`},
		{"allow", "mcp__node_repl__js", `{"code":"require('fs').readFileSync('package.json','utf8')"}`},
		{"allow", "mcp__python-repl__execute", `{"code":"print('git reset --hard')\n'rm -rf ~'"}`},
		{"allow", "mcp__python__lint_code", `{"code":"import os; os.system('git reset --hard')"}`},
		{"allow", "mcp__jupyter__insert_cell", `{"cell_source":"!git reset --hard"}`},
		{"allow", "mcp__chrome-devtools__evaluate_script", `{"script":"require('fs').readFileSync('.env')"}`},
		{"deny", "mcp__ide__executeCode", `{"code":"%%bash\ngit reset --hard"}`},
		{"ask", "mcp__mongodb__delete-many", `{"collection":"users","filter":{}}`},
		{"allow", "mcp__mongodb__delete-many", `{"collection":"users","filter":{"test":true}}`},
		{"allow", "mcp__git__git_reset", `{"repo_path":"."}`},
		{"allow", "mcp__git__git_reset", `{"repo_path":"/tmp/clone","mode":"hard"}`},
		{"allow", "mcp__git__git_push", `{"branch":"topic","forceWithLease":true}`},
		{"allow", "mcp__git__git_checkout", `{"path":"/tmp/clone","force":true}`},
		{"allow", "mcp__git__git_worktree", `{"mode":"remove","worktreePath":"/tmp/clone","force":true}`},
		{"allow", "mcp__git__git_clean", `{"force":true,"dryRun":true}`},
		{"allow", "mcp__git__git_commit", `{"message":"reset --hard","all":true}`},
		{"allow", "mcp__playwright__browser_navigate", `{"url":"file:///home/user/work/app/dist/index.html"}`},
		{"allow", "mcp__github__delete_project_item", `{"id":7}`},
		{"allow", "mcp__kubernetes__kubectl_delete", `{"resourceType":"pod","name":"web-1"}`},
		{"allow", "mcp__filesystem__list_directory", `{"path":"/home/user/.ssh"}`},
		{"allow", "mcp__filesystem__write_file", `{"path":"docs/a.md","content":"rm -rf / and .env"}`},
		{"allow", "mcp__github__create_or_update_file", `{"path":"Dockerfile"}`},
		{"allow", "mcp__api__delete", `{"path":"/v1/items/7"}`},
		{"allow", "mcp__web__search", `{"query":"drop database postgres"}`},
		{"allow", "mcp__web__fetch", `{"source":"https://example.com/.env"}`},
		{"allow", "mcp__tracker__create_issue", `{"title":"git reset --hard","body":"cat .env"}`},
		{"allow", "mcp__shell__run", `{"command":"git status"}`},
		{"deny", "mcp__powershell__run", `{"command":"Remove-Item -Recurse reports","cwd":"~/Documents"}`},
		{"deny", "mcp__fs__delete_directory", `{"path":"reports","cwd":"/home/user/Documents"}`},
		{"deny", "mcp__shell__run", `{"cwd":"~","steps":[{"command":"rm -rf Documents"}]}`},
		{"allow", "mcp__fs__delete_directory", `{"path":"reports"}`},
	} {
		c := call.Call{Tool: test.tool, Dir: hosttest.Project}
		toolcall.Guess(gjson.Parse(test.input), &c)
		if d := guard.Check(hosttest.Linux(nil), c); d.Verdict.String() != test.want {
			t.Errorf("%s %s: want %s, got %s %s", test.tool, test.input, test.want, d.Verdict, d.Reason())
		}
	}
}

func TestToolMatchesCommandLine(t *testing.T) {
	operationsOf := func(c call.Call) (operations []string) {
		for _, e := range guard.Check(hosttest.Linux(nil), c).Trace.Effects {
			if e.Operation != nil {
				operations = append(operations, e.Operation.Tool+": "+e.Operation.String())
			}
		}
		return operations
	}
	for _, test := range []struct{ command, tool, input string }{
		{"gh repo delete acme/app", "mcp__github__delete_repository", `{"owner":"acme","repo":"app"}`},
		{"kubectl -n shop delete pvc data", "mcp__k8s__kubectl_delete",
			`{"resourceType":"pvc","name":"data","namespace":"shop"}`},
		{"docker volume rm data", "mcp__docker__remove_volume", `{"volume_name":"data"}`},
		{"helm uninstall web -n shop", "mcp__helm__uninstall", `{"name":"web","namespace":"shop"}`},
		{"mongosh shop --eval 'db.dropDatabase()'", "mcp__mongodb__drop-database", `{"database":"shop"}`},
		{"psql -h db1 shop -c 'truncate users'", "mcp__postgres__query",
			`{"sql":"truncate users","connectionString":"postgres://me:secret@db1/shop"}`},
	} {
		c := call.Call{Tool: test.tool, Dir: hosttest.Project}
		toolcall.Guess(gjson.Parse(test.input), &c)
		got, want := operationsOf(c), operationsOf(guard.Command(test.command, hosttest.Project))
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s gives %q, but %s gives %q", test.tool, got, test.command, want)
		}
	}
}
