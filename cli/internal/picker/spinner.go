package picker

import (
	"fmt"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

// Spin does work, and in a terminal shows a label meanwhile.
func Spin(label string, work func()) {
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		work()
		return
	}
	done := make(chan struct{})
	go func() { defer close(done); work() }()
	for frame := 0; ; frame++ {
		fmt.Printf("\r%c %s", `|/-\`[frame%4], label)
		select {
		case <-done:
			fmt.Print("\r", strings.Repeat(" ", utf8.RuneCountInString(label)+2), "\r")
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
}
