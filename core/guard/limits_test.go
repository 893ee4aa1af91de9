package guard_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/hosttest"
	"safety-net/core/internal/trace"
	"safety-net/core/rule"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// largeCommands are big, but ordinary.
func largeCommands(scale int) map[string]string {
	return map[string]string{
		"here-document": "cat > notes.txt <<EOF\n" + numbered(scale*2000, "line %d of the notes, with $HOME and some more text\n") + "EOF\n",
		"arguments":     "git add " + numbered(scale*2000, "src/part/file%d.go "),
		"deletes":       "rm -rf " + numbered(scale*2000, "build/part/file%d.o "),
		"statements":    numbered(scale*1000, "v%d=1; echo $v1 > /dev/null\n"),
		"and-list":      numbered(scale*500, "echo %d && ") + "true",
		"pipeline":      numbered(scale*200, "sed s/a/%d/ | ") + "cat",
		"branches":      numbered(scale*500, "if check; then v=%d; fi\n") + "echo $v",
		"loop":          "for f in " + numbered(scale*1000, "f%d ") + "; do wc -l $f; done",
	}
}

func TestLargeCommandsAreJudgedToTheEnd(t *testing.T) {
	for name, command := range largeCommands(10) {
		if d := guard.Check(hosttest.Linux(nil), guard.Command(command, hosttest.Project)); d.Verdict != rule.Allow {
			t.Errorf("%s: %s", name, d.Reason())
		}
		if d := guard.Check(hosttest.Linux(nil), guard.Command(command+"\ngit reset --hard", hosttest.Project)); ruleOf(&d) != "git.reset-hard" {
			t.Errorf("%s: what follows it gets %q", name, ruleOf(&d))
		}
	}
}

// blowUps would take without bound if they were followed.
func blowUps() map[string]string {
	return map[string]string{
		"size":          strings.Repeat("echo hi\n", 2<<20),
		"substitutions": strings.Repeat("$(", 1_000_000),
		"blocks":        strings.Repeat("{ ", 2000) + "ls" + strings.Repeat("; }", 2000),
		"braces":        "echo " + strings.Repeat("{a,b}", 40),
		"doubling":      "x=ab;" + strings.Repeat(" x=$x$x;", 60),
		"loops":         strings.Repeat("for i in {1..99}; do ", 6) + "ls" + strings.Repeat("; done", 6),
		"functions":     "f0() { ls; }\n" + functionTower(40),
		"recursion":     "loop() { loop; }; loop",
		"eval":          `x='eval "$x"'; eval "$x"`,
		"replacing":     "x=aaaaaaaa; " + strings.Repeat("x=${x//a/$x}; ", 5),
	}
}

func functionTower(height int) string {
	var text strings.Builder
	for i := range height {
		fmt.Fprintf(&text, "f%d() { f%d; f%d; }\n", i+1, i, i)
	}
	return text.String() + fmt.Sprint("f", height)
}

func TestPastALimitTheGuardAsks(t *testing.T) {
	for name, command := range blowUps() {
		d := guard.Check(hosttest.Linux(nil), guard.Command(command, hosttest.Project))
		if !errors.As(d.Failure, new(trace.LimitError)) || d.Verdict != rule.Ask {
			t.Errorf("%s: got %s, %v", name, d.Verdict, d.Failure)
		}
	}
}

func TestAPatternIsFollowedOnlySoFar(t *testing.T) {
	files := hosttest.Files{"many/zz.pem": ""}
	for i := range 80_000 {
		files[fmt.Sprint("many/", i)] = ""
	}
	h := hosttest.Linux(files)
	if d := guard.Check(h, guard.Command("cat many/*", hosttest.Project)); ruleOf(&d) != "secret.ext.pem" || d.Failure != nil {
		t.Errorf("within the limit: %s, %v", ruleOf(&d), d.Failure)
	}
	if d := guard.Check(h, guard.Command("ls many/*.a many/*.b", hosttest.Project)); d.Verdict != rule.Ask || !errors.As(d.Failure, new(trace.LimitError)) {
		t.Errorf("past the limit: %s, %v", d.Verdict, d.Failure)
	}
}

func TestAFailureIsDeniedAtStrictAndWithNobodyThere(t *testing.T) {
	c := guard.Command(blowUps()["braces"], hosttest.Project)
	if d := guard.Check(hosttest.Linux(nil, "CC_SAFETY_NET_LEVEL=strict"), c); d.Verdict != rule.Deny {
		t.Errorf("at strict: %s", d.Verdict)
	}
	c.Unattended = true
	if d := guard.Check(hosttest.Linux(nil), c); d.Verdict != rule.Deny {
		t.Errorf("unattended: %s", d.Verdict)
	}
}

