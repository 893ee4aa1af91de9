//go:build linux

package programs_test

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/conformance/internal/scratch"
	"safety-net/core/agent"
	"safety-net/core/support/version"
	"safety-net/installer"
)

const nextVersion = "99.0.0"

// publishPlugin makes a repository with the plugin on its branch, and a later version on the branch "next".
func publishPlugin(t *testing.T) string {
	home := scratch.NewHome(t, "publisher")
	home.Env = append(home.Env, "PATH=/usr/bin:/bin")
	push, err := filepath.Abs("../../release/push-plugin")
	home.Must(err)
	home.Run("sh", "-ec", `git init -q --bare -b "$3" ~/origin.git
		git -C ~/origin.git config transfer.unpackLimit 1
		"$1" "$2" ~/origin.git "$3"
		cp -R "$2" next
		sed -i 's/"version": ".*"/"version": "'"$4"'"/' next/*.json next/.*-plugin/*.json next/.github/plugin/*.json
		"$1" next ~/origin.git next`, "sh", push, distFolder+"/plugin", version.PluginBranch, nextVersion)
	return home.Path("origin.git")
}

// serveRepository offers a copy of that repository on loopback, beside one
// with this checkout's marketplace, whose address it returns.
func (s *session) serveRepository(published string) (address string) {
	server := httptest.NewServer(&cgi.Handler{
		Path: "/usr/bin/git", Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + s.Path("server"), "GIT_HTTP_EXPORT_ALL=1"},
	})
	s.T.Cleanup(server.Close)
	const file = ".claude-plugin/marketplace.json"
	marketplace, err := os.ReadFile("../../" + file)
	s.Must(err)
	s.Write("main/"+file, strings.ReplaceAll(string(marketplace), version.Repository, server.URL+"/safety-net"))
	s.sh(`git clone -q --bare -c core.bigFileThreshold=1m "$1" ~/server/safety-net-plugin.git; cd ~/main; git init -q; git add .
		git -c user.name=A -c user.email=a@example.com commit -qm Start; git clone -q --bare . ~/server/safety-net.git`, published)
	return server.URL + "/safety-net.git"
}

func TestRouteMarketplace(t *testing.T) {
	needRelease(t)
	published := publishPlugin(t)
	for name, install := range map[string]string{
		"claude-code": `claude plugin marketplace add "$1"; claude plugin install "$2"`,
		"codex":       `codex plugin marketplace add "$1"; codex plugin add "$2"`,
		"copilot-cli": `copilot plugin marketplace add "$1"; copilot plugin install "$2"`,
		"gemini-cli":  `gemini extensions install "${1%.git}-plugin.git" --ref "$3" --consent`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newcomer(t, name)
			s.sh(install, s.serveRepository(published), agent.PluginID, version.PluginBranch)
			if s.approve != nil {
				if status := s.status(); status.State != installer.Disabled {
					t.Errorf("before the user's approval, the state is %q", status.State)
				}
				s.approve(s)
			}
			program := s.expectGuarded()

			s.sh(`git -C ~/server/safety-net-plugin.git branch -f "$1" next`, version.PluginBranch)
			updated := s.sh(program + " update")
			if name == "gemini-cli" { // it wants the user's consent
				s.sh("echo y | " + s.quoted(`Run: (.*)`, updated))
			}
			folder := strings.TrimSuffix(filepath.Dir(s.status().Path), "/hooks")
			if got := gjson.Get(s.Read(folder+"/gemini-extension.json"), "version").Str; got != nextVersion {
				t.Fatalf("the version is %q after this update:\n%s", got, updated)
			}
			if s.approve != nil {
				said := s.sh(`"$1/libexec/safety-net" doctor || true`, folder)
				if !strings.Contains(said, "changed since you approved it") || !strings.Contains(updated, "Hooks need review") {
					t.Errorf("the user is not told to approve it again:\n%s\n%s", updated, said)
				}
				if s.play(nil, s.shell("echo ran > ran.txt")); s.Read("app/ran.txt") != "" {
					t.Error("a call ran while the hook awaited approval")
				}
				s.approve(s)
			}
			program, _, _ = strings.Cut(s.expectRefusal(), " allow ")

			removed := s.sh(program + " uninstall " + s.flag)
			if s.play(s.permit, s.shell("git reset --hard")); s.status().Installed() || s.Read("app/work.txt") == unsavedWork {
				t.Errorf("the plugin is still there after this:\n%s", removed)
			}
		})
	}
}

func TestRouteManifestsAreValid(t *testing.T) {
	s := newcomer(t, "claude-code")
	checkout, err := filepath.Abs("../..")
	s.Must(err)
	for _, folder := range []string{checkout, distFolder + "/plugin"} {
		if said := s.sh(`claude plugin validate "$1"`, folder); !strings.Contains(said, "Validation passed") {
			t.Error(said)
		}
	}
}

// Claude Code loads the hooks that the plugin has for Gemini CLI, beside its own.
func TestRoutePluginStartsCleanlyInClaudeCode(t *testing.T) {
	s := newcomer(t, "claude-code")
	s.play([]string{"--plugin-dir", distFolder + "/plugin", "--output-format", "stream-json", "--verbose"})
	outcomes := gjson.Get(s.printed, `..#(subtype=="hook_response")#.outcome`).Array()
	if len(outcomes) == 0 || slices.ContainsFunc(outcomes, func(r gjson.Result) bool { return r.Str != "success" }) {
		t.Errorf("the hooks ended with %v:\n%s", outcomes, s.printed)
	}
}

// Gemini CLI downloads such an archive from GitHub alone, so here it is given the contents.
func TestRouteGeminiArchive(t *testing.T) {
	s := newcomer(t, "gemini-cli")
	asset := "archives/linux." + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + ".*"
	s.sh(`mkdir ~/asset; tar xzf "$1" -C ~/asset; gemini extensions install ~/asset --consent; rm -r ~/asset`, released(s, asset))
	s.expectGuarded()
}

// Kimi Code installs a plugin only from its terminal interface, so this leaves what that would.
func TestRouteKimiPlugin(t *testing.T) {
	s := newcomer(t, "kimi-code")
	root := s.Path(".kimi-code/plugins/managed/safety-net")
	s.Must(os.CopyFS(root, os.DirFS(distFolder+"/plugin")))
	s.Write(".kimi-code/plugins/installed.json", object{"version", 1, "plugins", []object{
		{"id", agent.PluginName, "root", root, "source", "local-path", "enabled", true, "installedAt", "2027-01-01T00:00:00.000Z"},
	}}.String())
	s.expectGuarded()
}
