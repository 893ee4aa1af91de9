package shell_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/internal/lang/shell"
	"safety-net/core/internal/program"
	"safety-net/core/internal/trace"
)

// The generated scripts only assign variables, change folder and call `show`,
// which prints its arguments.
const prelude = `a='one two'; b=''; c='*.txt'; d=' x:y::z '; p=/usr/lib/libc.so.6; list=(red 'dark blue' ''); set -- first 'se cond'; unset u
`

func expansion(t *rapid.T) string {
	name := rapid.SampledFrom([]string{"a", "b", "c", "d", "p", "u", "1", "2", "3", "PWD", "HOME"}).Draw(t, "name")
	operator := rapid.SampledFrom([]string{
		"", "", "", ":-dflt", "-'q r'", ":-$a", `:-"$a"`, ":+alt", "+$c", "#*/", "##*/", "%.*", "%%.*", "#o", "%[a-z]",
		"/o/0", "//o/0", "// /_", "/#o/O", "/%o/O", "//[.]/", ":1", ":1:3", ": -3", ":0:-1", "^^", ",,", "^", "@U",
	}).Draw(t, "operator")
	if operator == ":0:-1" && (name == "b" || name == "u" || name == "3") {
		operator = "" // an error in bash
	}
	return rapid.SampledFrom([]string{
		"${" + name + operator + "}", "${" + name + operator + "}", "${#" + name + "}", "${list[1]}", "${list[@]}", "${list[*]}",
		"${#list[@]}", "${list[@]:1}", "${list[@]/r/R}", "${list[-3]}", "$@", "$*", "$#", "${@:2}", "$(echo $a)", "$(printf '%s\\n' x y)",
		"`echo \"$d\"`", "$(dirname \"$p\")", "$(basename \"$p\" .6)", "$(pwd)", "$(echo b25l | base64 -d)", "$(cd .. && pwd)",
	}).Draw(t, "expansion")
}

func generatedWord(t *rapid.T) string {
	text := rapid.SampledFrom([]string{"", "", "", "", "", "~/", "k=~/", "sub/", "./"}).Draw(t, "start")
	for range rapid.IntRange(1, 3).Draw(t, "parts") {
		switch rapid.IntRange(0, 3).Draw(t, "kind") {
		case 0:
			text += expansion(t)
		case 1:
			text += `"` + strings.ReplaceAll(expansion(t), "'q r'", "q r") + `"`
		default:
			text += rapid.SampledFrom([]string{
				"x", "a", ".txt", "-", `\ `, `\*`, `\\`, "''", `""`, "'$a *'", `"a\$b\x"`, `$'t\tu\x41'`, "{a,b}", "{1..3}", "{,x}", "{a}",
				"*", "?", "[ab]", "[!a]", "*/", ".h*",
			}).Draw(t, "literal")
		}
	}
	// The tracer also reads "**" as zsh does.
	for strings.Contains(text, "**") {
		text = strings.ReplaceAll(text, "**", "*")
	}
	return text
}

func generatedScript(t *rapid.T) string {
	var script strings.Builder
	for range rapid.IntRange(1, 4).Draw(t, "statements") {
		form := rapid.SampledFrom([]string{
			"show @1 @2", "show @1", "v=@1; show \"$v\"", "for i in @1 @2; do show \"$i\"; done", "f() { local a=in; show \"$@\" $a; }; f @1; show $a",
			"(a=sub; cd sub; show @1); show @2", "IFS=:; show @1; unset IFS", "IFS=' :'; show @1; unset IFS", "w=(./@1 ./@2); show \"${w[@]}\"",
			"case $a in one*) show @1;; *) show @2;; esac", "if [ \"$b\" = '' ]; then show @1; else show @2; fi", "eval 'show $a' \"\\$d\"",
			"while read -r k rest; do show \"$k\" \"$rest\"; done <<EOF\n$a $p\n $d\nEOF", "(shift; show @1)",
			"(declare -A m=([k]=$a [$p]=x); m[a-b]=$d; m[k]=y; show \"${m[k]}\" ${m[$p]} ${m[a-b]} \"${m[no]}\")",
			"g() { local -n r=$1; r=$p; }; (g a; show $a)", "(eval \"show ${list[*]@Q}\")",
			"if [[ $p =~ ^/([a-z]+)/(.*)\\.so ]]; then show \"${BASH_REMATCH[@]}\"; fi; [[ $a =~ ^t ]] || show no",
			"r='o(.)'; [[ $a =~ $r ]] && show ${BASH_REMATCH[1]}; [[ $a =~ \"$r\" ]] || show quoted",
			"(trap 'show $a' EXIT; a=late)",
		}).Draw(t, "form")
		script.WriteString(strings.NewReplacer("@1", generatedWord(t), "@2", generatedWord(t)).Replace(form) + "\n")
	}
	return script.String()
}

func traced(t *testing.T, h *host.Host, options shell.Options, dir, script string) string {
	var shown strings.Builder
	config := trace.Config{Host: h, Disk: disk.New(h), Shell: shell.Trace, Program: func(inv *trace.Invocation) {
		if inv.Name != "show" {
			program.Run(inv)
			return
		}
		for _, arg := range inv.Args {
			shown.WriteString("<" + arg + ">")
		}
		shown.WriteString("\n")
	}}
	if result := trace.Run(config, dir, func(p trace.Process) { options.Trace(p, script) }); result.Err != nil {
		t.Fatal(result.Err)
	}
	return shown.String()
}

func TestExpansionAgreesWithBash(t *testing.T) {
	version, _ := exec.Command("bash", "-c", "echo $BASH_VERSINFO$((BASH_VERSINFO[1]))").Output()
	if number, _ := strconv.Atoi(strings.TrimSpace(string(version))); number < 52 || runtime.GOOS == "windows" {
		t.Skip("needs bash 5.2 or later")
	}
	compareWith(t, exec.Command("bash"), shell.Options{}, prelude, generatedScript, 3000)
}

// compareWith runs generated scripts in a real shell, and checks that the trace shows the same.
func compareWith(
	t *testing.T, sh *exec.Cmd, options shell.Options, prelude string, generate func(*rapid.T) string, count int,
) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(home, "work")
	for _, name := range []string{"a.txt", "b.txt", "a b.txt", "x", ".hidden", "sub/a", "sub/x.txt"} {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil || os.WriteFile(name, nil, 0o600) != nil {
			t.Fatal("cannot create", name)
		}
	}
	h := &host.Host{Home: home, Env: []string{"HOME=" + home, "LC_ALL=C", "PATH=" + os.Getenv("PATH")}, FS: host.OS{}}
	const separator = "=====\n"
	var scripts []string
	all := "show() { local x; for x; do printf '<%s>' \"$x\"; done; echo; }\n"
	for seed := range count {
		scripts = append(scripts, rapid.Custom(generate).Example(seed))
		all += "(" + prelude + scripts[seed] + ")\nprintf '" + separator + "'\n"
	}
	sh.Dir, sh.Env, sh.Stdin = dir, h.Env, strings.NewReader(all)
	output, err := sh.Output()
	if err != nil {
		t.Fatal(err)
	}
	failures := 0
	for i, want := range strings.Split(string(output), separator)[:len(scripts)] {
		if got := traced(t, h, options, dir, prelude+scripts[i]); got != want {
			t.Errorf("%sshell:\n%strace:\n%s", scripts[i], want, got)
			failures++
			if failures == 10 {
				t.FailNow()
			}
		}
	}
}
