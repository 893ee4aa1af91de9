package audit

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/policy/permit"
	"safety-net/core/redact"
)

// IsID reports whether text has the form of a record's id.
func IsID(text string) bool { return len(text) == 16 && strings.Trim(text, "0123456789abcdef") == "" }

// Refusal finds a stopped call that the user may allow, or says why there is none.
func Refusal(folder, id string) (Record, error) {
	if !IsID(id) {
		return Record{}, errors.New("an id is 16 hexadecimal characters")
	}
	records, _ := Search(folder, Query{All: true, ID: id, Limit: 1})
	if len(records) == 0 {
		return Record{}, errors.New("the log has no such entry")
	}
	return records[0], records[0].Unallowable()
}

// Unallowable says why the user cannot let the record's call through, or is nil.
func (r Record) Unallowable() error {
	switch {
	case r.Decision == "allow":
		return errors.New("that call was not refused")
	case r.Format == 0:
		return errors.New("that entry was written by cc-safety-net; have the agent try again")
	case r.Fingerprint == "" && r.ManagedBy != "":
		return errors.New("the managed policy in " + r.ManagedBy + " denies that call, and no permit lifts it; " +
			"ask your administrator")
	case r.Fingerprint == "" && r.Stage != "":
		return errors.New("that call could not be read, so it cannot be recognised again")
	case r.Fingerprint == "":
		return errors.New(r.Rule + " is a catastrophic rule, which nothing lifts; " +
			"run the command yourself if you mean it")
	}
	return nil
}

// Places maps the machine as the hook did for the record's call.
func (r *Record) Places(h *host.Host) *place.Map {
	c, _ := r.Call() // Only its project matters.
	return guard.Locate(h, c)
}

func (r *Record) permits(h *host.Host) permit.Store {
	return permit.Store{Host: h, UserFolder: r.Places(h).UserFolder()}
}

// Permit is the one that would let the refused call through now, or nil.
func (r *Record) Permit(h *host.Host, now time.Time) *permit.Permit {
	return r.permits(h).Find(r.Fingerprint, strings.Fields(r.Commands), now)
}

// Allow lets the refused call through for a while, or once if that is zero.
func (r *Record) Allow(h *host.Host, lasting time.Duration, now time.Time) (permit.Permit, error) {
	summary, _ := redact.Cut(r.Subject(), 500)
	return r.permits(h).Grant(permit.Permit{
		Fingerprint: r.Fingerprint, LogID: r.ID, Commands: strings.Fields(r.Commands),
		Summary: summary, Rule: r.Rule, Project: cmp.Or(r.Project, r.Dir),
	}, lasting, now)
}
