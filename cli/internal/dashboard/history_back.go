package dashboard

import (
	"errors"
	"fmt"
	"strings"

	"safety-net/core/checkpoint/history"
)

// Both ways back begin with a preview, whose button sends the same request again with the
// preview's plan. If the files have changed in between, the history refuses that plan, and
// the person gets a new preview in place of a result.

// wayBack is what the dialogs of a revert and of a restore share.
type wayBack struct {
	// Request carries out a preview.
	Request string
	// IsAgain is set on a preview that replaces a stale one.
	IsAgain bool

	past *history.History
}

// Label names a path of the project.
func (w wayBack) Label(name string) string { return w.past.Label(w.past.Root(), name) }

// Labels has a line for each path of the project.
func (w wayBack) Labels(names []string) string {
	lines := make([]string, len(names))
	for i, name := range names {
		lines[i] = w.Label(name)
	}
	return strings.Join(lines, "\n")
}

// pathsIn is the one path that a request is limited to, if it is.
func pathsIn(r *request) ([]string, error) {
	path, err := pathKeys.DecodeString(r.FormValue("path"))
	if err != nil {
		return nil, fmt.Errorf("the path is not in base64: %w", err)
	}
	if len(path) == 0 {
		return nil, nil
	}
	return []string{string(path)}, nil
}

var errNoPreview = errors.New("nothing is written without the plan of a preview")

type revertView struct {
	wayBack
	*history.Reverted
}

// Files has a line for each path, which says what the revert does to it.
func (v revertView) Files() string {
	verbs := map[string]string{"added": "restore", "modified": "change ", "deleted": "remove "}
	lines := make([]string, len(v.Changes))
	for i, c := range v.Changes {
		lines[i] = verbs[c.Status] + "  " + v.past.Label(c.Root, c.Path)
	}
	return strings.Join(lines, "\n")
}

// GitLines describes what the revert does to git's state.
func (v revertView) GitLines() string { return gitLines(v.past, v.Git) }

func revertIn(r *request) (request history.Revert, err error) {
	request.Session = r.FormValue("session")
	for text := range strings.FieldsFuncSeq(r.FormValue("n"), func(r rune) bool { return r == ',' }) {
		number, err := numberIn(text)
		if err != nil {
			return request, err
		}
		request.Steps = append(request.Steps, number)
	}
	if text := r.FormValue("prompt"); text != "" {
		request.Prompt, err = numberIn(text)
	} else if request.Steps == nil && request.Session == "" {
		err = errors.New("a revert needs a step, a prompt or a session")
	}
	if err == nil {
		request.Paths, err = pathsIn(r)
	}
	return request, err
}

func (s *Server) previewRevert(r *request) (reply, error) { return s.revertPreview(r, false) }

// revertPreview shows what a forced revert would do where there are conflicts, since no other does anything.
func (s *Server) revertPreview(r *request, isAgain bool) (reply, error) {
	request, err := revertIn(r)
	if err != nil {
		return reply{}, err
	}
	v, force := revertView{wayBack: wayBack{IsAgain: isAgain, past: s.historyOf(r)}}, ""
	request.DryRun = true
	v.Reverted, err = v.past.Revert(request)
	if err == nil && len(v.Conflicts) > 0 {
		request.Force, force = true, "yes"
		v.Reverted, err = v.past.Revert(request)
	}
	if err != nil {
		return reply{}, err
	}
	v.Request = with(r.Form, "plan", v.Plan, "force", force).Encode()
	return reply{"revert", v}, nil
}

func (s *Server) revert(r *request) (reply, error) {
	request, err := revertIn(r)
	if err != nil {
		return reply{}, err
	}
	request.Expect, request.Force = r.FormValue("plan"), r.FormValue("force") != ""
	if request.Expect == "" {
		return reply{}, errNoPreview
	}
	v := revertView{wayBack: wayBack{past: s.historyOf(r)}}
	v.Reverted, err = v.past.Revert(request)
	if errors.Is(err, history.ErrStale) {
		return s.revertPreview(r, true)
	}
	if err == nil && len(v.Conflicts) > 0 && !request.Force {
		return s.revertPreview(r, false)
	}
	return reply{"revert", v}, err
}

type restoreView struct {
	wayBack
	*history.Undone
	Branch *history.BranchError
	// WasGone is set when the project's folder has to be made again.
	WasGone bool
}

func (s *Server) restoreIn(r *request) (restoreView, history.Undo, error) {
	request := history.Undo{Which: r.FormValue("n")}
	if request.Which == "" {
		return restoreView{}, request, errors.New("a restore needs the number of a checkpoint")
	}
	v := restoreView{wayBack: wayBack{past: s.historyOf(r)}}
	v.WasGone = v.past.IsGone()
	var err error
	request.Paths, err = pathsIn(r)
	return v, request, err
}

func (s *Server) previewRestore(r *request) (reply, error) { return s.restorePreview(r, false) }

func (s *Server) restorePreview(r *request, isAgain bool) (reply, error) {
	v, request, err := s.restoreIn(r)
	if err != nil {
		return reply{}, err
	}
	v.IsAgain, request.DryRun = isAgain, true
	v.Undone, err = v.past.Undo(request)
	if errors.As(err, &v.Branch) {
		request.Force = true
		v.Undone, err = v.past.Undo(request)
	}
	if err != nil {
		return reply{}, err
	}
	v.Request = with(r.Form, "plan", v.Plan).Encode()
	return reply{"restore", v}, nil
}

func (s *Server) restore(r *request) (reply, error) {
	v, request, err := s.restoreIn(r)
	if err != nil {
		return reply{}, err
	}
	// The plan holds the branch, so a preview has warned of any other than the checkpoint's.
	request.Expect, request.Force = r.FormValue("plan"), true
	if request.Expect == "" {
		return reply{}, errNoPreview
	}
	v.Undone, err = v.past.Undo(request)
	if errors.Is(err, history.ErrStale) {
		return s.restorePreview(r, true)
	}
	return reply{"restore", v}, err
}
