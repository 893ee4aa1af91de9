// Command safety-net-hook is `safety-net hook` without the rest of the CLI.
// Agents start it before every tool call, so it links as little as it can.
package main

import (
	"os"

	"safety-net/cli/internal/entry"
)

func main() { os.Exit(entry.Main(os.Args[1:])) }
