package commands

import (
	"io"

	"github.com/spf13/cobra"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/support/self"
	"safety-net/instructions/loading"
	"safety-net/instructions/report"
)

func init() { register(reportCommand) }

const (
	claudeCode = "claude-code"
	// maxStartMessage is the most that it shows of a hook's message.
	maxStartMessage = 10_000
)

func reportCommand() *cobra.Command {
	var asJSON bool
	var dir string
	cmd := &cobra.Command{
		Use:   "report [--json] [--cwd <path>]",
		Short: "Show what Claude Code loads here, and what is wrong with it",
		Long: "List the instruction files, rules, skills, hooks and plugins that Claude Code loads in\n" +
			"this folder, and safety-net's own configuration. Claude Code shows the same when it starts.",
		GroupID: groupInspect,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h := host.Current()
			c, err := callIn(h, dir)
			if err != nil {
				return err
			}
			places := guard.Locate(h, c)
			own := report.Protection(places)
			if !protects(h, places.Project, claudeCode) {
				warning := self.Spell(h, "not active in Claude Code here; `safety-net doctor` says why")
				own = append(own, report.Row{Status: report.Warn, Name: "hook", Warnings: []string{warning}})
			}
			r := report.Of(loading.Scan(h, c.Dir), own)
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
	own := report.Protection(guard.Locate(h, call.Call{Dir: dir}))
	if agentID != claudeCode {
		return report.Notice(own)
	}
	r := report.Of(loading.Scan(h, dir), own)
	return r.AtStart(maxStartMessage), r.ForModel()
}
