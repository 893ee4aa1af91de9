package commands

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"safety-net/core/host"
	"safety-net/core/redact"
	"safety-net/core/self"
	"safety-net/core/word"
)

// printer prints lines whose values cannot reach a terminal as escape sequences.
type printer struct{ io.Writer }

func printerOf(cmd *cobra.Command) printer { return printer{cmd.OutOrStdout()} }

func (p printer) line(format string, values ...any) {
	fmt.Fprintln(p, redact.Printable(fmt.Sprintf(format, values...)))
}

// each prints a line for each item.
func (p printer) each(format string, items []string) {
	for _, item := range items {
		p.line(format, item)
	}
}

// heading starts a list of count items, or says that there are none.
func (p printer) heading(title string, count int) {
	if count == 0 {
		p.line("%s: (none)", title)
	} else {
		p.line("%s (%d):", title, count)
	}
}

func (p printer) section(title string, items []string) {
	p.heading(title, len(items))
	p.each("  - %s", items)
}

// counted is a number with its noun.
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func onTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// needsPerson fails, with the command to run, unless a person is at a terminal.
func needsPerson(cmd *cobra.Command, args ...string) error {
	if onTerminal(os.Stdin) && onTerminal(os.Stdout) {
		return nil
	}
	again := strings.TrimSpace(commandName(cmd) + " " + word.Quote(args...))
	return fmt.Errorf("%s confirms interactively; run this yourself in a terminal:\n  %s %s", commandName(cmd), self.Command(host.Current()), again)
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
