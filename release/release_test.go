package release_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"safety-net/release"
)

func TestTheCommittedMarketplaceIsCurrent(t *testing.T) {
	committed, err := os.ReadFile("../" + release.MarketplaceFile)
	if want := release.Marketplace()[release.MarketplaceFile].Data; err != nil || string(committed) != string(want) {
		t.Errorf("run `go run ./release/cmd/package marketplace` (%v)", err)
	}
}

func TestTheLauncherPicksThisMachinesBuild(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there the plugin's entries name the programs themselves")
	}
	var build release.Build
	for _, goos := range []string{"linux", "darwin"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			build.Add(goos, goarch, "safety-net-hook", []byte("#!/bin/sh\nread -r line; echo "+goos+" "+goarch+` "$1" "$line"`))
		}
	}
	folder := filepath.Join(t.TempDir(), "Ann O'Neil")
	if err := build.Plugin().Write(folder); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(folder+"/libexec/safety-net-hook", "two  words")
	cmd.Env, cmd.Stdin = []string{"PATH=/nowhere"}, strings.NewReader("input\n")
	if output, err := cmd.CombinedOutput(); string(output) != runtime.GOOS+" "+runtime.GOARCH+" two  words input\n" {
		t.Errorf("%v: %s", err, output)
	}
}