func TestWhatCameBeforeALimitStillCounts(t *testing.T) {
	d := guard.Check(hosttest.Linux(nil), guard.Command("rm -rf ~; "+blowUps()["braces"], hosttest.Project))
	if ruleOf(&d) != "rm.recursive-force-root-or-home" {
		t.Errorf("got %s", ruleOf(&d))
	}
}

func TestAChainOfScriptsIsFollowedToItsEnd(t *testing.T) {
	files := hosttest.Files{"s50": "echo $step; git reset --hard"}
	for i := range 50 {
		files[fmt.Sprint("s", i)] = fmt.Sprintf("step=%d; sh s%d", i, i+1)
	}
	if d := guard.Check(hosttest.Linux(files), guard.Command("sh s0", hosttest.Project)); ruleOf(&d) != "git.reset-hard" {
		t.Errorf("got %q", ruleOf(&d))
	}
}

func TestAnInvolvedScriptHidesNothingAfterIt(t *testing.T) {
	h := hosttest.Linux(hosttest.Files{"configure": blowUps()["loops"]})
	if d := guard.Check(h, guard.Command("sh configure", hosttest.Project)); d.Verdict != rule.Allow {
		t.Errorf("alone: %s", d.Reason())
	}
	if d := guard.Check(h, guard.Command("sh configure; git reset --hard", hosttest.Project)); ruleOf(&d) != "git.reset-hard" {
		t.Errorf("followed: %s", ruleOf(&d))
	}
}

func TestHostileFilesDoNotBringTheGuardDown(t *testing.T) {
	deep := "// \"\n" + strings.Repeat("[", 7_000_000)
	for name, text := range map[string]string{
		"package.json": deep, ".cc-safety-net/policy.json": deep[:900_000], "a.py": strings.Repeat("(", 4_000_000),
		"Makefile": strings.Repeat("ifeq (a,a)\n", 200_000),
	} {
		d := guard.Check(hosttest.Linux(hosttest.Files{name: text}), guard.Command("npm test; make; python3 a.py; git reset --hard", hosttest.Project))
		if ruleOf(&d) != "git.reset-hard" || d.Failure != nil {
			t.Errorf("%s: got %s, %v", name, ruleOf(&d), d.Failure)
		}
	}
}

func TestAScriptTooLargeToReadIsUnverifiable(t *testing.T) {
	files := hosttest.Files{"big.sh": strings.Repeat("#", 9<<20)}
	for level, want := range map[string]rule.Verdict{"standard": rule.Allow, "strict": rule.Deny} {
		if d := guard.Check(hosttest.Linux(files, "CC_SAFETY_NET_LEVEL="+level), guard.Command("sh big.sh", hosttest.Project)); d.Verdict != want {
			t.Errorf("%s: %s", level, d.Verdict)
		}
	}
}

func TestALinkLoopEnds(t *testing.T) {
	h := hosttest.Linux(hosttest.Files{"a": "-> b", "b": "-> a"})
	if d := guard.Check(h, guard.Command("echo x > a; rm -f a", hosttest.Project)); d.Verdict != rule.Allow {
		t.Error(d.Reason())
	}
}

func TestAVariableThatGrowsUnderManyConditions(t *testing.T) {
	var grows strings.Builder
	for i := range 300 {
		fmt.Fprintf(&grows, `[ -n "$WITH_%d" ] && list="$list build/%d"; echo $list; `, i, i)
	}
	for command, want := range map[string]rule.Verdict{
		"list=; " + grows.String() + "rm -rf $list":                                rule.Allow,
		`list=; x && list="$list $HOME"; ` + grows.String() + "rm -rf $list":       rule.Deny,
		"list=; " + grows.String() + `x && list="$list $HOME"; y; rm -rf -- $list`: rule.Deny,
	} {
		d := guard.Check(hosttest.Linux(nil), guard.Command(command, hosttest.Project))
		if d.Verdict != want || d.Failure != nil {
			t.Errorf("%.40s: got %s, %v", command, d.Verdict, d.Failure)
		}
	}
}

