package script_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
)

func check(command string, files hosttest.Files, env ...string) guard.Decision {
	machine := hosttest.Linux(files, append(env, "API_TOKEN=placeholder")...)
	return guard.Check(machine, guard.Command(command, hosttest.Project))
}

// example is a case of a file in testdata. It starts with a line "stop: COMMAND"
// or "allow: COMMAND", where a rule's id may stand for "stop". Lines that start
// with "| " continue the command, or the file that a line "file: NAME" began. A
// file stays for the cases after it.
type example struct {
	want, command string
	files         hosttest.Files
}

func examples(t testing.TB) []*example {
	names, _ := filepath.Glob("testdata/*.txt")
	var all []*example
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files, file := hosttest.Files{}, ""
		for line := range strings.SplitSeq(string(content), "\n") {
			label, rest, _ := strings.Cut(line, ": ")
			more := strings.TrimPrefix(strings.TrimPrefix(line, "|"), " ")
			switch {
			case line == "" || line[0] == '#':
			case line[0] == '|' && file != "":
				files[file] += more + "\n"
			case line[0] == '|':
				all[len(all)-1].command += "\n" + more
			case label == "file":
				file = rest
			default:
				all, file = append(all, &example{label, rest, files}), ""
			}
		}
	}
	if len(all) == 0 {
		t.Fatal("testdata holds no cases")
	}
	return all
}

func TestExamples(t *testing.T) {
	for _, e := range examples(t) {
		d := check(e.command, e.files)
		got := "allow"
		if d.Verdict != rule.Allow {
			got = d.Finding.Rule.ID
		}
		if d.Failure != nil || got != e.want && (e.want != "stop" || got == "allow") {
			t.Errorf("%s\n\tgot %s (failure: %v), want %s", e.command, got, d.Failure, e.want)
		}
	}
}

func TestLevels(t *testing.T) {
	for _, test := range []struct {
		level, command string
		want           rule.Verdict
	}{
		{"strict", `python3 -c "$CODE"`, rule.Deny},
		{"strict", `node "$SCRIPT"`, rule.Deny},
		{"strict", `awk "$PROGRAM" notes.txt`, rule.Deny},
		{"strict", `python3 -c 'print(1)'`, rule.Allow},
		{"paranoid", `ruby -e 'puts 1'`, rule.Deny},
		{"paranoid", `echo 'print(1)' | python3`, rule.Deny},
		{"paranoid", `awk '{ print }' notes.txt`, rule.Allow},
		{"paranoid", `python3 missing.py`, rule.Allow},
	} {
		if got := check(test.command, nil, "CC_SAFETY_NET_LEVEL="+test.level).Verdict; got != test.want {
			t.Errorf("%s at %s: got %v, want %v", test.command, test.level, got, test.want)
		}
	}
}

func TestReadOnly(t *testing.T) {
	for command, want := range map[string]bool{
		`awk -F, '$2 > 1 { n++ } END { print n }' notes.txt`: true,
		`awk '{ print > "copy.txt" }' notes.txt`:             false,
		`awk '{ system("make") }' notes.txt`:                 false,
		`gawk -i inplace '{ print $1 }' notes.txt`:           false,
		`python3 -c 'import tool; tool.go()'`:                false,
	} {
		if d := check(command, nil); d.ReadOnly() != want {
			t.Errorf("%s: read-only is %v, want %v", command, !want, want)
		}
	}
}

func TestSavedWithMarkAndCarriageReturns(t *testing.T) {
	script := "\uFEFFimport shutil, os\r\n\r\ndef main():\r\n    shutil.rmtree(\\\r\n" +
		"        os.path.expanduser('~'))\r\n\r\nmain()\r\n"
	if check("python3 x.py", hosttest.Files{"x.py": script}).Verdict != rule.Deny {
		t.Error("the delete was missed")
	}
}

