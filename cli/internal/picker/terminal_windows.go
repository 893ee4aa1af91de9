package picker

import "golang.org/x/sys/windows"

func enableEscapes() {
	var mode uint32
	if windows.GetConsoleMode(windows.Stdout, &mode) == nil {
		// An old console refuses, and then only shows the codes as text.
		_ = windows.SetConsoleMode(windows.Stdout, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	}
}

// interrupt has no signal to raise here; the caller sees [Interrupted].
func interrupt() {}
