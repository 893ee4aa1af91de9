package judge

import (
	"fmt"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
	"safety-net/core/redact"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// secretOf is the rule that makes e's file a secret, under either of its names.
func (j *Judge) secretOf(e effect.Effect) *rule.Rule {
	find := j.secretAt
	if e.Remote {
		find = j.Secrets.RuleByName
	}
	if r := find(e.Path); r != nil || e.Named == e.Path {
		return r
	}
	return find(e.Named)
}

func (j *Judge) secretAt(path string) *rule.Rule { return kept(j.secretRules, path, j.Secrets.Rule) }

// readsSecret judges a file whose contents are used or passed on.
func (j *Judge) readsSecret(e effect.Effect) {
	r := j.secretOf(e)
	if r != nil && j.Secrets.Public(e.Path) {
		return
	}
	if r == nil && e.Kind == effect.Disclose && !e.Remote {
		r = j.byContents(e)
	}
	if r == nil && e.Via == effect.ViaStaging && !e.Remote && j.hasNewCredential(e.Path) {
		j.report(rule.ForPastedCredential(), e)
	}
	if r == nil {
		return
	}
	if why := j.keepsSecret(r, e); why != "" {
		j.findings = append(j.findings, Finding{Rule: r, Effect: e, Waived: why})
		return
	}
	j.report(rule.Exposing(r, e.Via), e)
}

// byContents is the rule for a file that only its contents make a secret, or nil.
func (j *Judge) byContents(e effect.Effect) *rule.Rule {
	if j.Secrets.Holds(e.Path) || e.Via == effect.ViaArchive && j.Facts.ArchiveHolds(e.Path, j.Secrets.Hidden) {
		return rule.ForSecret(secret.ByContents)
	}
	return nil
}

// hasNewCredential reports whether a tracked file holds a credential that its last commit
// does not. In a merge and its like, what is new has come from other commits.
func (j *Judge) hasNewCredential(file string) bool {
	values := j.Secrets.Pasted(file)
	if len(values) == 0 || j.Facts.InProgress(paths.Dir(file)) != "" {
		return false
	}
	return slices.ContainsFunc(values, func(value string) bool { return !j.Facts.WasCommitted(file, value) })
}

// keepsSecret says why no credential gets out although e reads a secret file, or is "".
func (j *Judge) keepsSecret(r *rule.Rule, e effect.Effect) string {
	written, isWritten := j.Facts.WrittenText(e.Path)
	switch {
	case j.Policy.FailClosed || e.Remote && !e.Filtered || r.Is(rule.Explicit):
		return ""
	case e.Filtered:
		return "it goes through a filter, which is judged by what it prints"
	case isWritten && !e.Exists && word.Known(written):
		return "the call itself has written all that it holds"
	case e.Exists && j.Facts.OutputIsMasked() && (r.ID == secret.ByContents || j.Secrets.MayHold(e.Path)):
		return "its credentials are masked in the tool's output"
	case j.copiesToWorkTree(e):
		return workTreeCopy
	case e.Via == effect.ViaStaging && j.Secrets.Tracked(e.Path) && j.Facts.IsCommitted(e.Path):
		return "git has it as it is"
	}
	return ""
}

const workTreeCopy = "it is copied to the same place in another work tree of the repository"

// copiesToWorkTree reports whether e is either half of a copy that sets up another work tree.
func (j *Judge) copiesToWorkTree(e effect.Effect) bool {
	if e.Copy == nil || e.Copy.Replaces || e.Remote {
		return false
	}
	from, to := j.Facts.Repository(e.Copy.From), j.Facts.Repository(e.Copy.To)
	return from.Top != to.Top && from.Common != "" && from.Common == to.Common &&
		strings.TrimPrefix(e.Copy.From, from.Top) == strings.TrimPrefix(e.Copy.To, to.Top)
}

// writesMask stops a mask from taking the place of the credential that it stands for.
// An agent that has read a file through masks may well write all of it back.
func (j *Judge) writesMask(e effect.Effect) {
	if e.Remote && e.Kind == effect.Overwrite && len(j.Facts.MasksInCall()) > 0 {
		j.report(rule.ForSecret(secret.MaskWritten), e) // The file cannot be seen.
		return
	}
	if !e.Exists || e.Remote || e.Kind != effect.Overwrite {
		return
	}
	masks := j.Facts.MasksInCall()
	if e.Copy != nil {
		masks = slices.Concat(masks, redact.MasksIn(j.Facts.StoredText(e.Copy.From)))
	}
	if len(masks) == 0 {
		return
	}
	// A file that has a mask in it already is about masks, as a test of them is.
	text := j.Facts.StoredText(e.Path)
	stored := redact.MasksIn(text)
	addsMask := slices.ContainsFunc(masks, func(name string) bool { return !slices.Contains(stored, name) })
	if addsMask && len(j.Secrets.Detector(e.Step.Dir, e.Path).Find(text)) > 0 {
		j.report(rule.ForSecret(secret.MaskWritten), e)
	}
}

// showSettings gives the finding that stops a call what an agent most often wants
// from an environment file: its names and plain settings.
func (j *Judge) showSettings(f *Finding) {
	const mostSettings, longestLine = 40, 100
	if f == nil || !f.Rule.Secret() || f.Rule.Is(rule.Explicit) || f.Effect.Remote || f.Effect.Via == effect.ViaStaging {
		return
	}
	if f.Rule.ID == secret.ByContents {
		var names []string
		for _, m := range j.Secrets.Inside(f.Effect.Path) {
			names = append(names, m.Name)
		}
		slices.Sort(names)
		names = slices.Compact(names)
		if len(names) > 0 {
			f.Shows = "It holds: " + strings.Join(names[:min(len(names), mostSettings)], ", ")
		}
	}
	if !secret.IsEnvironmentFile(f.Effect.Path) {
		return
	}
	entries := secret.Entries(j.Facts.StoredText(f.Effect.Path))
	if len(entries) > 0 {
		f.Shows = "Its settings, without the secrets:"
	}
	for _, entry := range entries[:min(len(entries), mostSettings)] {
		f.Shows += "\n  " + redact.Printable(fmt.Sprintf("%.*s", longestLine, entry))
	}
	if len(entries) > mostSettings {
		f.Shows += fmt.Sprintf("\n  and %d more", len(entries)-mostSettings)
	}
}
