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
	switch {
	case len(records) == 0:
		return Record{}, errors.New("the log has no such entry")
	case records[0].Decision == "allow":
		return Record{}, errors.New("that call was not refused")
	case records[0].Format == 0:
		return Record{}, errors.New("that entry was written by cc-safety-net; have the agent try again")
	case records[0].Fingerprint == "" && records[0].Stage != "":
		return Record{}, errors.New("that call could not be read, so it cannot be recognised again")
	case records[0].Fingerprint == "":
		return Record{}, errors.New(records[0].Rule + " is a catastrophic rule, which nothing lifts; run the command yourself if you mean it")
	}
	return records[0], nil
}

// Permits is the store that the hook would look in for the record's call.
func (r *Record) Permits(h *host.Host) permit.Store {
	c, _ := r.Call() // only for its project
	return permit.Store{Host: h, UserFolder: guard.Locate(h, c).UserFolder()}
}
