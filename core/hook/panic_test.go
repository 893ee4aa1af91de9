package hook_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"safety-net/core/agent"
	"safety-net/core/hook"
	"safety-net/core/host"
	"safety-net/core/support/background"
)

// faultyWorkers reads files on other goroutines, which panic once the machine is looked at.
type faultyWorkers struct{ host.OS }

func (faultyWorkers) ReadFile(string, int64) ([]byte, error) {
	var outer background.Group
	outer.Go(func() {
		var inner background.Group
		inner.Go(func() { panic("a fault in a worker") })
		inner.Wait()
	})
	outer.Wait()
	return nil, nil
}

func TestAPanicInAWorkerGetsTheFailureVerdict(t *testing.T) {
	h, project := scratch(t)
	h.FS = faultyWorkers{}
	reply := run(h, payload(project, "bash build.sh"))
	if !strings.HasPrefix(reply, "ask: ") || !strings.Contains(reply, "a fault in a worker") {
		t.Error(reply)
	}
}

type faultyEncoder struct{ plainAgent }

func (faultyEncoder) Encode(agent.Reply) agent.Output { panic("a fault in the encoder") }

func TestAPanicAtTheDeadlineStillStopsTheCall(t *testing.T) {
	h, _ := scratch(t)
	neverWritten, writer := io.Pipe()
	var stderr bytes.Buffer
	status := make(chan int)
	watch := func(giveUp func() int) { background.After(0, func() { status <- giveUp() }) }
	go func() {
		status <- hook.Run(faultyEncoder{}, hook.Process{Host: h, Stdin: neverWritten, Stderr: &stderr, Watch: watch})
	}()
	if got := <-status; got != 2 || !strings.Contains(stderr.String(), "a fault in the encoder") {
		t.Errorf("status %d, stderr %q", got, &stderr)
	}
	// The hook goes on to write its log, and must end before its home is removed.
	_ = writer.Close() // closing a pipe cannot fail
	<-status
}

func TestAPanicInAReportChangesNothing(t *testing.T) {
	h, _ := scratch(t)
	for _, a := range []agent.Hook{plainAgent{}, faultyEncoder{}} {
		var output bytes.Buffer
		stdin := strings.NewReader(`{"event": "result", "panic": true}`)
		status := hook.Run(a, hook.Process{Host: h, Stdin: stdin, Stdout: &output, Stderr: &output})
		if said := strings.TrimPrefix(output.String(), "allow: "); status != 0 || said != "" {
			t.Errorf("%T: status %d and %q", a, status, &output)
		}
	}
}
