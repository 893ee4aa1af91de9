//go:build linux

package programs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// distFolder holds what release/build made. The tests of each route by which
// users arrive need it.
var distFolder = os.Getenv("SAFETY_NET_DIST")

func needRelease(t *testing.T) {
	if distFolder == "" {
		t.Skip("SAFETY_NET_DIST is not set")
	}
}

// newcomer has an agent, and neither the guard nor Go.
func newcomer(t *testing.T, agent string) *session {
	needRelease(t)
	s := unguarded(t, driverNamed(agent))
	s.Write("bin/go", "#!/bin/sh\necho 'this user has no Go' >&2\nexit 127\n") // the system may have one in /usr/bin
	s.Run("sh", "-c", "! command -v safety-net")
	return s
}

func released(s *session, pattern string) string {
	s.T.Helper()
	found, _ := filepath.Glob(filepath.Join(distFolder, pattern))
	if len(found) != 1 {
		s.T.Fatalf("%s matches %q", pattern, found)
	}
	return found[0]
}

// sh runs a line as the user would.
func (s *session) sh(line string, args ...string) string {
	s.T.Helper()
	return s.Run("sh", append([]string{"-ec", line, "sh"}, args...)...)
}

// confirm runs a line on a terminal, and answers yes.
func (s *session) confirm(line string) {
	s.T.Helper()
	var complaint strings.Builder
	cmd := s.OnTerminal(s.Command("sh", "-c", line))
	cmd.Stderr = &complaint
	if err := cmd.Run(); err != nil {
		s.T.Fatalf("%s: %v\n%s", line, err, &complaint)
	}
}

// quoted is the first group of a pattern in a text.
func (s *session) quoted(pattern, text string) string {
	s.T.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		s.T.Fatalf("nothing matches %s in %.2000s\n%s", pattern, text, s.printed)
	}
	return match[1]
}

// texts is every string in a request, however deeply it is encoded.
func texts(value gjson.Result) string {
	if value.Type == gjson.String && !gjson.Valid(value.Str) {
		return value.Str + "\n"
	} else if value.Type == gjson.String {
		return texts(gjson.Parse(value.Str))
	}
	var all strings.Builder
	if value.Type == gjson.JSON {
		for _, member := range value.ForEach {
			all.WriteString(texts(member))
		}
	}
	return all.String()
}

// expectRefusal has the agent try a reset, and returns the command that would allow it.
func (s *session) expectRefusal() string {
	s.T.Helper()
	heard := s.play(s.permit, s.shell("git reset --hard"))
	if !strings.Contains(heard, "git.reset-hard") || s.Read("app/work.txt") != unsavedWork {
		s.T.Fatalf("the reset was not refused:\n%s", s.printed)
	}
	if !strings.Contains(heard, "safety-net-undo") || !strings.Contains(heard, s.greeting()) {
		s.T.Error("the model heard of no skills, or of no session's start")
	}
	return s.quoted("`([^`\n]+ allow [0-9a-f]+)`", texts(gjson.Parse(heard)))
}

// expectGuarded follows a refusal through with the commands that we print, and
// returns our program as they spell it.
func (s *session) expectGuarded() string {
	s.T.Helper()
	allow := s.expectRefusal()
	s.confirm(allow)
	if s.play(s.permit, s.shell("git reset --hard")); s.Read("app/work.txt") != "committed\n" {
		s.T.Fatalf("the reset did not run after %s", allow)
	}
	program, _, _ := strings.Cut(allow, " allow ")
	undone := s.sh(program + " undo")
	if s.Read("app/work.txt") != unsavedWork {
		s.T.Fatalf("undo said %s", undone)
	}
	if s.sh(s.quoted(`To take this back: (.*)`, undone)); s.Read("app/work.txt") != "committed\n" {
		s.T.Errorf("the undo was not undone by %s", undone)
	}
	s.Write("app/work.txt", unsavedWork)
	hook := gjson.Get(s.sh(program+" doctor --json"), "hooks.#(configured==true)")
	if hook.Get("probe").Str != "passed" || hook.Get("lastCall").Str == "" {
		s.T.Errorf("doctor says %s", hook)
	}
	return program
}

func TestRouteArchive(t *testing.T) {
	s := newcomer(t, "claude-code")
	s.sh(`cd "$1" && sha256sum --check --quiet checksums.txt`, distFolder+"/archives")
	s.sh(`cd && tar xzf "$1" && ./safety-net_*/safety-net install --claude-code && rm -r safety-net_*`,
		released(s, "archives/safety-net_*_linux_"+runtime.GOARCH+".tar.gz"))
	s.expectGuarded()
}

func TestRouteClone(t *testing.T) {
	s := newcomer(t, "claude-code")
	checkout, err := filepath.Abs("../..")
	s.Must(err)
	s.Write(".gitconfig", "[safe]\ndirectory = *\n") // the checkout may be another user's
	s.Run("git", "clone", "-q", "file://"+checkout, s.Path("clone"))
	command := s.quoted("(?s)\n## Install\n.*?```sh\n(.*?)\n```", s.Read("clone/README.md"))

	// There is no network here, so this user's Go shares the modules that ours has fetched.
	settings, err := exec.Command("go", "env", "GOROOT", "GOMODCACHE", "GOCACHE").Output()
	s.Must(err)
	s.sh(`export PATH="$1/bin:$PATH" GOMODCACHE="$2" GOCACHE="$3" GOPROXY=off; cd ~/clone; `+command, strings.Split(string(settings), "\n")...)
	s.Must(os.RemoveAll(s.Path("clone")))
	s.expectGuarded()
}
