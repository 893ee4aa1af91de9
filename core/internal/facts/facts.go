// Package facts answers the judge's questions about the state of things: what
// git has checked out, what a file holds, whether a checkpoint can save it.
//
// Facts only read, and each is found when it is first asked for. An ordinary call
// asks for none, and so pays for none. A fact that cannot be read comes back as
// unknown, which is never proof of anything.
package facts

import (
	"time"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/policy/session"
)

// Facts is what can be found out for one call.
type Facts struct {
	places *place.Map
	policy *policy.Policy
	call   *call.Call

	workFolders []string
	linked      map[string]string
	remembered  []session.Entry
	promises    []checkpoint.Promise
	pasts       map[string]*history.Authorship // by work tree
	gitAnswers  map[string]gitAnswer
	gitDeadline time.Time
	masks       []string

	engineDeadline time.Time
}

// New prepares the facts of a call, and reads nothing yet.
func New(places *place.Map, p *policy.Policy, c *call.Call) *Facts {
	return &Facts{places: places, policy: p, call: c}
}

// InWorkFolder reports whether a path lies in one of the agent's own folders, or
// in another work tree of the project's repository.
func (f *Facts) InWorkFolder(path string) bool {
	if f.workFolders == nil {
		f.workFolders = append([]string{}, f.places.Worktrees()...)
		if f.call.WorkFolders != nil {
			f.workFolders = append(f.workFolders, f.call.WorkFolders()...)
		}
	}
	return f.places.InAny(f.workFolders, path)
}
