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
	// Stored is the user's policy.json.
	Stored            *proposal.Stored
	Log, Stores       string
	Version, Platform string
}

func (s *Server) settings(r *request) (reply, error) {
	stored, err := proposal.Read(r.places, policy.User)
	if err != nil {
		return reply{}, err
	}
	return reply{"settings", settingsView{
		frame: s.frame(r, "Settings", "Appearance, the log, and where everything is kept."), Stored: stored,
		Log: audit.Folder(s.host), Stores: checkpoint.AllStores(r.places),
		Version: version.Number, Platform: runtime.GOOS + " " + runtime.GOARCH,
	}}, nil
}
