package picker

import (
	"slices"
	"strings"
	"testing"
)

func TestKeys(t *testing.T) {
	list := List{Update: true, Rows: []Row{{Disabled: true}, {}, {Disabled: true}, {}, {}}}
	for _, test := range []struct {
		keys    string
		outcome Outcome
		chosen  []int
	}{
		{" \r", Confirmed, []int{1}},
		{"k \x1b[B \r", Confirmed, []int{1, 4}},
		{" j \x1bOA \r", Confirmed, []int{3}},
		{"\x1b[1;5C \r", Confirmed, []int{1}},
		{" q", Cancelled, nil},
		{" \x1b", Cancelled, nil},
		{" ", Cancelled, nil},
		{"U", Updated, nil},
		{"\x03", Interrupted, nil},
	} {
		outcome, chosen := list.Run(strings.NewReader(test.keys), &strings.Builder{})
		if outcome != test.outcome || !slices.Equal(chosen, test.chosen) {
			t.Errorf("%q gives %v, %v", test.keys, outcome, chosen)
		}
	}
}

func TestEnterRingsWhenNothingCanBeChosen(t *testing.T) {
	var screen strings.Builder
	outcome, _ := List{Rows: []Row{{Disabled: true}}}.Run(strings.NewReader("j \ruq"), &screen)
	if outcome != Cancelled || !strings.Contains(screen.String(), "\a") || strings.Contains(screen.String(), "update") {
		t.Errorf("got %v after %q", outcome, &screen)
	}
}
