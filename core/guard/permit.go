package guard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"safety-net/core/agent/call"
	"safety-net/core/internal/judge"
	"safety-net/core/policy"
	"safety-net/core/policy/permit"
	"safety-net/core/redact"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// fingerprint identifies a stopped call: where it runs, what it says and all
// that is wrong with it. It is empty for a call that nothing can let through.
// Credentials are left out, since the log that holds it must not give them away.
func (d *Decision) fingerprint() string {
	if d.Finding == nil || d.Places == nil || d.Policy == nil {
		return ""
	}
	if d.Finding.Rule.Is(rule.Catastrophic) || d.deniedByFloor() {
		return ""
	}
	parts := []string{d.Places.Project, d.Call.Dir}
	for _, script := range d.Call.Scripts {
		text := identityOf(script)
		head := min(len(text), 64<<10) // Redacting megabytes would hold up the refusal.
		parts = append(parts, redact.Text(text[:head]), text[head:])
	}
	for _, file := range d.Call.Files {
		parts = append(parts, strconv.Itoa(int(file.Action)), file.Path, file.To)
		if file.Dir != "" {
			parts = append(parts, file.Dir)
		}
	}
	if len(serve(d.Call.Request).Matches) > 0 {
		parts = append(parts, redact.Text(d.Call.Tool+" "+d.Call.Request.Text))
	}
	if d.Policy.MatchTool(d.Call.Tool, d.Call.Input) != nil {
		input, _ := redact.Cut(d.Call.Input, 64<<10)
		parts = append(parts, d.Call.Tool, input, d.Call.Input[min(len(d.Call.Input), 64<<10):])
	}
	var previous judge.Finding
	for _, f := range d.Findings {
		if f.Verdict == rule.Allow {
			continue
		}
		// A command that is stopped for several of its targets counts once.
		repeats := f.Effect.Operation != nil && f.Rule == previous.Rule && f.Effect.Step == previous.Effect.Step &&
			f.Effect.Path == previous.Effect.Path
		if !repeats {
			parts = append(parts, f.Rule.ID, f.Effect.Path)
		}
		previous = f
	}
	return permit.Fingerprint(parts...)
}

// identityOf is a script with its folder, in the spelling that stored fingerprints
// are made from. It is only hashed, and never traced or shown.
func identityOf(script call.Script) string {
	home, folder := "", script.Dir
	switch {
	case folder == "":
		return script.Source()
	case folder == "~" || strings.HasPrefix(folder, "~/"):
		home, folder = "~/", "."+folder[1:]
	}
	return "cd " + home + word.Quote(folder) + " || exit\n" + script.Source()
}

// maxCovered bounds how many stops one permit or exception can cover.
const maxCovered = 64

func (d *Decision) stops() (stops []judge.Finding) {
	for _, f := range d.Findings {
		if f.Verdict != rule.Allow {
			stops = append(stops, f)
		}
	}
	return stops
}

// stoppedCommands identifies each command of the call that is stopped, with the rule
// and the target that it is stopped for. The rest of the line plays no part, so a
// permit for `npm test` also passes `npm test 2>&1 | tail`.
func (d *Decision) stoppedCommands() []string {
	stops := d.stops()
	if len(stops) > maxCovered || d.Failure != nil {
		return nil
	}
	var commands []string
	for _, f := range stops {
		step, target := f.Effect.Step.InCall(), ""
		if f.Effect.Operation != nil {
			target = f.Effect.Operation.String()
		}
		command, shortened := redact.Cut(step.Command()+" "+target, 64<<10)
		if shortened {
			return nil
		}
		id := permit.Fingerprint(d.Places.Project, step.Dir, step.Remote, command, f.Rule.ID, f.Effect.Path)
		commands = append(commands, id)
	}
	slices.Sort(commands)
	return slices.Compact(commands)
}

// Exceptions are the entries of a policy that would let the call through for good.
// There are none if any of its stops cannot be named exactly.
func (d *Decision) Exceptions() []string {
	stops := d.stops()
	if d.Fingerprint == "" || len(stops) > maxCovered {
		return nil
	}
	var entries []string
	for _, f := range stops {
		exception, ok := judge.ExceptionFor(f.Rule, f.Effect, policy.Identity(d.Places))
		text := exception.String()
		if !ok || f.Managed != "" || len(text) > 4096 || redact.Text(text) != text {
			return nil
		}
		if !slices.Contains(entries, text) {
			entries = append(entries, text)
		}
	}
	return entries
}

func (d *Decision) permits() permit.Store {
	return permit.Store{Host: d.Places.Host, UserFolder: d.Policy.Files.UserFolder}
}

// delivery is the call's arrival at a hook entry. Where an agent gives calls no id, the
// session's stands in, as the id of an agent that uses the same one for every call.
func (d *Decision) delivery(entry string) permit.Delivery {
	return permit.Delivery{CallID: cmp.Or(d.Call.ID, d.Call.Session), Entry: entry}
}

// applyPermit lets a stopped call through if the user has allowed it.
func (d *Decision) applyPermit() {
	d.Fingerprint = d.fingerprint()
	if d.Fingerprint == "" {
		return
	}
	d.Commands = d.stoppedCommands()
	found := d.permits().Find(d.Fingerprint, d.Commands, time.Now())
	if found == nil {
		found = d.permits().JustSpent(d.Fingerprint, d.delivery(""), time.Now())
	}
	if found == nil {
		return
	}
	stopped := *d
	d.Permit, d.unpermitted, d.Verdict, d.Finding, d.Findings = found, &stopped, rule.Allow, nil, nil
	for _, f := range stopped.Findings {
		if f.Verdict != rule.Allow {
			f.Verdict, f.Waived = rule.Allow, "the user has allowed this call"
		}
		d.Findings = append(d.Findings, f)
	}
}

// SpendPermit uses up the permit that lets the call through, if it is for one
// use. Should another call have been faster, this one is stopped after all.
// Entry tells the hook entry that is running from any other that the agent has.
func (d *Decision) SpendPermit(entry string) {
	if d.Permit != nil && !d.permits().Spend(d.Permit, d.delivery(entry), time.Now()) {
		*d = *d.unpermitted
	}
}
