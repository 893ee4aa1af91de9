package commands

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"safety-net/core/audit"
	"safety-net/core/support/show"
)

// stream prints each new record until it is interrupted, or nobody reads its output.
func (f *logsFlags) stream(cmd *cobra.Command, folder string) error {
	if folder == "" {
		return errors.New("the log is switched off, so there is nothing to follow")
	}
	if !cmd.Flags().Changed("since") {
		f.Since = time.Time{}
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	follower, warned := audit.Follow(folder, f.Query), 0
	var failure error
	for failure == nil {
		unreadable := follower.Poll(func(r audit.Record) {
			if f.asJSON {
				_, failure = fmt.Fprintln(cmd.OutOrStdout(), r.Line)
			} else {
				printTable(printerOf(cmd), []audit.Record{r})
			}
		})
		if unreadable > warned { // A file that stays unreadable is reported once.
			warnerOf(cmd).line("warning: %s could not be read", show.Count(unreadable, "audit log source"))
		}
		warned = unreadable
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(audit.PollInterval):
		}
	}
	return failure
}
