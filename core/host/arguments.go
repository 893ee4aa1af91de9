//go:build !darwin

package host

import (
	"os"
	"strconv"
	"strings"
)

// Arguments is the command line of a running process, or nil where that cannot be read.
func Arguments(pid string) []string {
	if _, err := strconv.Atoi(pid); err != nil {
		return nil
	}
	data, err := os.ReadFile("/proc/" + pid + "/cmdline")
	if err != nil {
		return nil
	}
	return strings.Split(string(data), "\x00")
}
