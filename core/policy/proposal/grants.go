package proposal

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
	"safety-net/core/policy/permit"
)

// ChangeExceptions adds exceptions to the user's policy, and removes others.
func ChangeExceptions(places *place.Map, add, remove []string) error {
	stored, err := Read(places, policy.User)
	if err != nil {
		return err
	}
	if err := stored.Uneditable(); err != nil {
		return err
	}
	document, err := configfile.Open(places.Host, stored.Path, configfile.Blank)
	if err != nil {
		return err
	}
	wanted := without(append(linesOf(stored.Values[policy.Exceptions]), add...), remove)
	edits := Values{policy.Exceptions: strings.Join(wanted, "\n")}
	if err := (editor{Document: document, shown: stored.Values}).apply(edits); err != nil {
		return err
	}
	return stored.write(stored.Path, document.Bytes())
}

// Grant is one thing that the user has let through: a permit, or an exception in their policy.
type Grant struct {
	ID string `json:"id"`
	// What is the permit's command, or the text of the exception.
	What    string `json:"what"`
	Rule    string `json:"rule,omitempty"`
	Project string `json:"project,omitempty"`
	Once    bool   `json:"once"`
	// Expires is zero for an exception.
	Expires time.Time `json:"expires,omitzero"`
	// ManagedBy is the administrator's file that has the exception. Only they can remove it.
	ManagedBy string `json:"managedBy,omitempty"`

	permit permit.Permit
}

// Lasts says how long the grant holds.
func (g Grant) Lasts() string {
	until := "until " + g.Expires.Local().Format("2006-01-02 15:04")
	switch {
	case g.Expires.IsZero():
		return "always"
	case g.Once:
		return "once, " + until
	}
	return until
}

func permitsOf(places *place.Map) permit.Store {
	return permit.Store{Host: places.Host, UserFolder: places.UserFolder()}
}

// Grants lists the permits in force, and then the exceptions.
func Grants(places *place.Map, now time.Time) []Grant {
	grants := []Grant{}
	for _, p := range permitsOf(places).List(now) {
		what := cmp.Or(p.Summary, "the call that was logged as "+p.LogID)
		grants = append(grants, Grant{
			ID: p.LogID, What: what, Rule: p.Rule, Project: p.Project, Once: p.Once, Expires: p.Expires, permit: p,
		})
	}
	for _, setting := range policy.Load(places).Settings {
		isListed := func(g Grant) bool { return g.Expires.IsZero() && g.What == setting.Value }
		if setting.Field != policy.Exceptions || slices.ContainsFunc(grants, isListed) {
			continue
		}
		id, _, _ := strings.Cut(setting.Value, " ")
		g := Grant{ID: permit.Fingerprint(setting.Value)[:16], What: setting.Value, Rule: id}
		if setting.Scope == policy.Managed {
			g.ManagedBy = setting.File
		}
		grants = append(grants, g)
	}
	return grants
}

// Revoke ends the grant with this id.
func Revoke(places *place.Map, id string, now time.Time) (Grant, error) {
	for _, g := range Grants(places, now) {
		switch {
		case g.ID != id:
		case g.ManagedBy != "":
			return g, errors.New("that exception is in the managed policy, " + g.ManagedBy + "; ask your administrator")
		case g.Expires.IsZero():
			return g, ChangeExceptions(places, nil, []string{g.What})
		default:
			return g, permitsOf(places).Revoke(g.permit)
		}
	}
	return Grant{}, errors.New("no permit or exception in force has that id")
}
