package option_test

import (
	"fmt"
	"strings"
	"testing"

	"safety-net/core/internal/option"
)

func TestParse(t *testing.T) {
	const spec = "-r|--recursive -t|--target= -i|--in-place? -cmd="
	for _, test := range []struct {
		args  string
		style option.Style
		want  string
	}{
		{"-rf a", 0, "[{-r|--recursive } {-f }] [a] -1"},
		{"a -t dir b", 0, "[{-t|--target dir}] [a b] -1"},
		{"-rtdir --target=x", 0, "[{-r|--recursive } {-t|--target dir} {-t|--target x}] [] -1"},
		{"-i.bak -i a", 0, "[{-i|--in-place .bak} {-i|--in-place }] [a] -1"},
		{"a -- -r", 0, "[] [a -r] 1"},
		{"- -t", 0, "[{-t|--target }] [-] -1"},
		{"-cmd x", 0, "[{-cmd x}] [] -1"},
		{"--rec", 0, "[{--rec }] [] -1"},
		{"--rec", option.Abbreviated, "[{-r|--recursive }] [] -1"},
		{"-r a -t b", option.Leading, "[{-r|--recursive }] [a -t b] -1"},
		{"-rf", option.Unbundled, "[{-rf }] [] -1"},
	} {
		parsed := option.Parse(strings.Fields(test.args), spec, test.style)
		var options []string
		for _, given := range parsed.Options {
			options = append(options, "{"+given.Name+" "+given.Value+"}")
		}
		if got := fmt.Sprint(options, parsed.Operands, parsed.Dashes); got != test.want {
			t.Errorf("%s: got %s, want %s", test.args, got, test.want)
		}
	}
}

func TestHas(t *testing.T) {
	for args, want := range map[string]bool{
		"-r": true, "--recursive": true, "--no-recursive -r": true, "-x false": true, "--exclude=false": true,
		"": false, "-r --no-recursive": false, "--recursive=false": false, "-- -r": false,
	} {
		if got := option.Parse(strings.Fields(args), "-r|--recursive -x|--exclude=", 0).Has("-x -r"); got != want {
			t.Errorf("%q: got %v", args, got)
		}
	}
}
