// Command safety-net installs, explains and configures the guard.
package main

import (
	"os"

	"safety-net/cli/internal/commands"
)

func main() { os.Exit(commands.Main(os.Args[1:])) }
