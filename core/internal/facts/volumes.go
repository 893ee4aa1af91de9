package facts

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"safety-net/core/internal/effect"
)

// LacksVolume reports whether a container engine on this machine has no volume of the target's
// name, or else whether it is not running. One that refuses to answer, or is not on the
// hook's PATH, may have any volume.
func (f *Facts) LacksVolume(engine string, volume effect.Target) (isMissing, isDown bool) {
	const patience = time.Second // for all the questions of one call
	if f.engineDeadline.IsZero() {
		f.engineDeadline = time.Now().Add(patience)
	}
	ctx, cancel := context.WithDeadline(context.Background(), f.engineDeadline)
	defer cancel()
	args := []string{"volume", "inspect", "--", volume.Name}
	if volume.Host != "" {
		args = append([]string{"--host", volume.Host}, args...)
	}
	cmd := exec.CommandContext(ctx, engine, args...)
	cmd.Env, cmd.WaitDelay = f.places.Host.Env, patience
	output, err := cmd.CombinedOutput()
	answer := strings.ToLower(string(output))
	isMissing = strings.Contains(answer, "no such volume")
	isDown = strings.Contains(answer, "daemon running?") || strings.Contains(answer, "if the daemon is running")
	return err != nil && isMissing, err != nil && isDown
}
