package commands

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"safety-net/core/host"
	"safety-net/core/redact"
	"safety-net/core/support/self"
	"safety-net/core/support/word"
)

func onTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// needsPerson fails, with the command to run, unless a person is at a terminal.
func needsPerson(cmd *cobra.Command, args ...string) error {
	if onTerminal(os.Stdin) && onTerminal(os.Stdout) {
		return nil
	}
	h, name := host.Current(), commandName(cmd)
	again := self.Command(h) + " " + strings.TrimSpace(name+" "+self.Quote(h, args...))
	return fmt.Errorf("%s confirms interactively; run this yourself in a terminal:\n  %s", name, again)
}

// confirmed asks a question, to which anything but yes is no.
func confirmed(cmd *cobra.Command, question string) bool {
	fmt.Fprint(cmd.OutOrStdout(), redact.Printable(question)+" [y/N] ")
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // the end of input is no
	if word.In(strings.ToLower(strings.TrimSpace(answer)), "y yes") {
		return true
	}
	printerOf(cmd).line("Cancelled; nothing was written.")
	return false
}
