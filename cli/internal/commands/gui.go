package commands

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"safety-net/agents/all"
	"safety-net/cli/internal/dashboard"
	"safety-net/core/host"
)

func init() { register(guiCommand) }

func guiCommand() *cobra.Command {
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "gui [--no-open]",
		Short: "Open the dashboard: see what agents did, change the policy, undo",
		Long: "Serve the dashboard on 127.0.0.1 until interrupted, and open it in your browser.\n" +
			"The link that is printed signs in one browser.",
		GroupID: groupInspect,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h := host.Current()
			c, err := callIn(h, "")
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			server, err := dashboard.Listen(h, c.Dir, all.Agents())
			if err != nil {
				return fmt.Errorf("The dashboard cannot start: %w", err)
			}
			printerOf(cmd).line("safety-net dashboard: %s", server.Link())
			printerOf(cmd).line("The link signs in one browser. Press Ctrl+C to stop.")
			if !noOpen {
				// Some openers wait for the browser to close.
				go openInBrowser(warnerOf(cmd), server.Link())
			}
			return server.Serve(ctx)
		},
	}
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "Print the link without opening a browser")
	return cmd
}

func openInBrowser(warn printer, link string) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	if err := browser.OpenURL(link); err != nil {
		warn.line("No browser could be opened (%v). Open the link above yourself.", err)
	}
}
