package installer

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"safety-net/core/host"
)

func read(name string) string {
	data, _ := os.ReadFile(name)
	return string(data)
}

func TestARunningProgramStepsAsideOnWindows(t *testing.T) {
	name := filepath.Join(t.TempDir(), "hook.exe")
	likeWindows := func(from, to string) error {
		if _, err := os.Stat(to); err == nil {
			return errors.New("access is denied")
		}
		return os.Rename(from, to)
	}
	for _, text := range []string{"one", "two", "three"} {
		if err := replaceProgram(program{name, []byte(text)}, true, likeWindows); err != nil || read(name) != text {
			t.Fatalf("the program is %q (%v)", read(name), err)
		}
	}
	if aside, _ := filepath.Glob(name + ".*"); len(aside) != 1 || read(aside[0]) != "two" {
		t.Errorf("beside it are %v", aside)
	}

	neverInPlace := func(from, to string) error {
		if strings.HasSuffix(from, ".new") {
			return errors.New("a virus scanner holds it")
		}
		return likeWindows(from, to)
	}
	if err := replaceProgram(program{name, []byte("four")}, true, neverInPlace); err == nil || read(name) != "three" {
		t.Errorf("after a failure the program is %q (%v)", read(name), err)
	}
}

func TestProgramsNeverGoBackAVersion(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in programs are shell scripts")
	}
	in, err := New(&host.Host{Home: t.TempDir(), FS: host.OS{}}, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	in.Source = filepath.Join(t.TempDir(), "safety-net")
	for _, step := range [][2]string{
		{"1.9.0", "1.9.0"}, {"1.10.0", "1.10.0"}, {"1.10.0-rc.1", "1.10.0"}, {"1.9.0", "1.10.0"},
	} {
		in.Version = step[0]
		if err := os.WriteFile(in.Source, []byte("#!/bin/sh\necho "+step[0]), 0o700); err != nil {
			t.Fatal(err)
		}
		_, err := in.installPrograms()
		if got := in.InstalledVersion(in.Site.Hook.Path); err != nil || got != step[1] {
			t.Errorf("installing %s left %s (%v)", step[0], got, err)
		}
	}
}
