package commands

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/guard/posture"
	"safety-net/core/host"
	"safety-net/core/policy"
)

func init() { register(statuslineCommand) }

func statuslineCommand() *cobra.Command {
	var chosen bool
	cmd := &cobra.Command{
		Use:   "statusline --claude-code",
		Short: "Print one line of indicators for a status bar",
		Long: "✅ standard, 🔒 strict, 👁️ paranoid, 🔧 customised, 🧪 on trial, ❌ not installed;\n" +
			"then 🏢 managed, 🌳 worktree mode, 🔻 loosened by the project, ⚠️ degraded.\n" +
			"Piped text other than JSON is put in front.",
		GroupID: groupAgents,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !chosen {
				return helpError(cmd, errors.New("statusline requires --claude-code (-cc)"))
			}
			var piped []byte
			if !onTerminal(os.Stdin) {
				piped, _ = io.ReadAll(io.LimitReader(cmd.InOrStdin(), 1<<20)) // the line does not depend on it
			}
			h, before := host.Current(), strings.TrimSpace(string(piped))
			c, err := callIn(h, "")
			if payload := gjson.Parse(before); gjson.Valid(before) && payload.IsObject() {
				c.Root, c.Dir = payload.Get("workspace.project_dir").Str, cmp.Or(payload.Get("cwd").Str, c.Dir)
				before = ""
			} else if before != "" {
				before += " | " // the user's own status line, colours and all
			}
			if c.Dir == "" {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), before+"🛡️ safety-net "+indicators(h, c))
			return err
		},
	}
	cmd.Flags().BoolVar(&chosen, claudeCode, false, "For Claude Code's status line (also -cc)")
	return cmd
}

func indicators(h *host.Host, c call.Call) string {
	places := guard.Locate(h, c)
	if !protects(h, places.Project, claudeCode) {
		return "❌"
	}
	p := policy.Load(places)
	line := map[string]string{"standard": "✅", "strict": "🔒", "paranoid": "👁️"}[p.Level()]
	if line == "" || p.Customised() || !posture.Of(places, p).Whole() {
		line = "🔧"
	}
	if p.Observing {
		line = "🧪"
	}
	if p.Floor != nil {
		line += "🏢"
	}
	if p.WorktreeMode {
		line += "🌳"
	}
	if slices.ContainsFunc(p.Loosenings, func(l policy.Loosening) bool { return l.Trusted }) {
		line += "🔻"
	}
	if p.Degraded() {
		line += "⚠️"
	}
	return line
}
