package dashboard

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/audit"
	"safety-net/core/checkpoint/history"
)

// historyView has a page of the timeline, and beside it the step, prompt or session that is chosen.
type historyView struct {
	frame
	// Query names the project and the choice, also where the request left them to be guessed.
	Query  url.Values
	Status history.Status
	IsGone bool

	Sessions []history.Session
	// Timeline has the newest prompt first, and in each the newest step.
	Timeline []timelinePrompt
	// Older is the step before which the next page starts, or zero.
	Older int64

	// Failure says why nothing is chosen. Otherwise Step or Summary is set, if there is any history.
	Failure error
	Step    *history.StepPage
	Summary *history.Summary
	// Logged is set when Activity has the step's call.
	Logged bool
	Files  fileList

	past *history.History
}

type timelinePrompt struct {
	history.Prompt
	// Day is set on the first prompt of a day, and StartsSession on the first of a run of one session.
	Day           string
	StartsSession bool
}

// historyOf is the history of the request's project.
func (s *Server) historyOf(r *request) *history.History { return r.project.history(r.places) }

func (s *Server) history(r *request) (reply, error) {
	const lead = "What each prompt changed, and the way back."
	v := &historyView{frame: s.frame(r, "History", lead), Query: with(r.Form, "project", r.project.ID)}
	v.past = s.historyOf(r)
	v.Status, v.IsGone = v.past.Status(), v.past.IsGone()
	sessions, _ := v.past.Sessions() // Status has the problem.
	v.Sessions = slices.DeleteFunc(sessions, func(s history.Session) bool { return s.Steps == 0 })
	slices.Reverse(v.Sessions)
	v.Failure = v.readTimeline(r)
	if v.Failure == nil {
		v.Failure = v.choose()
	}
	if v.Step != nil && v.Step.Step.ID != "" {
		entries, _ := s.log.Since(midnight(v.Step.Step.Time, 1)) // Activity reports what cannot be read.
		words := []string{strings.ToLower(v.Step.Step.ID)}
		v.Logged = slices.ContainsFunc(entries, func(e *audit.Entry) bool { return e.Mentions(words) })
	}
	return reply{"history", v}, nil
}

func (v *historyView) readTimeline(r *request) error {
	before, _ := strconv.ParseInt(v.Query.Get("before"), 10, 64) // Anything else is the first page.
	filter := history.Filter{
		Session: v.Query.Get("session"), Search: strings.TrimSpace(v.Query.Get("q")),
		Idle: v.Query.Get("idle") != "", Before: before, Limit: pageSize,
	}
	listing, err := v.past.Steps(filter)
	if err == nil && len(listing.Prompts) == 0 && filter.Search == "" {
		filter.Idle = true // Their checkpoints can still be restored.
		listing, err = v.past.Steps(filter)
	}
	if listing.More {
		v.Older = listing.Prompts[0].Steps[0].Number
	}
	day, session := "", ""
	for _, prompt := range slices.Backward(listing.Prompts) {
		slices.Reverse(prompt.Steps)
		row := timelinePrompt{Prompt: prompt, StartsSession: prompt.Session != "" && prompt.Session != session}
		if name := dayName(prompt.Time, r.now); name != day {
			day, row.Day = name, name
		}
		v.Timeline, session = append(v.Timeline, row), prompt.Session
	}
	return err
}

// choose reads what the query names, or else the newest step on the timeline.
func (v *historyView) choose() error {
	switch {
	case v.Query.Has("n"):
		return v.chooseStep()
	case v.Query.Has("prompt"):
		number, err := numberIn(v.Query.Get("prompt"))
		if err != nil {
			return err
		}
		return v.summarize(history.Filter{Prompt: number})
	case v.Query.Has("session") && !v.Query.Has("q"):
		return v.summarize(history.Filter{Session: v.Query.Get("session")})
	case len(v.Timeline) > 0:
		v.Query = with(v.Query, "n", v.Timeline[0].Steps[0].Number, "find", v.Query.Get("q"))
		return v.chooseStep()
	}
	return nil
}

func numberIn(text string) (int64, error) {
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number < 1 {
		return 0, fmt.Errorf("%q is not the number of a step or a prompt", text)
	}
	return number, nil
}

func (v *historyView) window() history.Window {
	skip, _ := strconv.Atoi(v.Query.Get("skip")) // Anything else is the first page.
	return history.Window{Search: strings.TrimSpace(v.Query.Get("find")), Skip: skip, Limit: filesOnPage}
}

func (v *historyView) chooseStep() error {
	number, err := numberIn(v.Query.Get("n"))
	if err != nil {
		return err
	}
	window := v.window()
	if v.ShowsSince() {
		window.Limit = 0
	}
	step, err := v.past.ShowPage(number, window)
	if err != nil {
		return err
	}
	v.Step = &step
	page := step.Page
	if v.ShowsSince() {
		page, err = v.past.DiffPage(v.Query.Get("n"), v.window())
	}
	v.Files = listFiles(v.past, page)
	v.Files.Failure = err
	return nil
}

func (v *historyView) summarize(filter history.Filter) error {
	summary, err := v.past.Summarize(filter, v.window())
	if err != nil {
		return err
	}
	if summary.Steps == 0 {
		return errors.New("it has no step here that changed anything")
	}
	v.Summary, v.Files = &summary, listFiles(v.past, summary.Page)
	return nil
}

// ShowsSince reports whether the files are those that have changed since the step's checkpoint.
func (v *historyView) ShowsSince() bool { return v.Query.Has("n") && v.Query.Has("since") }

// With is the address of this view with some of its query changed.
func (v *historyView) With(pairs ...any) string { return linkTo("history", with(v.Query, pairs...)) }

// Choose is the address of another step, prompt or session, on the same page of the timeline.
func (v *historyView) Choose(kind string, which any) string {
	return v.With("n", "", "prompt", "", "since", "", "skip", "", "find", v.Query.Get("q"), kind, which)
}

// IsChosen reports whether the query has this step ("n") or prompt.
func (v *historyView) IsChosen(kind string, number int64) bool {
	return v.Query.Get(kind) == strconv.FormatInt(number, 10)
}

// Chosen is the query that names what is chosen to a revert or a restore, with a path if one is given.
func (v *historyView) Chosen(path string) string {
	kind := "session"
	if v.Step != nil {
		kind = "n"
	} else if v.Query.Has("prompt") {
		kind = "prompt"
	}
	return query("project", v.Project.ID, kind, v.Query.Get(kind), "path", path)
}

// Reverting is the query that names a prompt to a revert. One without a number is known by its steps.
func (v *historyView) Reverting(p timelinePrompt) string {
	if p.Number != 0 {
		return query("project", v.Project.ID, "prompt", p.Number)
	}
	var numbers []string
	for _, step := range p.Steps {
		numbers = append(numbers, strconv.FormatInt(step.Number, 10))
	}
	return query("project", v.Project.ID, "n", strings.Join(numbers, ","))
}

// CanRevert reports whether any of the prompt's steps has a change that is not taken back.
func (p timelinePrompt) CanRevert() bool {
	return slices.ContainsFunc(p.Steps, func(s history.Step) bool {
		return s.RevertedBy == 0 && len(s.Changes)+len(s.Git) > 0
	})
}

// Brief is a call's summary, with the project's files named from its root.
func (v *historyView) Brief(summary string) string {
	return v.Tilde(strings.TrimPrefix(summary, v.Status.Root+"/"))
}

// GitLines describes changes to git's state.
func (v *historyView) GitLines(changes []history.GitChange) string { return gitLines(v.past, changes) }
