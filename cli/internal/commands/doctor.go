package commands

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"safety-net/cli/internal/picker"
	"safety-net/core/policy"
	"safety-net/core/redact"
	"safety-net/core/support/show"
	"safety-net/installer"
	"safety-net/installer/doctor"
)

func init() { register(doctorCommand) }

func doctorCommand() *cobra.Command {
	var asJSON, offline bool
	cmd := &cobra.Command{
		Use:   "doctor [--json] [--skip-update-check]",
		Short: "Prove that each agent is protected, and find what is wrong",
		Long: "Run each installed hook on a call that it must refuse, look for settings that switch one off,\n" +
			"and check the configuration. The exit status is 1 if any finding is an error.",
		GroupID: groupSetUp,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := installerHere()
			if err != nil {
				return err
			}
			var report *doctor.Report
			if now := time.Now(); asJSON {
				report = examine(in, now, offline)
				err = printJSON(cmd.OutOrStdout(), report)
			} else {
				picker.Spin("Checking…", func() { report = examine(in, now, offline) })
				err = printExamination(cmd.OutOrStdout(), report, now)
			}
			if err == nil && !report.Healthy() {
				return exitStatus(1)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print the report as JSON")
	cmd.Flags().BoolVar(&offline, "skip-update-check", false, "Do not look for a newer version")
	return cmd
}

func examine(in *installer.Installer, now time.Time, offline bool) *doctor.Report {
	if offline {
		return doctor.Examine(in, now)
	}
	update := make(chan doctor.Update)
	go func() { update <- doctor.LookForUpdate(in) }()
	report := doctor.Examine(in, now)
	report.Update = <-update
	return report
}

// doctorPage aligns the cells of neighbouring rows.
type doctorPage struct {
	*doctor.Report
	out *tabwriter.Writer
	now time.Time
}

func (p doctorPage) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = redact.Printable(strings.NewReplacer("\t", " ", "\n", " ").Replace(cell))
	}
	fmt.Fprintln(p.out, "  "+strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

func printExamination(out io.Writer, report *doctor.Report, now time.Time) error {
	p := doctorPage{report, tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), now}
	for _, section := range []struct {
		title string
		print func()
	}{
		{"Hook Integration", p.hooks},
		{"Guard Engine Verification", p.engine},
		{"Configuration", p.configuration},
		{"Environment", p.environment},
		{"Effective Safety", p.safety},
		{"Findings", p.findings},
		{"Recent Activity", p.activity},
		{"System Info", p.system},
		{"Update Check", p.update},
	} {
		fmt.Fprintln(p.out, section.title)
		section.print()
		fmt.Fprintln(p.out)
	}
	counts := map[string]int{}
	for _, finding := range p.Findings {
		counts[finding.Severity]++
	}
	fmt.Fprintf(p.out, "Errors: %d. Warnings: %d.\n", counts[doctor.Error], counts[doctor.Warning])
	return p.out.Flush()
}

func (p doctorPage) hooks() {
	var absent []string
	p.row("Agent", "Discovery", "Configuration", "Inspection", "Hook run", "Last call")
	for _, hook := range p.Hooks {
		last := "none logged"
		if hook.LastCall != "" {
			last = doctor.Ago(hook.LastCall, p.now)
		}
		inspection := map[string]string{"verified": "Verified", "failed": "Failed"}[hook.Inspection]
		switch {
		case hook.State == installer.Unreadable:
			p.row(hook.Name, "Unknown", "Unknown", inspection, "-", "-")
		case hook.Configured:
			p.row(hook.Name, "Detected", "Configured", inspection, cmp.Or(hook.Probe, "-"), last)
		case hook.Detected:
			p.row(hook.Name, "Detected", "Not configured", inspection, cmp.Or(hook.Probe, "-"), last)
		case hook.AgentFound:
			p.row(hook.Name, "Not detected", "Not configured", "-", "-", "-")
		default:
			absent = append(absent, hook.Name)
		}
	}
	if len(absent) > 0 {
		p.row("Not on this machine: " + strings.Join(absent, ", "))
	}
	for _, hook := range p.Hooks {
		for _, text := range hook.Errors {
			p.row(either(hook.Inspection == "failed", "Error", "Warning") + " (" + hook.Name + "): " + text)
		}
	}
}

func (p doctorPage) engine() {
	for _, result := range p.SelfTest.Results {
		mark := either(result.ByPolicy, "policy", "ok")
		p.row(either(result.Passed, mark, "FAILED"), result.Command, result.Actual)
	}
}

func (p doctorPage) configuration() {
	for i, config := range []policy.RuleConfig{p.UserConfig, p.ProjectConfig} {
		state := "none"
		if config.Valid {
			state = "valid"
		} else if config.Exists {
			state = "invalid"
		}
		p.row([]string{"User rules", "Project rules"}[i], state, config.Path)
	}
	p.row("State: " + p.ConfigState.State)
	for _, rule := range p.EffectiveRules {
		p.row(rule.Source, rule.Name, strings.Join(append([]string{rule.Subject}, rule.BlockArgs...), " "))
	}
}

func (p doctorPage) environment() {
	for _, v := range p.Environment {
		switch {
		case v.IsSet:
			p.row(v.Name, fmt.Sprintf("%q", *v.Value))
		case v.LegacyValue != nil:
			p.row(v.Name, fmt.Sprintf("%q, as %s", *v.LegacyValue, v.LegacyName))
		default:
			p.row(v.Name, "not set ("+v.Default+")")
		}
	}
}

func (p doctorPage) safety() {
	s := p.EffectiveSafety
	p.row("Selected preset", s.SelectedPreset)
	p.row("Effective level", s.Level)
	for _, gate := range slices.Sorted(maps.Keys(s.Capabilities)) {
		c := s.Capabilities[gate]
		p.row(string(gate), either(c.Enabled, "on", "off")+" ("+strings.Join(c.Sources, ", ")+")")
	}
	for _, id := range slices.Sorted(maps.Keys(s.RuleOverrides)) {
		p.row("Override", id+": "+s.RuleOverrides[id]+either(slices.Contains(s.Weakened, id), " (weakens the level)", ""))
	}
	if s.Scopes != nil {
		for _, text := range s.Scopes.Weakenings {
			p.row("In force", text)
		}
		for _, text := range s.Scopes.Ignored {
			p.row("Not in force", text)
		}
	}
}

func (p doctorPage) findings() {
	if len(p.Findings) == 0 {
		p.row("None.")
	}
	for _, f := range p.Findings {
		p.row("[" + strings.ToUpper(f.Severity) + "] " + f.Title + " (" + f.ID + ")")
		for _, line := range strings.Split(f.Detail, "\n") {
			p.row("  " + line)
		}
		p.row("  Fix: " + f.Fix)
	}
}

func (p doctorPage) activity() {
	p.row(fmt.Sprintf("Calls stopped in the last 7 days: %d. Sessions: %d.", p.Activity.Total, p.Activity.Sessions))
	for _, entry := range p.Activity.Recent {
		p.row(entry.Relative, redact.Excerpt(entry.Command, 80))
	}
	if n := p.Activity.Unreadable; n > 0 {
		p.row("Warning: " + show.Count(n, "audit log source") + " could not be read; this summary is incomplete")
	}
}

func (p doctorPage) system() {
	known := func(name string, version *string) {
		if version != nil {
			p.row(name, *version)
		}
	}
	p.row("safety-net", p.System.Version)
	known("installed hook", p.System.Installed)
	for _, hook := range p.Hooks {
		known(hook.Name, p.System.Versions[hook.Platform])
	}
	known("Node.js", p.System.Node)
	known("npm", p.System.NPM)
	known("Bun", p.System.Bun)
	p.row("Platform", p.System.Platform)
}

func (p doctorPage) update() {
	switch u := p.Update; {
	case u.Available:
		p.row(updateAvailable(u.Current, *u.Latest))
	case u.Latest != nil:
		p.row("This is " + u.Current + ", and there is no newer version.")
	case u.Error != "":
		p.row("This is " + u.Current + ". The latest version is not known.")
	default:
		p.row("This is " + u.Current + ". No newer version was looked for.")
	}
}
