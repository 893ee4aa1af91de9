//go:build linux

// Package programs_test drives the real agents with a scripted model. It runs
// when SAFETY_NET_AGENTS names a folder in which this package.json is installed,
// and then in a network namespace that has nothing but loopback.
package programs_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"safety-net/conformance/internal/scratch"
)

var (
	agentsFolder = os.Getenv("SAFETY_NET_AGENTS")
	builtFolder  = os.Getenv("SAFETY_NET_BUILT") // set for the isolated run
)

func TestMain(m *testing.M) {
	var err error
	switch log := os.Getenv(witnessLog); {
	case log != "":
		err = witness(log)
	case agentsFolder == "":
		fmt.Println("skipped: SAFETY_NET_AGENTS is not set")
	case builtFolder == "":
		err = runIsolated()
	default:
		if err = raiseLoopback(); err == nil {
			os.Exit(m.Run())
		}
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func runIsolated() (err error) {
	folder, err := scratch.Build()
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	if err != nil {
		return err
	}
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "SAFETY_NET_BUILT="+folder), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	return cmd.Run()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err == nil {
		request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
		err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	}
	return errors.Join(err, unix.Close(socket))
}
