package commands

import (
	"io"

	"github.com/spf13/cobra"

	"safety-net/core/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/instructions/loading"
	"safety-net/instructions/report"
)

func init() { register(reportCommand) }

// maxStartMessage is the most that Claude Code shows of a hook's message.
const maxStartMessage = 10_000

func reportCommand() *cobra.Command {
	var asJSON bool
	var dir string
	cmd := &cobra.Command{
		Use:     "report [--json] [--cwd <path>]",
		Short:   "Show what Claude Code loads here, and what is wrong with it",
		Long:    "List the instruction files, rules, skills, hooks and plugins that Claude Code loads in\nthis folder, and safety-net's own configuration. Claude Code shows the same when it starts.",
		GroupID: groupInspect,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h := host.Current()
			c, err := callIn(h, dir)
			if err != nil {
				return err
			}
			r := startReport(h, c.Dir)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), r)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), r.Text())
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print the report as JSON")
	cmd.Flags().StringVar(&dir, "cwd", "", "Report on a session that starts in this folder")
	return cmd
}

// sessionStart is what the user and the model are told when an agent starts in dir.
func sessionStart(h *host.Host, agentID, dir string) (forUser, forModel string) {
	if agentID == "claude-code" {
		r := startReport(h, dir)
		return r.Within(maxStartMessage), r.ForModel()
	}
	return report.Notice(report.Protection(guard.Locate(h, call.Call{Dir: dir})))
}

func startReport(h *host.Host, dir string) *report.Report {
	return report.Of(loading.Scan(h, dir), report.Protection(guard.Locate(h, call.Call{Dir: dir})))
}
