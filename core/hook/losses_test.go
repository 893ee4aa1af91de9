package hook_test

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestALossThatWasNotSavedIsToldAfterTheCall(t *testing.T) {
	h, project := scratch(t)
	model := project + "/model.pt"
	// It is too large to copy, and to clone.
	policy := []byte(`{"version": 1, "checkpoints": {"max_file_mb": 1, "max_total_mb": 2}}`)
	err := errors.Join(os.Mkdir(h.Home+"/.cc-safety-net", 0o700), os.WriteFile(model, make([]byte, 2<<20), 0o600))
	if err := errors.Join(err, os.WriteFile(h.Home+"/.cc-safety-net/policy.json", policy, 0o600)); err != nil {
		t.Fatal(err)
	}
	run(h, payload(project, "train"))
	if err := os.Truncate(model, 0); err != nil {
		t.Fatal(err)
	}
	for command, isTold := range map[string]bool{"train": true, "ls": false} {
		reply := run(h, strings.NewReader(`{"event":"result","cwd":"`+project+`","command":"`+command+`"}`))
		if strings.Contains(reply, "model.pt (2097152 bytes) has changed") != isTold {
			t.Errorf("after %s the reply is %q", command, reply)
		}
	}
}
