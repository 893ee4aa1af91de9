//go:build linux

package programs_test

import (
	"bufio"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"safety-net/core/support/version"
)

// useRegistry serves the packed tarballs on loopback, as npm's registry would.
func (s *session) useRegistry() {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	s.T.Cleanup(server.Close)
	s.Env = append(s.Env, "npm_config_registry="+server.URL, "npm_config_update_notifier=false", "npm_config_audit=false", "npm_config_fund=false")
	packages := map[string]object{}
	tarballs, _ := filepath.Glob(distFolder + "/npm/*.tgz")
	for _, tarball := range tarballs {
		var manifest map[string]any
		s.Must(json.Unmarshal([]byte(s.Run("tar", "xzOf", tarball, "package/package.json")), &manifest))
		sum, address := sha512.Sum512([]byte(s.Read(tarball))), "/files/"+filepath.Base(tarball)
		manifest["dist"] = object{"tarball", server.URL + address, "integrity", "sha512-" + base64.StdEncoding.EncodeToString(sum[:])}
		name, number := manifest["name"].(string), manifest["version"].(string)
		packages["/"+name] = object{"name", name, "dist-tags", object{"latest", number}, "versions", object{number, manifest}}
	}
	mux.Handle("/files/", http.StripPrefix("/files/", http.FileServer(http.Dir(distFolder+"/npm"))))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if found, ok := packages[r.URL.Path]; !ok || json.NewEncoder(w).Encode(found) != nil {
			http.NotFound(w, r)
		}
	})
}

func TestRouteNpx(t *testing.T) {
	s := newcomer(t, "claude-code")
	s.useRegistry()
	printed := s.sh(`npx -y "$1" install --claude-code`, version.Package)
	if natives := s.sh(`ls -d ~/.npm/_npx/*/node_modules/"$1"-*`, version.Package); strings.Count(natives, "\n") != 1 {
		t.Errorf("npm installed %s", natives)
	}
	s.Must(os.RemoveAll(s.Path(".npm")))
	s.sh(s.quoted(`Check it with: (.*)`, printed))
	s.expectGuarded()
}

// withPackage is a project that depends on the npm package.
func withPackage(t *testing.T, options ...string) *session {
	s := newcomer(t, "claude-code")
	s.useRegistry()
	s.Write("app/package.json", `{"type": "module"}`)
	s.sh(`npm install "$@"`, append(options, version.Package)...)
	return s
}

const wrapper = "node_modules/.bin/safety-net"

func TestRouteNpmWrapper(t *testing.T) {
	s := withPackage(t)
	reply := s.sh(`echo "$1" | `+wrapper+` hook --claude-code`,
		object{"hook_event_name", "PreToolUse", "cwd", "/tmp", "tool_name", "Bash", "tool_input", object{"command", "git reset --hard"}}.String())
	if !strings.Contains(reply, "git.reset-hard") {
		t.Errorf("the input was answered with %q", reply)
	}
	if status := s.sh(wrapper + ` test --exit-code 'git reset --hard' >/dev/null || echo $?`); status != "1\n" {
		t.Errorf("the exit status is %q", status)
	}

	// This stand-in shows what reaches the native program, and how its end is passed back.
	native := strings.TrimSpace(s.sh(`echo "$PWD/node_modules/$1"-*/bin/safety-net`, version.Package))
	s.Write(native, "#!/bin/sh\ntrap 'exit 7' INT\necho ready\nfor i in $(seq 100); do sleep 0.1; done\n")
	for signal, want := range map[syscall.Signal]string{syscall.SIGINT: "exit status 7", syscall.SIGTERM: "signal: terminated"} {
		cmd := s.Command(s.Project + "/" + wrapper)
		output, err := cmd.StdoutPipe()
		s.Must(errors.Join(err, cmd.Start()))
		bufio.NewScanner(output).Scan()
		s.Must(cmd.Process.Signal(signal))
		if err := cmd.Wait(); err == nil || err.Error() != want {
			t.Errorf("after %v the wrapper ended with %v", signal, err)
		}
	}
}

func TestRouteNpmWithoutThePlatformPackage(t *testing.T) {
	s := withPackage(t, "--omit=optional")
	output, err := s.Command(s.Project+"/"+wrapper, "--version").CombinedOutput()
	if exit := (*exec.ExitError)(nil); !errors.As(err, &exit) || !strings.Contains(string(output), version.Package+"-linux-") {
		t.Fatalf("%v: %s", err, output)
	}
	s.Write("app/use.js", `import { checkCommand } from "`+version.Package+`"; console.log(checkCommand({ command: "ls", cwd: "/" }).kind);`)
	if kind := s.sh("node use.js"); kind != "deny\n" {
		t.Errorf("with no program, checkCommand gave %s", kind)
	}
	s.sh(s.quoted(`Run: (.*)`, string(output)))
	s.sh(wrapper + " --version")
}

func TestRouteNpmLibrary(t *testing.T) {
	s := withPackage(t)
	script, err := os.ReadFile("testdata/library.ts")
	s.Must(err)
	s.Write("app/library.ts", strings.ReplaceAll(string(script), "{{package}}", version.Package))
	s.sh("node library.ts")
	if _, err := os.Stat(s.Path(".cc-safety-net")); err == nil {
		t.Error("something was logged or saved")
	}
	if tools := os.Getenv("SAFETY_NET_TYPESCRIPT"); tools != "" {
		s.sh(`"$1/.bin/tsc" --noEmit --strict --skipLibCheck --module nodenext --typeRoots "$1/@types" --types node library.ts`, tools)
	}
}
