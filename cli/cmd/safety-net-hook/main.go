// Command safety-net-hook is `safety-net hook` without the rest of the CLI.
// Agents start it before every tool call, so it links as little as it can.
//
// It lives too briefly to need the goroutine that follows changes in the limit on CPUs.
//
//go:debug updatemaxprocs=0
package main

import (
	"os"

	"safety-net/cli/internal/entry"
)

func main() { os.Exit(entry.Main(os.Args[1:])) }
