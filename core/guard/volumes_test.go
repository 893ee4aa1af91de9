package guard_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/rule"
)

func TestOnlyAVolumeThatTheEngineLacksCountsAsCreated(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for docker is a shell script")
	}
	const docker = `#!/bin/sh
case $4 in
pgdata) echo '[{"Name": "pgdata"}]' ;;
fresh) echo 'Error response from daemon: get fresh: no such volume' >&2; exit 1 ;;
down) echo 'Cannot connect to the Docker daemon at unix:///d.sock. Is the docker daemon running?' >&2; exit 1 ;;
*) echo 'permission denied while trying to connect to the Docker daemon socket' >&2; exit 1 ;;
esac
`
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "docker"), []byte(docker), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", home)
	verdicts := map[string]rule.Verdict{"fresh": rule.Allow, "down": rule.Allow, "pgdata": rule.Ask, "refused": rule.Ask}
	for name, want := range verdicts {
		command := "docker volume create " + name + " && docker volume rm " + name
		if got := guard.Check(host.Current(), guard.Command(command, home)).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
	for first, want := range map[string]rule.Verdict{
		"colima start": rule.Ask, "sudo systemctl start docker": rule.Ask, "docker desktop start": rule.Ask,
		"open -a Docker && sleep 20": rule.Ask, "echo go && docker pull alpine": rule.Allow,
	} {
		command := first + " && docker volume create down && docker volume rm down"
		if got := guard.Check(host.Current(), guard.Command(command, home)).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
	t.Setenv("PATH", t.TempDir())
	call := guard.Command("docker volume create fresh && docker volume rm fresh", home)
	if got := guard.Check(host.Current(), call).Verdict; got != rule.Ask {
		t.Errorf("with no docker to ask: got %v", got)
	}
}
