package conformance_test

import (
	"os"
	"strings"
	"testing"

	"safety-net/agents/all"
	"safety-net/core/agent"
)

func TestTheManualSaysWhatEachAgentSupports(t *testing.T) {
	page, err := os.ReadFile("../docs/agents.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Agent | Asks | Prompts | History | Masking |")
	table, _, _ = strings.Cut(strings.ReplaceAll(table, "\r", ""), "\n\n")
	rows := map[string][]string{}
	for line := range strings.Lines(table) {
		if row, isRow := strings.CutPrefix(line, "| "); isRow {
			cells := strings.Split(row, " | ")
			rows[cells[0]] = cells[1:]
		}
	}
	check := func(info agent.Info) {
		f, cells := info.Features, rows[info.Name]
		delete(rows, info.Name)
		for column, supported := range []bool{f.Asks, f.Prompts, f.Results, f.Replaces != agent.ReplacesNothing} {
			if column >= len(cells) || (cells[column] != "no") != supported {
				t.Errorf("%s declares %+v, but its row is %q", info.Name, f, cells)
			}
		}
	}
	for _, a := range all.Agents() {
		check(a.Info())
	}
	for _, guest := range all.Guests() {
		check(guest.Info())
	}
	for name := range rows {
		t.Errorf("there is no agent called %s", name)
	}
}
