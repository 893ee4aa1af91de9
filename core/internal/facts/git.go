package facts

import (
	"context"
	"strings"
	"time"

	"safety-net/core/host/place"
	"safety-net/core/internal/git"
	"safety-net/core/support/word"
)

// gitPatience bounds all the runs of git for one call. They usually take a few
// milliseconds each. The bound is far above that, because a proof that is given up
// on a busy machine becomes a needless stop.
const gitPatience = 4 * time.Second

type gitAnswer struct {
	output string
	ok     bool
}

// git runs a read-only git command in dir, once for each call, and reports whether
// it succeeded.
func (f *Facts) git(dir string, args ...string) (string, bool) {
	key := dir + "\x00" + strings.Join(args, "\x00")
	answer, known := f.gitAnswers[key]
	if known || !word.Known(key) || f.Repository(dir).Top == "" {
		return answer.output, answer.ok
	}
	if f.gitAnswers == nil {
		f.gitAnswers = map[string]gitAnswer{}
		f.gitDeadline = time.Now().Add(gitPatience)
	}
	ctx, cancel := context.WithDeadline(context.Background(), f.gitDeadline)
	defer cancel()
	output, err := git.Output(git.Command(ctx, f.places.Host, dir, args...))
	f.gitAnswers[key] = gitAnswer{output, err == nil}
	return output, err == nil
}

// gitList is [Facts.git] for a command that ends each item with a zero byte.
func (f *Facts) gitList(dir string, args ...string) ([]string, bool) {
	output, ok := f.git(dir, args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), ok
}

// Repository is the work tree that holds a folder, or the zero value.
func (f *Facts) Repository(dir string) place.Repository { return f.places.RepositoryOf(dir) }

// IsLinkedWorkTree reports whether dir lies in a work tree that was made by
// `git worktree add`, and that its repository still knows.
func (f *Facts) IsLinkedWorkTree(dir string) bool { return f.Repository(dir).Verified(f.places.Disk) }

// InProgress is the subcommand, such as "merge" or "rebase", that has stopped
// halfway in dir's work tree. It is "" if there is none.
func (f *Facts) InProgress(dir string) string {
	repository := f.Repository(dir)
	for _, state := range []struct{ file, subcommand string }{
		{"rebase-apply/applying", "am"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if repository.Top != "" && f.Exists(repository.Git+"/"+state.file) {
			return state.subcommand
		}
	}
	return ""
}
