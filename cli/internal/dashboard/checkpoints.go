package dashboard

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/audit"
	"safety-net/core/checkpoint/history"
	"safety-net/core/policy"
)

// The most of a difference that one page holds.
const (
	maxFiles     = 300
	maxFileLines = 2000
	maxPageLines = 10_000
)

type checkpointsView struct {
	frame
	Status   history.Status
	Timeline []timelineRow
	// Older counts the checkpoints that the timeline leaves out, and More is the limit that shows some of them.
	Older, More int

	Chosen *history.Checkpoint
	// Logged is set when Activity has the call that the chosen checkpoint preceded.
	Logged    bool
	Files     []changedFile
	MoreFiles int
	Failure   error
}

type timelineRow struct {
	history.Checkpoint
	Heading string
}

type changedFile struct {
	history.File
	Lines          []diffLine
	Added, Removed int
	Omitted        int
}

type diffLine struct{ Class, Text string }

func (s *Server) checkpoints(r *request) (reply, error) {
	v := checkpointsView{frame: s.frame(r, "Checkpoints", "The project as it was before each call that could change it.")}
	past := history.Of(s.host, r.places.Project, v.Policy)
	v.Status = past.Status()
	list, _ := past.List() // Status has the problem
	if slices.Reverse(list); len(list) == 0 {
		return reply{"checkpoints", v}, nil
	}
	// With none named, this is the one that undo would restore.
	chosen := 0
	if difference, err := past.Diff(r.FormValue("n"), nil); err == nil {
		chosen = max(slices.IndexFunc(list, func(c history.Checkpoint) bool { return c.Number == difference.Checkpoint.Number }), 0)
		v.show(difference.Files)
	} else if !errors.Is(err, history.ErrUnchanged) {
		v.Failure = err
	}
	limit, _ := strconv.Atoi(r.FormValue("limit")) // anything else is the least
	limit = min(max(limit, 2*pageSize, chosen+1), len(list))
	v.Chosen, v.Older, v.More = &list[chosen], len(list)-limit, limit+4*pageSize
	day := ""
	for _, c := range list[:limit] {
		row := timelineRow{Checkpoint: c}
		if name := dayName(c.Time, r.now); name != day {
			day, row.Heading = name, name
		}
		v.Timeline = append(v.Timeline, row)
	}
	if id := v.Chosen.Call.ID; id != "" {
		entries, _ := s.log.Since(midnight(v.Chosen.Time, 1)) // Activity reports what cannot be read
		words := []string{strings.ToLower(id)}
		v.Logged = slices.ContainsFunc(entries, func(e *audit.Entry) bool { return e.Mentions(words) })
	}
	return reply{"checkpoints", v}, nil
}

func (v *checkpointsView) show(files []history.File) {
	v.MoreFiles = max(len(files)-maxFiles, 0)
	room := maxPageLines
	for _, file := range files[:len(files)-v.MoreFiles] {
		changed, inHunk := changedFile{File: file}, false
		for line := range strings.Lines(file.Patch) {
			if inHunk = inHunk || line[0] == '@'; !inHunk {
				continue
			}
			class := ""
			switch line[0] {
			case '+':
				class, changed.Added = "added", changed.Added+1
			case '-':
				class, changed.Removed = "removed", changed.Removed+1
			case '@', '\\':
				class = "hunk"
			}
			if len(changed.Lines) < min(maxFileLines, room) {
				changed.Lines = append(changed.Lines, diffLine{class, strings.TrimRight(line, "\r\n")})
			} else {
				changed.Omitted++
			}
		}
		v.Files, room = append(v.Files, changed), room-len(changed.Lines)
	}
}

type restoreView struct {
	*history.Undone
	// Request repeats the request, to carry out a preview.
	Request string
	Branch  *history.BranchError
}

func (s *Server) previewRestore(r *request) (reply, error) { return s.undo(r, true) }

func (s *Server) restore(r *request) (reply, error) { return s.undo(r, false) }

func (s *Server) undo(r *request, preview bool) (reply, error) {
	request := history.Undo{Which: r.FormValue("n"), DryRun: preview, Force: r.FormValue("force") != ""}
	if request.Which == "" {
		return reply{}, errors.New("a restore needs the number of a checkpoint")
	} else if path := r.FormValue("path"); path != "" {
		request.Paths = []string{"./" + path} // a file may be named ~
	}
	past, v := history.Of(s.host, r.places.Project, policy.Load(r.places)), restoreView{Request: r.Form.Encode()}
	var err error
	if v.Undone, err = past.Undo(request); preview && errors.As(err, &v.Branch) {
		request.Force, v.Request = true, with(r.Form, "force", "yes").Encode()
		v.Undone, err = past.Undo(request)
	}
	return reply{"restore", v}, err
}

// Brief is a call's summary, with the project's files named from its root.
func (v checkpointsView) Brief(summary string) string {
	return v.Tilde(strings.TrimPrefix(summary, v.Status.Root+"/"))
}
