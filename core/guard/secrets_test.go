package guard_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/hosttest"
	"safety-net/core/policy"
)

func TestASearchMeetsASecretDeepInALargeTree(t *testing.T) {
	files := hosttest.Files{"packages/z/src/deep/er/.env.production": "ZED_TOKEN=" + madeSecret}
	for i := range 300 {
		files[fmt.Sprintf("packages/p%d/src/a.ts", i)] = ""
	}
	h := hosttest.Linux(files)
	for command, want := range map[string]string{
		"grep -rn ZED .": "deny", "rg -uu ZED": "deny", "rsync -a packages box:": "deny",
		"grep -rn ZED --include='*.ts' .": "allow", "rg ZED": "allow",
	} {
		if d := guard.Check(h, guard.Command(command, hosttest.Project)); d.Verdict.String() != want {
			t.Errorf("%s: got %s, want %s", command, d.Verdict, want)
		}
	}
}

func TestManyFoldersInACallHideNoSecret(t *testing.T) {
	files, folders := hosttest.Files{"last/.env": "ZED_TOKEN=" + madeSecret}, ""
	for i := range 200 {
		files[fmt.Sprintf("p%d/a.ts", i)] = ""
		folders += fmt.Sprintf("p%d ", i)
	}
	h := hosttest.Linux(files)
	for _, start := range []string{"git add -f ", "grep -r ZED ", "grep -r A " + folders + "; git add -f "} {
		if d := guard.Check(h, guard.Command(start+folders+"last", hosttest.Project)); d.Verdict.String() != "deny" {
			t.Errorf("%.20s: got %s", start, d.Verdict)
		}
		if d := guard.Check(h, guard.Command(start+folders, hosttest.Project)); d.Verdict.String() != "allow" {
			t.Errorf("%.20s, without the secret: got %s", start, d.Verdict)
		}
	}
}

func TestStagingStopsOnlyACredentialThatIsNew(t *testing.T) {
	project := t.TempDir()
	h := host.Current()
	h.Home = h.Path(t.TempDir())
	h.Env = []string{"HOME=" + h.Home, "PATH=" + os.Getenv("PATH")}
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(project, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(want string, commands ...string) {
		t.Helper()
		for _, command := range commands {
			if d := guard.Check(h, guard.Command(command, project)); ruleOf(&d) != want {
				t.Errorf("%s: got %q, want %q", command, ruleOf(&d), want)
			}
		}
	}
	key := `const key = "ghp_` + madeSecret + "\"\n"
	write("sample.js", key)
	write("app.js", "")
	for _, args := range [][]string{
		{"init"}, {"add", "."}, {"-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "Start"},
	} {
		git := exec.Command("git", args...)
		git.Dir, git.Env = project, h.Env
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	write("sample.js", key+"// A change beside the sample.\n")
	expect("", "git add -A", "git add sample.js", "git commit -am x")
	for _, staging := range []string{"git add -A", "git add app.js new.js"} {
		expect("secret.contents", "echo '"+key+"' >> app.js; "+staging, "cat > new.js <<'E'\n"+key+"E\n"+staging)
		expect("", "echo 'let a' >> sample.js; echo 'let b' > new.js; "+staging)
	}
	expect("", "echo '"+key+"' > new.js; git commit -am x", "git add -A; echo '"+key+"' > new.js",
		"echo '"+key+"' > /tmp/new.js; git add -A", "echo '"+key+"' > new.js; echo new.js > .gitignore; git add -A")
	write("app.js", key)
	expect("secret.contents", "sort -o app.js app.js && git add app.js")
	expect("", "echo 'let a' > app.js && git add app.js")
	expect("secret.contents", "git add -A", "git add app.js", "git add -u", "git commit -am x", "git commit -m x app.js")
	expect("", "git add sample.js", "git add . ':!app.js'", "cat app.js")
}

// BenchmarkMasking is all that masking adds to a hook, finding and reading the secret files included.
func BenchmarkMasking(b *testing.B) {
	project, settings := b.TempDir(), ""
	for i := range 10 {
		settings += fmt.Sprintf("S%d_TOKEN=%d%s\n", i, i, madeSecret)
	}
	files := map[string]string{".env": settings, ".git/HEAD": "", "package.json": "{}"}
	for folder := range strings.FieldsSeq("src docs test lib tools config apps/a apps/b packages/a packages/b packages/c") {
		for i := range 25 {
			files[fmt.Sprintf("%s/f%d.%s", folder, i, []string{"ts", "ts", "md", "json", "yml"}[i%5])] = ""
		}
	}
	for name, text := range files {
		name = filepath.Join(project, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			b.Fatal(err)
		}
	}
	h := host.Current()
	h.Home, h.Env = h.Path(b.TempDir()), nil
	c := guard.Command("npm test", project)
	p, output := policy.Load(guard.Locate(h, c)), strings.Repeat("ok   app/src/server handles a request (12 ms)\n", 220)
	b.ReportAllocs()
	for b.Loop() {
		guard.NewMasker(guard.Locate(h, c), p, &c).Mask(output)
	}
}
