package audit

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestIndexFollowsTheLog(t *testing.T) {
	folder := t.TempDir()
	path, index := filepath.Join(folder, "session.jsonl"), NewIndex(folder)
	line := func(day, command string) string {
		return `{"ts":"2026-01-` + day + `T10:00:00.000Z","command":"` + command + `"}`
	}
	text := ""
	for _, step := range []struct {
		name, added string
		rewritten   bool
		want        []string
		unreadable  int
	}{
		{
			name:  "mark, CRLF and old records",
			added: "\uFEFF" + line("03", "a") + "\r\n\r\n" + line("01", "old") + "\n", want: []string{"a"},
		},
		{name: "appended", added: line("05", "b") + "\n", want: []string{"b", "a"}},
		{name: "half written", added: line("04", "c")[:20], want: []string{"b", "a"}, unreadable: 1},
		{name: "completed", added: line("04", "c")[20:] + "\n", want: []string{"b", "c", "a"}},
		{
			name: "after a torn line", added: line("09", "x")[:30] + line("06", "d") + "\n",
			want: []string{"d", "b", "c", "a"}, unreadable: 1,
		},
		{name: "rewritten", added: line("07", "e") + "\n", rewritten: true, want: []string{"e"}},
	} {
		text += step.added
		if step.rewritten {
			text = step.added
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		entries, unreadable := index.Since(time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC))
		var got []string
		for _, e := range entries {
			r, err := e.Record()
			got = append(got, r.Command)
			if err != nil || r.Session != "session" {
				t.Errorf("%s: read %+v, %v", step.name, r, err)
			}
		}
		if !slices.Equal(got, step.want) || unreadable != step.unreadable {
			t.Errorf(
				"%s: got %v and %d unreadable, want %v and %d",
				step.name,
				got,
				unreadable,
				step.want,
				step.unreadable,
			)
		}
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if entries, _ := index.Since(time.Time{}); len(entries) > 0 {
		t.Error("a deleted file's records are still listed")
	}
}
