package picker

import "golang.org/x/sys/windows"

func enableEscapes() {
	var mode uint32
	if windows.GetConsoleMode(windows.Stdout, &mode) == nil {
		_ = windows.SetConsoleMode(windows.Stdout, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) // an old console shows the codes
	}
}

// interrupt has no signal to raise here; the caller sees [Interrupted].
func interrupt() {}
