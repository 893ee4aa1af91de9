package program

import "safety-net/core/trace"

var windowsTools []model

// PowerShell traces PowerShell code.
func PowerShell(p trace.Process, code string) { p.Begin(code).Do("shell.unseen-code") }

// Cmd traces code for cmd.exe.
func Cmd(p trace.Process, code string) { p.Begin(code).Do("shell.unseen-code") }
