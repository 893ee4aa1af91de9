package program

import (
	"path"
	"strings"

	"safety-net/core/host/paths"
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

// copyOver reports that rsync replaces the namesakes of a folder's files. Without a
// slash at its end, the folder itself is copied into the target.
func (c command) copyOver(folder, target string) {
	if !strings.HasSuffix(folder, "/") {
		target = paths.Child(target, path.Base(folder))
	}
	if _, _, isRemote := splitRemote(target); !isRemote {
		c.discard(target, &effect.Selection{Folder: c.Resolve(folder)})
	}
}
