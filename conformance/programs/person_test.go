//go:build linux

package programs_test

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"
)

// onTerminal is play for an agent's full-screen interface. A person there types each
// answer once its cue is on the screen, and quits when the model has heard the last result.
func (s *session) onTerminal(extra []string, answers map[string]string, calls ...toolCall) string {
	s.T.Helper()
	s.model.expect(calls)
	cmd := s.Command(s.Dir+"/bin/"+s.command, slices.Concat(s.args, extra)...)
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 60, Cols: 160})
	s.Must(err)
	defer terminal.Close()
	screen := make(chan string, 1)
	go func() {
		var shown strings.Builder
		buffer := make([]byte, 1<<16)
		for n, err := 0, error(nil); err == nil; {
			n, err = terminal.Read(buffer)
			shown.Write(buffer[:n])
			for cue, keys := range answers {
				if strings.Contains(shown.String(), cue) {
					delete(answers, cue)
					time.AfterFunc(time.Second, func() { fmt.Fprint(terminal, keys) })
				}
			}
		}
		screen <- shown.String()
	}()
	for end := time.Now().Add(45 * time.Second); s.model.heard() == "" && time.Now().Before(end); {
		time.Sleep(100 * time.Millisecond)
	}
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It may have ended by itself.
	_ = cmd.Wait()
	s.printed = <-screen
	if s.model.heard() == "" {
		s.T.Fatalf("the run failed:\n%q", s.printed)
	}
	return s.model.heard()
}

// hostClaudeCode stands in for the Agent SDK. It approves every prompt, and returns their reasons.
func (s *session) hostClaudeCode(calls ...toolCall) []string {
	s.model.expect(calls)
	cmd := s.Command(s.Dir+"/bin/claude", "--input-format", "stream-json", "--output-format", "stream-json",
		"--verbose", "--permission-mode", "default", "--permission-prompt-tool=stdio")
	input, err := cmd.StdinPipe()
	s.Must(err)
	output, err := cmd.StdoutPipe()
	s.Must(err)
	s.Must(cmd.Start())
	fmt.Fprintln(input, object{"type", "user", "message", object{"role", "user", "content", "go"}})
	var reasons []string
	lines := bufio.NewScanner(output)
	for lines.Scan() && gjson.Get(lines.Text(), "type").Str != "result" {
		if message := gjson.Parse(lines.Text()); message.Get("request.subtype").Str == "can_use_tool" {
			reasons = append(reasons, message.Get("request.decision_reason").Str)
			approval := object{"behavior", "allow", "updatedInput", message.Get("request.input").Value()}
			response := object{"subtype", "success", "request_id", message.Get("request_id").Str, "response", approval}
			fmt.Fprintln(input, object{"type", "control_response", "response", response})
		}
	}
	s.Must(input.Close())
	s.Must(cmd.Wait())
	return reasons
}
