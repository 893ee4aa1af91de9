package object

import "testing"

// Ids that pile up in the table make each lookup walk past all the others.
func TestUnsavedFilesOfOneSizeSpreadOverTheTable(t *testing.T) {
	var x index
	for i := range 2000 {
		x.add(location{id: Unsaved{Size: 10, Modified: int64(i)}.ID(), form: caughtUp})
	}
	x.makeTable()
	run := 0
	for _, number := range x.table {
		run++
		if number == 0 {
			run = 0
		}
		if run > 200 {
			t.Fatal("over 200 rows lie side by side")
		}
	}
}
