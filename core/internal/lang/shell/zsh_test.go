package shell_test

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"safety-net/core/internal/lang/shell"
)

const zshPrelude = `a='one two'; b=''; c='*.txt'; d='x:y:z'; p=/usr/lib/libc.so.6; n=2; unset u
list=(red 'dark blue' '' green); single=(only); set -- first 'se cond'
`

// zshWords each stand alone, since a pattern that finds nothing is an error in zsh.
var zshWords = strings.Fields(`
	*.txt *(.) *(/) *(^/) *(D.) *.txt(N) x(N) sub/*(:t) *.txt(:r) **/*.txt **/a sub/**/* (a|b).txt sub/(a|x.txt)
	${~c} $~c *(N/) **/*(.)`)

var zshExpansions = strings.Fields(`
	$a $b $c $u $1 $2 $@ $* $# $argv ${u:-dflt} ${a:+alt} ${p#*/} ${p%%.*} ${a/o/0} ${#a} ${a:1:3}
	$list ${list} ${list[@]} ${list[*]} $list[1] ${list[2]} $list[-1] $list[9] $list[$n] ${list[n]} $list[2,3]
	${list[2,-1]} ${list[0]} $#list ${#list} ${#list[@]} ${list/r/R} ${list[@]%e} $single[1] $#single $a[1] $a[2,5]
	${=a} ${(s.:.)d} ${(j:-:)list} ${(U)a} ${(@)list} ${(O)single} ${${p#/}%%/*} ${${(s.:.)d}[2]}
	${p:h} ${p:t} ${p:r} ${p:e} ${p:h:t} $p:h $p:t:r ${a:u}`)

func generatedZshScript(t *rapid.T) string {
	generated := func() string {
		text := rapid.SampledFrom(zshExpansions).Draw(t, "expansion")
		form := rapid.SampledFrom([]string{"@", "@", `"@"`, "pre-@", `"@"/post`, ""}).Draw(t, "quoting")
		if form == "" {
			return rapid.SampledFrom(zshWords).Draw(t, "pattern")
		}
		return strings.Replace(form, "@", text, 1)
	}
	form := rapid.SampledFrom([]string{
		"show @1 @2", "for i in @1 @2; do show \"$i\"; done", "for i (x @1) show \"$i\"", "w=(@1 @2); show $w[1] \"${w[@]}\"",
		"f() { show $# $1; }; f @1", "() { show \"$@\" } @1", "echo $a | read v; show $v", "echo $a | read -A v; show $v[2]",
		"list[1]=new; list+=(more); show $list", "setopt SH_WORD_SPLIT; show $a", "emulate sh; show $a ${list[1]}",
		"setopt extended_glob; show ^*.txt", "setopt glob_dots; show *", "show $(print -l -- $list[1] $a)",
		"typeset -A m; m[k]=$a; m[j]=$p; show $m[k] ${m[j]}", "show ${(f)\"$(printf '%s\\n' 'a b' c)\"}",
	}).Draw(t, "form")
	return strings.NewReplacer("@1", generated(), "@2", generated()).Replace(form) + "\n"
}

func TestExpansionAgreesWithZsh(t *testing.T) {
	if _, err := exec.LookPath("zsh"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs zsh")
	}
	compareWith(t, exec.Command("zsh", "-f"), shell.Options{Zsh: true}, zshPrelude, generatedZshScript, 1500)
}
