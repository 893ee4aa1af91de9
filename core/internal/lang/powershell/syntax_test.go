package powershell

import (
	"slices"
	"testing"
)

// The expected arguments are those that PowerShell 7.6 passes.
func TestArguments(t *testing.T) {
	for code, want := range map[string][]string{
		`s "x \"build\old output\""`: {`x \`, `build\old`, `output\`},
		`s 'q'b b'q r'c`:             {"q", "b", "bq rc"},
		`s a#b a@b a>b`:              {"a#b", "a@b", "a>b"},
		`s .\{d}`:                    {`.\`, "d"},
	} {
		script, unread := parse(code, func(f func()) { f() })
		if unread != "" {
			t.Fatalf("%s: could not read %q", code, unread)
		}
		var got []string
		for _, arg := range script.kids[1].kids[0].kids[0].kids[1:] {
			got = append(got, arg.text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}