func TestWindowsPaths(t *testing.T) {
	for code, want := range map[string]rule.Verdict{
		`shutil.rmtree(os.path.dirname(r"C:\Users\user\work\app\build\out.o"))`: rule.Allow,
		`shutil.rmtree(os.path.join(os.environ["USERPROFILE"], "Documents"))`:   rule.Deny,
	} {
		command := guard.Command("py -3 -c '"+code+"'", hosttest.WindowsProject)
		if got := guard.Check(hosttest.Windows(nil), command).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", code, got, want)
		}
	}
}

func largeScript() string {
	const part = "def step(name):\n    data = {'a': [1, 2, 3], 'b': f'{name}.txt'}\n" +
		"    return os.path.join('build', name)\nx = step('a')\n"
	return strings.Repeat(part, 1<<20/len(part)) + "shutil.rmtree('/home/user')\n"
}

func TestEndOfLargeScriptIsReached(t *testing.T) {
	if check("python3 x.py", hosttest.Files{"x.py": largeScript()}).Verdict != rule.Deny {
		t.Error("the delete was missed")
	}
}

// However much a script imports, its own last line is traced.
func TestEndIsReachedPastImports(t *testing.T) {
	files, script := hosttest.Files{}, ""
	for i := range 500 {
		code := fmt.Sprintf("import m%[1]d\ndef f(x): m%[1]d.f(x + 'a'); m%[1]d.f(x + 'b')\n", i+1)
		files[fmt.Sprintf("m%d.py", i)] = code + strings.Repeat("x = [1, 2]\n", 500)
		script += fmt.Sprintf("import m%[1]d; m%[1]d.f('a')\n", i)
	}
	files["x.py"] = script + "shutil.rmtree('/etc')\n"
	if check("python3 x.py", files).Verdict != rule.Deny {
		t.Error("the delete was missed")
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, opener := range []string{"(", "[", "`${", "!", "x=>", "if(a)", "a="} {
		d := check("node -e '"+strings.Repeat(opener, 100_000)+"1'", nil)
		if d.Failure == nil || strings.Contains(d.Failure.Error(), "internal error") {
			t.Errorf("%s: got failure %v, want a limit", opener, d.Failure)
		}
	}
}

func BenchmarkLargeScript(b *testing.B) {
	machine := hosttest.Linux(hosttest.Files{"x.py": largeScript()})
	for b.Loop() {
		guard.Check(machine, guard.Command("python3 x.py", hosttest.Project))
	}
}

func FuzzCode(f *testing.F) {
	for _, e := range examples(f) {
		if start := strings.IndexAny(e.command, "'\"\n"); start >= 0 {
			f.Add(e.command[start+1:])
		}
		for _, code := range e.files {
			f.Add(code)
		}
	}
	f.Fuzz(func(t *testing.T, code string) {
		files := hosttest.Files{"c": code, "p": "<?php " + code, "helpers.py": code, "lib/files.js": code}
		d := check("python3 -c 'import helpers; helpers.wipe(1)'; node -e 'require(`./lib/files`)(1)'; "+
			"python3 c a; node c a; ruby c a; perl c a; php p a; awk -f c a", files)
		if d.Failure != nil && strings.Contains(d.Failure.Error(), "internal error") {
			t.Fatal(d.Failure)
		}
	})
}

func TestTextBuiltInManyBranchesIsTraced(t *testing.T) {
	code := "s = ''\nif a(): s += os.environ['API_TOKEN']\n" +
		strings.Repeat("if b(): s += 'one more line of a report that grows and grows'\n", 500)
	for last, want := range map[string]rule.Verdict{"print(len(s))": rule.Allow, "print(s)": rule.Deny} {
		if d := check("python3 - <<'E'\n"+code+last+"\nE", nil); d.Verdict != want || d.Failure != nil {
			t.Errorf("%s: got %v (failure: %v), want %v", last, d.Verdict, d.Failure, want)
		}
	}
}
