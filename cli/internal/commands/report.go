package commands

import (
	"safety-net/core/disk"
	"safety-net/core/host"
	"safety-net/core/place"
	"safety-net/core/policy"
)

// sessionStart is what the user and the model are told when an agent starts in dir.
func sessionStart(h *host.Host, agentID, dir string) (forUser, forModel string) {
	notice := "safety-net is on (level " + policy.Load(place.New(h, disk.New(h), "", dir)).Level() + ")."
	return notice, notice + " If it stops a call, tell the user why; do not look for another way to the same effect."
}
