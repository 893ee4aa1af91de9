package rulebook

import (
	"context"
	"errors"
)

// Remote is where shared rulebooks are kept. One serves one run of a command,
// and may be called from several goroutines. Hooks never use one.
type Remote interface {
	// Resolve finds the commit at the source's ref, or at the default branch
	// if that is empty. It gives the same answer throughout the run.
	Resolve(ctx context.Context, s Source) (Commit, error)
	// List names the rulebooks at a commit, in order.
	List(ctx context.Context, c Commit) ([]string, error)
	Download(ctx context.Context, c Commit, name string) ([]byte, error)
}

// Commit is a repository at one moment. Its Source has the repository's present
// name, and no rulebook's.
type Commit struct {
	Source
	SHA string
}

// ErrBudget is what a [Remote] returns once the run has asked too much of it.
var ErrBudget = errors.New("rule synchronization exceeds safety-net's safe resource limits")
