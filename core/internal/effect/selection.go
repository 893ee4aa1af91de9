package effect

// Selection says which of the files in a folder an effect reaches, where that
// depends on something that tracing does not read. Only checkpoints need to know,
// so they work it out when they must. The zero value selects all of them.
type Selection struct {
	// Untracked selects what git neither tracks nor ignores, and Ignored what it ignores.
	Untracked, Ignored bool
	// Repositories is set if git also removes the repositories among those.
	Repositories bool
	// Except lists absolute paths that are spared, with all below them.
	Except []string

	// Folder selects the files that a copy of this folder would replace.
	Folder string
	// Archive selects the files that unpacking this file would replace. The names in it
	// lose their first Strip folders, and only Members are unpacked if there are any.
	Archive string
	Strip   int
	Members []string
}
