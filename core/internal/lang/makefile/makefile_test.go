package makefile_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/support/word"
)

// Each makefile only runs echo, so that GNU make can confirm what is wanted.
var examples = []struct{ name, makefile, args, want string }{
	{"default goal", ".PHONY: a\nx: V = 1\na: b\n\techo a\nb:\n\t@echo b\n", "", "b;a"},
	{"chosen default goal", ".DEFAULT_GOAL := b\na: ; echo a\nb: ; echo b\n", "", "b"},
	{"flavours", "A = $(B)\nC := $(B)c\nB = b\nB ?= no\nB += d\na: ; echo $(A) ${C}\n", "", "b d c"},
	{"command line", "A = a\noverride B = b\na: ; echo $(A) $(B)\n", "A=x B=y", "x b"},
	{"continued lines", "A = a \\\r\n  b\r\na:\r\n\techo $(A) \\\r\n\tc\r\n", "", "a b c"},
	{"recipe prefix", ".RECIPEPREFIX = >\na:\n> echo a\n", "", "a"},
	{"unset prefix", "a:\n\t$(Q)echo a\n\t$(SUDO) @echo b\n", "", "a;b"},
	{"conditionals", "E =\nR = $(E)\nifdef E\nA = 1\nelse ifdef R\nA = 2\nendif\nifeq \"$(strip a )\" \"a\"\nB = 3\nendif\na: ; echo $(A) $(B)\n", "", "2 3"},
	{"define", "define A :=\necho a\necho b\nendef # A\ndefine B\ndefine C\nendef\nx: ; echo no\nendef\na: ; $(A)\n", "", "a;b"},
	{"eval", "define R\n$(1): ; echo $$@\nendef\n$(foreach t,a b,$(eval $(call R,$(t))))\n", "b a", "b;a"},
	{"call within call", "I = $(1)\nO = $(call I,i)$(1)\na: ; echo $(call O,o)\n", "", "io"},
	{"functions", "L = b.c a.c b.c\na: ; echo $(sort $(L:.c=.o)) $(word 2,$(L)) $(basename $(filter-out b%,$(L))) $(and x,y) $(or ,,,z)\n", "", "a.o b.o a.c a y z"},
	{"brackets", "A := $(subst {,x,a{b)\na: ; echo $(A)\n", "", "axb"},
	{"exports", "A = a\nB = b\nexport A B\na: ; echo $$A $$B\n", "", "a b"},
	{"all exported", "A = a\nexport\na: ; echo $$A\n", "", "a"},
	{"a target's variables", "V = v\nexport V\na: V += a\na: b ; echo $(V)\nb: ; echo $$V\nc: ; echo $(V) $$V\n", "a c", "v a;v a;v v"},
	{"each stem", "all: do-a do-b\ndo-b: c\ndo-%: ; echo $*\nc: ; echo c\n", "", "a;c;b"},
	{"static pattern", "do-a do-b: do-%: x-% ; echo $* $<\nx-b: ; echo first\n", "do-b", "first;b x-b"},
	{"order only", "a: b | c ; echo $^\nb c: ; echo $@\n", "", "b;c;b"},
}

func TestCommands(t *testing.T) {
	for _, e := range examples {
		d := guard.Check(hosttest.Linux(hosttest.Files{"Makefile": e.makefile}), guard.Command("make "+e.args, hosttest.Project))
		var printed []string
		for _, step := range d.Trace.Steps {
			if len(step.Args) > 0 && step.Args[0] == "echo" {
				printed = append(printed, word.Emptied(strings.Join(step.Args[1:], " ")))
			}
		}
		if got := strings.Join(printed, ";"); got != e.want {
			t.Errorf("%s: got %q, want %q", e.name, got, e.want)
		}
	}
}

func TestExamplesAgreeWithMake(t *testing.T) {
	if version, _ := exec.Command("make", "--version").Output(); !strings.HasPrefix(string(version), "GNU Make 4") {
		t.Skip("GNU make 4 is not installed")
	}
	for _, e := range examples {
		file := filepath.Join(t.TempDir(), "Makefile")
		if err := os.WriteFile(file, []byte(e.makefile), 0o600); err != nil {
			t.Fatal(err)
		}
		run := exec.Command("make", slices.Concat([]string{"-s", "-f", file}, strings.Fields(e.args))...)
		run.Dir, run.Env = filepath.Dir(file), []string{"PATH=" + os.Getenv("PATH")}
		printed, err := run.Output()
		if got := strings.ReplaceAll(strings.TrimSpace(string(printed)), "\n", ";"); got != e.want || err != nil {
			t.Errorf("%s: make printed %q (%v), want %q", e.name, got, err, e.want)
		}
	}
}

// BenchmarkShapes times awkward makefiles at two sizes, to show that growth is linear.
func BenchmarkShapes(b *testing.B) {
	for name, shape := range map[string][3]string{
		"unreached": {"all:\n", "t%d: a.c\n\tcc a.c\n", ""},
		"appended":  {"", "V += f%d.c\n", "all: ; echo $(filter-out $(V),$(V))\n"},
		"one line":  {"all: ; echo ", "$(V%d) $$x ", "\n"},
	} {
		for _, size := range []int{1000, 10_000} {
			text := []byte(shape[0])
			for i := range size {
				text = fmt.Appendf(text, shape[1], i)
			}
			machine := hosttest.Linux(hosttest.Files{"Makefile": string(text) + shape[2]})
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					guard.Check(machine, guard.Command("make", hosttest.Project))
				}
			})
		}
	}
}

func FuzzMakefile(f *testing.F) {
	for _, e := range examples {
		f.Add(e.makefile)
	}
	f.Add("x := env('A', 'b') / `pwd`\nalias b := a\na p='c' *q: (b 'd')\n  #!/bin/sh\n  echo {{p}} {{x}}\n")
	f.Fuzz(func(t *testing.T, text string) {
		machine := hosttest.Linux(hosttest.Files{"Makefile": text, "justfile": text})
		if d := guard.Check(machine, guard.Command("make; make a; just a", hosttest.Project)); d.Failure != nil {
			t.Fatal(d.Failure)
		}
	})
}
