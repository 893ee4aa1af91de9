package audit

import (
	"errors"
	"strings"

	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/policy/permit"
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
	case r.Fingerprint == "" && r.Stage != "":
		return errors.New("that call could not be read, so it cannot be recognised again")
	case r.Fingerprint == "":
		return errors.New(r.Rule + " is a catastrophic rule, which nothing lifts; " +
			"run the command yourself if you mean it")
	}
	return nil
}

// Permits is the store that the hook would look in for the record's call.
func (r *Record) Permits(h *host.Host) permit.Store {
	c, _ := r.Call() // Even an incomplete call has its project.
	return permit.Store{Host: h, UserFolder: guard.Locate(h, c).UserFolder()}
}
