package commands

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"safety-net/agents/all"
	"safety-net/core/checkpoint/history"
	"safety-net/core/guard/posture"
	"safety-net/core/host"
	"safety-net/core/policy"
	"safety-net/core/support/self"
	"safety-net/core/support/show"
	"safety-net/installer"
)

func init() { register(statusCommand) }

// statusReport is what `status --json` prints.
type statusReport struct {
	State        string             `json:"state"`
	Destructive  bool               `json:"destructiveProtection"`
	Secrets      bool               `json:"secretProtection"`
	Probes       posture.Posture    `json:"probes"`
	Mode         string             `json:"mode"`
	Managed      *policy.Management `json:"managed,omitempty"`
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
			probes := posture.Of(places, p)
			notes := slices.Concat(protectionNotes(h, places.Project), p.Problems.Strings(), trustNotes(h, p),
				floorNotes(p), problems)
			r := statusReport{
				State: p.State().State, Probes: probes, Mode: p.Settings.Value(policy.Mode), Managed: p.Management(),
				Destructive: probes.Destructive.State != posture.Off, Secrets: probes.Secrets.State != posture.Off,
				Level: p.Level(), Customised: p.Customised(), CustomRules: len(p.EffectiveRules()),
				WorktreeMode: p.WorktreeMode, Project: places.Project, UserPolicy: p.Files.UserPolicy,
				Files: append([]string{}, p.Files.Read...), Loosenings: append([]policy.Loosening{}, p.Loosenings...),
				Checkpoints: details, NotActive: append([]string{}, notes...),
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

// floorNotes lists what trial mode and the managed policy keep from applying.
func floorNotes(p *policy.Policy) (notes []string) {
	if p.Observing {
		notes = append(notes, p.TrialNote())
	}
	for _, overruled := range p.Overruled {
		notes = append(notes, overruled.String())
	}
	return notes
}

func (r statusReport) print(out printer, h *host.Host, p *policy.Policy, checkpoints string) {
	shield, bullet := "", "-"
	marks := map[posture.State]string{posture.Whole: "ok", posture.Partial: "PARTIAL", posture.Off: "OFF"}
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err == nil && h.Getenv("NO_COLOR") == "" {
		shield, bullet = "🛡️  ", "·"
		marks = map[posture.State]string{posture.Whole: "✔", posture.Partial: "! PARTIAL", posture.Off: "✘ OFF"}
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
	row("Protection", "destructive "+marks[r.Probes.Destructive.State]+"   secrets "+marks[r.Probes.Secrets.State])
	for i, command := range slices.Concat(r.Probes.Destructive.Allowed, r.Probes.Secrets.Allowed) {
		row(either(i == 0, "Lets pass", ""), command)
	}
	if p.Observing {
		row("Mode", "OBSERVE: stops are logged, not enforced")
	}
	row("Level", r.Level+either(r.Customised, " (customised)", ""))
	row("Rules", either(r.CustomRules == 0, "none", fmt.Sprint(r.CustomRules))+" active")
	row("Checkpoints", checkpoints)
	if r.Managed != nil {
		row("Managed", r.Managed.Folder)
		for i, locked := range r.Managed.Summary() {
			row(either(i == 0, "Locked", ""), locked)
		}
	}
	row("Policy", cmp.Or(show.Path(h, r.UserPolicy), "none"))
	for _, file := range r.Files {
		if strings.HasSuffix(file, "/guardrails.json") {
			row("Guardrails", show.Path(h, file))
		} else if file != r.UserPolicy && file != p.Files.ManagedPolicy {
			row("Project", show.Path(h, file))
		}
	}
	if r.WorktreeMode {
		row("Worktree", "relaxations active")
	}
	if scopes := p.Safety().Scopes; scopes != nil && len(scopes.Weakenings) > 0 {
		out.text("", "\n  Project policy")
		out.each("    %s", scopes.Weakenings)
	}
	out.line("")
	if len(r.NotActive) == 0 {
		out.line("  Everything configured is active.")
		return
	}
	out.line("  Not active")
	out.each("    "+bullet+" %s", r.NotActive)
	out.text("", "\n  Full report: "+self.Command(h)+" doctor")
}

// protectionNotes says why each installed hook is not active, or that none is installed.
func protectionNotes(h *host.Host, project string) []string {
	in, err := installer.New(h, all.Agents(), project)
	if err != nil {
		return []string{err.Error()}
	}
	return in.Notes()
}

// checkpointRow is what status says of a project's checkpoints.
func checkpointRow(h *host.Host, project string, p *policy.Policy) (text string, details any, problems []string) {
	status := history.Of(h, project, p).Status()
	switch {
	case status.Latest != nil:
		text = fmt.Sprintf("%d, the latest is %s", status.Count, checkpointName(status.Latest))
	case status.Enabled:
		text = "none yet"
	default:
		return "off", status, nil
	}
	if !status.Enabled {
		text = "off; " + text
	} else if !status.Scanned {
		text += "; only the files that calls name are saved here"
	}
	return text, status, status.Problems
}
