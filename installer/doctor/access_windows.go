package doctor

import "io/fs"

// accessIssues finds none: on Windows, a mode says nothing about other users.
func accessIssues(fs.FileInfo) []string { return nil }
