package program

import (
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/sql"
	"safety-net/core/internal/trace"
)

// EraseRows reports a database file as lost in part, if the statements delete or
// overwrite data. That is harmless as long as a checkpoint can hold the file.
func EraseRows(p trace.Process, file, statements string) {
	if file != "" && sql.Erases(statements, sql.Standard) {
		p.Affect(file, effect.Effect{Kind: effect.Discard})
	}
}
