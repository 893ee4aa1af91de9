package filter_test

import (
	"os/exec"
	"strings"
	"testing"

	"safety-net/core/internal/filter"
)

const settings = "PORT=3000\n# a b\n\nKEY=one=two three\nexport URL=\"x://u:p@h/d\"\nlast\n"

// The marks are only as good as the bytes that they ride on, so each filter is
// held against the real program, where that is installed.
var filters = map[string]filter.Filter{
	`grep -n -A1 '^\(PORT\|#\)' | tr - :`: filter.Search{
		Patterns: []string{`^\(PORT\|#\)`}, Numbers: true, After: 1,
	}.Run,
	`grep -viE 'key|^$'`: filter.Search{
		Patterns: []string{"key|^$"}, Syntax: filter.Extended, Invert: true, IgnoreCase: true,
	}.Run,
	`grep -o '^[^=]*='`: filter.Search{Patterns: []string{"^[^=]*="}, OnlyMatching: true}.Run,
	`grep -wF two`:      filter.Search{Patterns: []string{"two"}, Syntax: filter.Fixed, WholeWords: true}.Run,
	`cut -d= -f1,3-`:    filter.Cut{List: "1,3-", Delimiter: "="}.Run,
	`cut -s -d= -f2`:    filter.Cut{List: "2", Delimiter: "=", OnlyDelimited: true}.Run,
	`cut -c-3,6`:        filter.Cut{List: "-3,6"}.Run,
	`head -n 2`:         filter.End{Count: "2"}.Run,
	`tail -n +4`:        filter.End{Count: "+4", IsTail: true}.Run,
	`tail -c 7`:         filter.End{Count: "7", IsTail: true, Bytes: true}.Run,
	`LC_ALL=C sort -r`:  filter.Order{Sort: true, Reverse: true}.Run,
	`tr -d '"='`:        filter.Translate{From: `"=`}.Run,
}

func init() {
	for _, script := range []string{
		`s/=.*/=*/`, `s/=/:/2`, `s/\([A-Z]*\)=\(.\)/\2&/g`, `2,4d`, `/KEY/,$s/e/E/g`,
		`/=/!d;s|[[:space:]/]|_|`, `/KEY/{p;q;}`,
	} {
		filters["sed '"+script+"'"] = filter.Sed{Script: script}.Run
	}
	for _, program := range []string{
		`{print $1}`, `NF > 2 {print NR, $NF}`, `/^[A-Z]/ {print $1 ":" length($2)}`, `$1 == "PORT" || NR == 4`,
		`{if ($2 != "") print substr($2, 2, 3); else next; print "-"}`, `NF > 1 {$2 = "x"; print}`,
		`{n++; gsub(/[aeiou]/, "<&>")} END {print n}`, `{sub(/=.*/, ""); printf "%s|%.2s\n", $0, $1}`,
	} {
		filters["awk -F= '"+program+"'"] = filter.Awk{Program: program, Variables: map[string]string{"FS": "="}}.Run
	}
}

func textOf(t filter.Text) (all, marked string) {
	for mark, text := range t.Runs() {
		all += text
		if mark != filter.Plain {
			marked += text
		}
	}
	return all, marked
}

func TestFiltersPrintWhatTheRealProgramsDo(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	for command, f := range filters {
		cmd := exec.Command("sh", "-c", command)
		cmd.Stdin = strings.NewReader(settings)
		want, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		printed, ok := f.Run([]filter.Text{filter.Marked(settings, filter.Plain)})
		if got, _ := textOf(printed); !ok || got != string(want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestMarksFollowTheBytes(t *testing.T) {
	var line filter.Builder
	line.Add(filter.Marked("KEY=", filter.Plain), filter.Marked("abcdef\n", 1))
	printed, _ := filter.Filter(filter.Sed{Script: `s/\(.*\)=..\(..\).*/\2 abc \1/`}.Run).Run([]filter.Text{line.Text()})
	if all, marked := textOf(printed); all != "cd abc KEY\n" || marked != "cd" {
		t.Errorf("got %q, of which %q is marked", all, marked)
	}
}

// A script that is not understood must be refused, and never crash or hang the guard.
func FuzzScripts(f *testing.F) {
	for command := range filters {
		_, script, _ := strings.Cut(strings.TrimSuffix(command, "'"), "'")
		f.Add(script)
	}
	f.Add(`.a[] | select(.b == "c") | {d, e: "\(.f)"} | del(.d) | .e |= keys`)
	f.Fuzz(func(_ *testing.T, script string) {
		inputs := []filter.Text{filter.Marked(`{"a":[{"b":"c"}]}`+"\n", filter.Plain), filter.Sample("=", 1)}
		for _, run := range []filter.Filter{
			filter.Sed{Script: script}.Run, filter.Awk{Program: script}.Run, filter.Query(script).Run,
			filter.Cut{List: script}.Run, filter.End{Count: script}.Run,
			filter.Search{Patterns: []string{script}, OnlyMatching: true}.Run,
			filter.Search{Patterns: []string{script}, Syntax: filter.Perl, OnlyMatching: true}.Run,
		} {
			run.Run(inputs)
		}
	})
}
