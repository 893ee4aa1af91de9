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
	"golang.org/x/term"

	"safety-net/core/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/paths"
	"safety-net/core/policy"
	"safety-net/core/self"
)

func init() { register(statusCommand, statuslineCommand) }

// statusReport is what `status --json` prints.
type statusReport struct {
	State        string             `json:"state"`
	Destructive  bool               `json:"destructiveProtection"`
	Secrets      bool               `json:"secretProtection"`
	Level        string             `json:"level"`
	Customised   bool               `json:"customised"`
	CustomRules  int                `json:"customRules"`
	WorktreeMode bool               `json:"worktreeMode"`
	Project      string             `json:"project"`
	UserPolicy   string             `json:"userPolicy"`
	Files        []string           `json:"files"`
	Loosenings   []policy.Loosening `json:"loosenings"`
	Checkpoints  any                `json:"checkpoints"`
	NotActive    []string           `json:"notActive"`
}

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status [--json]",
		Short:   "Show what is enforced here, right now",
		Long:    "Show what is enforced in this folder. It exits 0 whatever it finds; `doctor` fails on problems.",
		GroupID: groupInspect,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			places, p, err := policyHere()
			if err != nil {
				return err
			}
			h := places.Host
			checkpoints, details, problems := checkpointRow(h, places.Project, p)
			r := statusReport{
				p.State().State, !p.DestructiveOff, !p.SecretsOff, p.Level(), p.Customised(), len(p.EffectiveRules()), p.WorktreeMode,
				places.Project, p.Files.UserPolicy, append([]string{}, p.Files.Read...), append([]policy.Loosening{}, p.Loosenings...), details,
				append([]string{}, slices.Concat(protectionNotes(h, places.Project), p.Problems.Strings(), trustNotes(h, p), problems)...),
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), r)
			}
			r.print(printerOf(cmd), h, p, checkpoints)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print JSON")
	return cmd
}

func trustNotes(h *host.Host, p *policy.Policy) (notes []string) {
	for _, l := range p.Loosenings {
		switch {
		case l.Trusted:
		case l.Trustable:
			notes = append(notes, l.Text+" (not trusted)")
		case p.TightenOnly:
			notes = append(notes, l.Text+" (ignored: CC_SAFETY_NET_PROJECT_TIGHTEN_ONLY is set)")
		default:
			notes = append(notes, l.Text+" (ignored: "+l.File+" is in a subfolder)")
		}
	}
	if len(p.Pending()) > 0 {
		notes = append(notes, self.Spell(h, "To review what is not trusted, run `safety-net policy trust`."))
	}
	return notes
}

func (r statusReport) print(out printer, h *host.Host, p *policy.Policy, checkpoints string) {
	shield, bullet, marks := "", "-", map[bool]string{true: "ok", false: "OFF"}
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err == nil && h.Getenv("NO_COLOR") == "" {
		shield, bullet, marks = "🛡️  ", "·", map[bool]string{true: "✔", false: "✘ OFF"}
	}
	row := func(label, value string) {
		text := []rune(fmt.Sprintf("  %-12s %s", label, value))
		if width > 20 && len(text) > width { // only on a terminal
			text = append(text[:width-1], '…')
		}
		out.line("%s", string(text))
	}
	out.line("%ssafety-net: %s", shield, r.State)
	out.line("")
	row("Protection", "destructive "+marks[r.Destructive]+"   secrets "+marks[r.Secrets])
	row("Level", r.Level+map[bool]string{true: " (customised)"}[r.Customised])
	row("Rules", cmp.Or(map[int]string{0: "none"}[r.CustomRules], fmt.Sprint(r.CustomRules))+" active")
	row("Checkpoints", checkpoints)
	row("Policy", fromHome(h, r.UserPolicy))
	for _, file := range r.Files {
		if strings.HasSuffix(file, "/guardrails.json") {
			row("Guardrails", fromHome(h, file))
		} else if file != r.UserPolicy {
			row("Project", fromHome(h, file))
		}
	}
	if r.WorktreeMode {
		row("Worktree", "relaxations active")
	}
	if scopes := p.Safety().Scopes; scopes != nil && len(scopes.Weakenings) > 0 {
		out.each("%s", []string{"", "  Project policy"})
		out.each("    %s", scopes.Weakenings)
	}
	if out.line(""); len(r.NotActive) == 0 {
		out.line("  Everything configured is active.")
		return
	}
	out.line("  Not active")
	out.each("    "+bullet+" %s", r.NotActive)
	out.each("%s", []string{"", "  Full report: " + self.Command(h) + " doctor"})
}

// fromHome shortens a path with "~".
func fromHome(h *host.Host, path string) string {
	if rest, ok := paths.Rel(h.Home, path); ok {
		return "~/" + rest
	}
	return cmp.Or(path, "none")
}

func statuslineCommand() *cobra.Command {
	var claudeCode bool
	cmd := &cobra.Command{
		Use:   "statusline --claude-code",
		Short: "Print one line of indicators for a status bar",
		Long: "✅ standard, 🔒 strict, 👁️ paranoid, 🔧 customised, ❌ not installed; then 🌳 worktree mode,\n" +
			"🔻 loosened by the project, ⚠️ degraded. Piped text other than JSON is put in front.",
		GroupID: groupAgents,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !claudeCode {
				return usageError(cmd, errors.New("statusline requires --claude-code (-cc)"))
			}
			var piped []byte
			if !onTerminal(os.Stdin) {
				piped, _ = io.ReadAll(io.LimitReader(cmd.InOrStdin(), 1<<20)) // the line does not depend on it
			}
			h, before := host.Current(), strings.TrimSpace(string(piped))
			c, err := callIn(h, "")
			if payload := gjson.Parse(before); gjson.Valid(before) && payload.IsObject() {
				c.Root, c.Dir, before = payload.Get("workspace.project_dir").Str, cmp.Or(payload.Get("cwd").Str, c.Dir), ""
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
	cmd.Flags().BoolVar(&claudeCode, "claude-code", false, "For Claude Code's status line (also -cc)")
	return cmd
}

func indicators(h *host.Host, c call.Call) string {
	places := guard.Locate(h, c)
	if !protects(h, places.Project, "claude-code") {
		return "❌"
	}
	p := policy.Load(places)
	line := map[string]string{"standard": "✅", "strict": "🔒", "paranoid": "👁️"}[p.Level()]
	if line == "" || p.Customised() || p.DestructiveOff || p.SecretsOff {
		line = "🔧"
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
