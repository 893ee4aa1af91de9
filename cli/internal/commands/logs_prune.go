package commands

import (
	"fmt"

	"safety-net/core/audit"
	"safety-net/core/support/show"
)

func (f *logsFlags) prune(out, warn printer, folder string) error {
	result := audit.PruneLegacy(folder, f.dryRun)
	files := show.Count(result.Files, "legacy audit log file") + " (" + sizeOfLogs(result.Bytes) + ")"
	switch {
	case f.asJSON && f.dryRun:
		out.line(`{"dryRun":true,"files":%d,"bytes":%d}`, result.Files, result.Bytes)
	case f.asJSON:
		out.line(`{"removedFiles":%d,"removedBytes":%d,"failedFiles":%d}`, result.Files, result.Bytes, len(result.Failures))
	case result.Files == 0 && len(result.Failures) == 0:
		out.line("No legacy audit log files found.")
	case f.dryRun:
		out.line("Would remove %s.", files)
	default:
		out.line("Removed %s.", files)
	}
	if !f.asJSON {
		out.line("Nested v2 audit logs %s.", either(f.dryRun, "are not included", "were not changed"))
	}
	if !f.asJSON && f.dryRun && result.Files > 0 {
		out.line("Run the same command without --dry-run to delete them.")
	}
	for _, failure := range result.Failures {
		warn.line("Could not remove a file: %v", failure)
	}
	if len(result.Failures) > 0 && !f.dryRun {
		return exitStatus(1)
	}
	return nil
}

func sizeOfLogs(bytes int64) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprint(bytes, " B")
	case bytes < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}
