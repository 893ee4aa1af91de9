package monitor

import (
	"slices"
	"strings"
	"testing"
)

func TestReplies(t *testing.T) {
	const token = "0010builtin:1:2\x00"
	for reply, want := range map[string][]string{
		token + "0000":                         {},
		token + "000aa/b\x00c\x000000":         {"a/b", "c"},
		token + "0006a/0006b\x000000":          {"a/b"},
		token + "0006/\x000000":                nil,
		token + "0006a\x00":                    nil,
		token + "0005a0000":                    nil,
		token + "00ffa\x000000":                nil,
		"0009quit\x000000":                     nil,
		"0000":                                 nil,
		"":                                     nil,
		token + "0006a\x0000000006b\x00" + "0": nil,
	} {
		if got := parse(reply); got.IsComplete != (want != nil) || !slices.Equal(got.Paths, want) {
			t.Errorf("%q: complete %t, paths %q", reply, got.IsComplete, got.Paths)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add("0010builtin:1:2\x00000aa/b\x00c\x000000")
	f.Fuzz(func(t *testing.T, reply string) {
		report := parse(reply)
		if report.IsComplete && (report.Token.IsZero() || !strings.HasSuffix(reply, lastPacket)) {
			t.Errorf("%q counts as complete", reply)
		}
	})
}
