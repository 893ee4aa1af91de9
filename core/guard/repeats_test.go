package guard_test

import (
	"strings"
	"testing"

	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
)

// A substitution that only reads is not traced again while nothing that it read has changed.
// Each case changes one such thing before the last pass, and only that pass is harmful.
func TestARepeatedSubstitutionSeesWhatHasChanged(t *testing.T) {
	const functions = `
		pick() { while read -r key value; do [ "$key" = "$1" ] && echo "$value"; done < settings; }
		ask() { git reset $(pick "${LATE:-$KEY}"); }
		KEY=safe; ask; ask; `
	padding := strings.Repeat("other x\n", 50)
	h := hosttest.Linux(hosttest.Files{
		"settings": padding + "safe --keep\nharmful --hard\n", "sub/settings": padding + "safe --hard\n",
	})
	for last, want := range map[string]string{
		`ask`:                                "",
		`KEY=harmful; ask`:                   "git.reset-hard",
		`LATE=harmful; ask`:                  "git.reset-hard",
		`cd sub; ask`:                        "git.reset-hard",
		`pick() { echo --hard; }; ask`:       "git.reset-hard",
		`echo "safe --hard" > settings; ask`: "git.reset-hard",
		`ln -sf sub/settings settings; ask`:  "git.reset-hard",
		`echo >> settings; ask; ask; echo "safe --hard" >> settings; ask`: "git.reset-hard",
	} {
		if d := guard.Check(h, guard.Command(functions+last, hosttest.Project)); ruleOf(&d) != want {
			t.Errorf("%s: got %q, want %q", last, ruleOf(&d), want)
		}
	}
}

func TestARepeatedSubstitutionCostsLittle(t *testing.T) {
	h := hosttest.Linux(hosttest.Files{"settings": strings.Repeat("other x\n", 300) + "mode --hard\n"})
	const command = `pick() { while read -r key value; do [[ $key == mode ]] && echo "$value"; done < settings; }
		for i in $PASSES; do mode=$(pick); done; git reset $mode`
	allocations := func(passes int) float64 {
		return testing.AllocsPerRun(1, func() {
			text := "PASSES='" + strings.Repeat("x ", passes) + "'; " + command
			if d := guard.Check(h, guard.Command(text, hosttest.Project)); ruleOf(&d) != "git.reset-hard" {
				t.Errorf("got %q", ruleOf(&d))
			}
		})
	}
	if few, many := allocations(3), allocations(30); many > 2*few {
		t.Errorf("3 passes allocate %v times, and 30 passes %v", few, many)
	}
}
