package git

import (
	"os"
	"path/filepath"
	"testing"
)

func FuzzDamagedFiles(f *testing.F) {
	tables, _ := filepath.Glob("testdata/*/reftable/*.ref")
	for _, name := range tables {
		table, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(table)
	}
	f.Add(append(append([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02"), make([]byte, 63)...), "a.txt\x00"...))
	f.Add([]byte("key = \"a\\n\" b ; note\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		target, _ := headIn(data)
		names, extensions := parseIndex(data, sha1Size)
		_, _, afterSetting := cutSetting(string(data))
		_, afterSection := cutSection(string(data))
		if max(len(target), len(names), len(extension(extensions, "link")), len(afterSetting), len(afterSection)) > len(data) {
			t.Error("more was read than is there")
		}
	})
}
