package guard

import (
	"strconv"
	"time"

	"safety-net/core/policy/permit"
	"safety-net/core/redact"
	"safety-net/core/rule"
)

// fingerprint identifies a stopped call: where it runs, what it says and all
// that is wrong with it. It is empty for a call that nothing can let through.
// Credentials are left out, since the log that holds it must not give them away.
func (d *Decision) fingerprint() string {
	if d.Finding == nil || d.Finding.Rule.Is(rule.Catastrophic) || d.Places == nil || d.Policy == nil {
		return ""
	}
	parts := []string{d.Places.Project, d.Call.Dir}
	for _, script := range d.Call.Scripts {
		head := min(len(script.Text), 64<<10) // redacting megabytes would hold up the refusal
		parts = append(parts, redact.Text(script.Text[:head]), script.Text[head:])
	}
	for _, file := range d.Call.Files {
		parts = append(parts, strconv.Itoa(int(file.Action)), file.Path, file.To)
	}
	if d.Call.Deletion != "" {
		parts = append(parts, redact.Text(d.Call.Deletion))
	}
	for _, f := range d.Findings {
		if f.Verdict != rule.Allow {
			parts = append(parts, f.Rule.ID, f.Effect.Path)
		}
	}
	return permit.Fingerprint(parts...)
}

func (d *Decision) permits() permit.Store {
	return permit.Store{Host: d.Places.Host, UserFolder: d.Policy.Files.UserFolder}
}

// applyPermit lets a stopped call through if the user has allowed it.
func (d *Decision) applyPermit() {
	d.Fingerprint = d.fingerprint()
	if d.Fingerprint == "" {
		return
	}
	found := d.permits().Find(d.Fingerprint, d.Call.ID, time.Now())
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
func (d *Decision) SpendPermit() {
	if d.Permit != nil && !d.permits().Use(d.Permit, d.Call.ID, time.Now()) {
		*d = *d.unpermitted
	}
}