// BenchmarkSetupScript is 3,000 lines in the style of a machine's setup script: small
// functions for logging, a settings file that is read line by line, and nested substitutions.
func BenchmarkSetupScript(b *testing.B) {
	script := `set -euo pipefail
say() { echo "[$(date)] $*" | tee -a "$LOG"; }
system() { if x; then echo linux; elif y; then echo macos; else echo other; fi; }
section() {
  local line inside=false found=()
  while IFS= read -r line; do
    [[ $line =~ ^\[(.+)\]$ ]] && { inside=false; [[ ${BASH_REMATCH[1]} == "$1" ]] && inside=true; continue; }
    if [[ $inside == true && $line =~ ^(.+)=on$ ]]; then found+=("${BASH_REMATCH[1]}"); fi
  done < settings
  echo "${found[*]}"
}
`
	settings := ""
	for i := range 15 {
		settings += fmt.Sprintf("[s%d]\n", i) + strings.Repeat("tool=on\n", 10)
		script += fmt.Sprintf("phase%d() {\n  on=$(system)\n  for name in $(section s%d); do say $name $on; done\n", i, i)
		script += strings.Repeat("  if ! command -v tool; then\n    install tool || say failed\n  fi\n", 65)
		script += fmt.Sprintf("}\nphase%d\n", i)
	}
	h := hosttest.Linux(hosttest.Files{"setup.sh": script + "git reset --hard\n", "settings": settings})
	for b.Loop() {
		if d := guard.Check(h, guard.Command("bash setup.sh", hosttest.Project)); ruleOf(&d) != "git.reset-hard" {
			b.Fatal("the script was not followed to its end")
		}
	}
}

func BenchmarkLarge(b *testing.B) {
	h := hosttest.Linux(nil)
	for _, scale := range []int{1, 10} {
		for name, command := range largeCommands(scale) {
			b.Run(fmt.Sprintf("%s/x%d", name, scale), func(b *testing.B) {
				for b.Loop() {
					guard.Check(h, guard.Command(command, hosttest.Project))
				}
			})
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	h := hosttest.Linux(nil)
	for name, command := range blowUps() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				guard.Check(h, guard.Command(command, hosttest.Project))
			}
		})
	}
}

// BenchmarkPatternRefusal is on a real disk, since reading folders is its cost.
func BenchmarkPatternRefusal(b *testing.B) {
	h := host.Current()
	h.Env, h.Home = nil, b.TempDir()
	for perFolder, pattern := range map[int]string{200_000: "*/*", 10: "*/*", 30: "**"} {
		dir := b.TempDir()
		for i := range 200_000 {
			folder := filepath.Join(dir, fmt.Sprint(i/perFolder))
			if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, fmt.Sprint("file", i)), nil, 0o600)); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(fmt.Sprint(perFolder, " to a folder"), func(b *testing.B) {
			for b.Loop() {
				if d := guard.Check(h, guard.Command("shopt -s globstar; ls "+pattern, dir)); d.Failure == nil {
					b.Fatal("not refused")
				}
			}
		})
	}
}

// FuzzZsh starts from the commands that test zsh's own syntax.
func FuzzZsh(f *testing.F) {
	for _, entry := range entriesOf(f, "testdata/verdicts/shell.txt") {
		if _, command, _ := strings.Cut(entry.text, " "); strings.ContainsAny(command, "[(") {
			f.Add(command)
		}
	}
	f.Add(`a=(x y); echo ${(j:,:)a[1,-1]} "${(@f)$(ls)}" ${${a#x}:h} $a[2]:t ${=a} ${~a} *(^/D:r) [[ a =~ (b) ]]`)
	h := hosttest.Linux(hosttest.Files{"src/a.txt": ""}, "SHELL=/bin/zsh")
	f.Fuzz(func(t *testing.T, command string) {
		var limit trace.LimitError
		d := guard.Check(h, guard.Command(command, hosttest.Project))
		if d.Failure != nil && !errors.As(d.Failure, &limit) {
			t.Fatal(d.Failure)
		}
	})
}

// FuzzShell and FuzzSQL look for text that makes the guard fail by its own fault.
func FuzzShell(f *testing.F) {
	fuzz(f, call.Shell, "shell", "files", "git", "scripts", "services", "secrets")
}

func FuzzSQL(f *testing.F) { fuzz(f, call.SQL, "services") }

func fuzz(f *testing.F, dialect call.Dialect, seeds ...string) {
	files := hosttest.Files{}
	for _, name := range seeds {
		for _, entry := range entriesOf(f, "testdata/verdicts/"+name+".txt") {
			first, text, _ := strings.Cut(entry.text, " ")
			if first == "file" {
				name, contents := fileEntry(text)
				files[name] = contents
			}
			if parts := strings.Split(text, "'"); dialect == call.SQL && len(parts) > 2 {
				text = parts[1]
			}
			f.Add(text)
		}
	}
	h := hosttest.Linux(files)
	f.Fuzz(func(t *testing.T, text string) {
		d := guard.Check(h, call.Call{Dir: hosttest.Project, Scripts: []call.Script{{Dialect: dialect, Text: text}}})
		if d.Failure != nil && !errors.As(d.Failure, new(trace.LimitError)) {
			t.Fatal(d.Failure)
		}
		if stopped := d.Verdict != rule.Allow; stopped != (d.Message() != "") {
			t.Fatalf("verdict %s with the message %q", d.Verdict, d.Message())
		}
	})
}
