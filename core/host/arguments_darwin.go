package host

import (
	"encoding/binary"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Arguments is the command line of a running process, or nil where that cannot be read.
func Arguments(pid string) []string {
	number, err := strconv.Atoi(pid)
	if err != nil {
		return nil
	}
	// The answer holds a count, the program's path, padding, the arguments and the environment.
	data, err := unix.SysctlRaw("kern.procargs2", number)
	if err != nil || len(data) < 4 {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(data))
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	texts := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return texts[:min(count, len(texts))]
}
