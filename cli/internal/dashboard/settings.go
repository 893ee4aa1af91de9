package dashboard

import (
	"runtime"

	"safety-net/core/audit"
	"safety-net/core/checkpoint"
	"safety-net/core/policy"
	"safety-net/core/policy/proposal"
	"safety-net/core/support/version"
)

type settingsView struct {
	frame
	Revision          string
	Log, Stores       string
	Version, Platform string
}

func (s *Server) settings(r *request) (reply, error) {
	stored, err := proposal.Read(r.places, policy.User)
	if err != nil {
		return reply{}, err
	}
	return reply{"settings", settingsView{
		s.frame(r, "Settings", "Appearance, the log, and where everything is kept."), stored.Revision,
		audit.Folder(s.host), checkpoint.AllStores(r.places), version.Number, runtime.GOOS + " " + runtime.GOARCH,
	}}, nil
}
