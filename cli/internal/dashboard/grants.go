package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"safety-net/core/audit"
	"safety-net/core/policy/permit"
	"safety-net/core/policy/proposal"
)

const tryAgain = "Ask the agent to make the same call again."

func (s *Server) refusalIn(r *request) (audit.Record, error) {
	refused, err := audit.Refusal(audit.Folder(s.host), r.FormValue("id"))
	if err != nil {
		err = fmt.Errorf("this call cannot be allowed: %w", err)
	}
	return refused, err
}

func (s *Server) allow(r *request) (reply, error) {
	lasting, err := time.ParseDuration(cmp.Or(r.FormValue("for"), "0s"))
	if err != nil || lasting < 0 || lasting > permit.MaxLifetime {
		return reply{}, errors.New("a permit lasts for a time such as 30m or 2h, of at most 168h")
	}
	refused, err := s.refusalIn(r)
	if err != nil {
		return reply{}, err
	}
	granted, err := refused.Allow(s.host, lasting, r.now)
	if granted.Once {
		return said("Allowed once. %s", tryAgain), err
	}
	return said("Allowed until %s. %s", granted.Expires.Format("Mon 15:04"), tryAgain), err
}

func (s *Server) allowAlways(r *request) (reply, error) {
	refused, err := s.refusalIn(r)
	if err != nil {
		return reply{}, err
	}
	if refused.Exceptions == "" {
		return reply{}, errors.New("the log does not name this call's target exactly, so there is no exception to save")
	}
	err = proposal.ChangeExceptions(refused.Places(s.host), strings.Split(refused.Exceptions, "\n"), nil)
	return said("Saved to your policy. %s", tryAgain), err
}

func (s *Server) revoke(r *request) (reply, error) {
	_, err := proposal.Revoke(r.places, r.FormValue("id"), r.now)
	return said("Revoked."), err
}
