package dashboard

import (
	"cmp"
	"errors"
	"fmt"

	"safety-net/core/policy"
	"safety-net/core/policy/proposal"
	"safety-net/core/support/show"
)

// currentDraft is a draft that may be written, since its file is as the browser last saw it.
func currentDraft(r *request) (*draft, error) {
	d, err := readDraft(r)
	if err == nil && d.Stale {
		err = conflict(show.Path(r.places.Host, d.Path) + " has changed since this page read it. Nothing was written.")
	}
	return d, err
}

func propose(r *request) (*draft, *proposal.Proposal, error) {
	d, err := currentDraft(r)
	if err != nil {
		return nil, nil, err
	}
	p, err := d.Propose(d.Edits)
	return d, p, err
}

type reviewView struct {
	*proposal.Proposal
	Path     string
	Faulty   bool
	Replayed proposal.Replay
	Days     int
}

func (s *Server) reviewPolicy(r *request) (reply, error) {
	d, p, err := propose(r)
	if err != nil {
		return reply{}, err
	}
	return reply{"review", reviewView{
		Proposal: p, Path: show.Path(s.host, p.Target), Faulty: len(d.Problems) > 0,
		Replayed: p.Replay(r.now), Days: proposal.ReplayDays,
	}}, nil
}

func (s *Server) savePolicy(r *request) (reply, error) {
	d, p, err := propose(r)
	var backup string
	if err == nil && len(d.Problems) > 0 { // An edit may take the place of a value that is invalid.
		backup, err = d.BackUp(r.now)
	}
	if err != nil {
		return reply{}, err
	}
	_, err = p.Apply(r.now)
	return s.written("Saved", d.Path, backup), err
}

func (s *Server) repairPolicy(r *request) (reply, error) {
	d, err := currentDraft(r)
	if err != nil {
		return reply{}, err
	}
	backup, err := d.Repair(r.now)
	return s.written("Repaired", d.Path, backup), err
}

func (s *Server) resetPolicy(r *request) (reply, error) {
	d, err := currentDraft(r)
	if err != nil {
		return reply{}, err
	}
	backup, err := d.Reset(r.now)
	return s.written("Reset", d.Path, backup), err
}

func (s *Server) written(verb, path, backup string) reply {
	if backup != "" {
		return said("%s %s. The old file is kept as %s.", verb, show.Path(s.host, path), show.Path(s.host, backup))
	}
	return said("%s %s. It applies from the next call.", verb, show.Path(s.host, path))
}

func revisionOf(consents []policy.Consent) string { return digest(fmt.Sprintf("%q", consents)) }

func (s *Server) trust(r *request) (reply, error) {
	consents := policy.Load(r.places).Trustable()
	if r.FormValue("revision") != revisionOf(consents) {
		return reply{}, conflict("The project's files have changed since this page read them. Nothing was trusted.")
	}
	if len(consents) == 0 {
		return reply{}, errors.New("nothing waits for trust")
	}
	return said("Trusted. Any further loosening will wait for you again."), policy.Trust(r.places, consents)
}

func (s *Server) untrust(r *request) (reply, error) {
	if err := policy.Trust(r.places, nil); err != nil {
		return reply{}, err
	}
	return said("%s", cmp.Or(policy.Load(r.places).StillTrusted(), "Trust withdrawn.")), nil
}
