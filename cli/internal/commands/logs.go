package commands

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"safety-net/core/audit"
	"safety-net/core/host"
	"safety-net/core/redact"
	"safety-net/core/support/show"
)

func init() { register(logsCommand) }

type logsFlags struct {
	audit.Query
	since, limit                        string
	asJSON, follow, pruneLegacy, dryRun bool
}

func logsCommand() *cobra.Command {
	var f logsFlags
	cmd := &cobra.Command{
		Use:   "logs [options]",
		Short: "Browse the log of decisions",
		Long:  "Show the 20 most recent stops of the last 30 days, in every project.",
		Example: "  safety-net logs --suspect --since 7\n  safety-net logs --all --project . --json\n" +
			"  safety-net logs --id 3fa9c2d1a70e8b42",
		GroupID: groupInspect,
		Args:    noArguments,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.ID, "id", "", "Show one entry in full")
	flags.StringVar(&f.limit, "limit", "20", "Show at most this many entries")
	flags.StringVar(&f.since, "since", "30", "Only the last so many days, up to the retention")
	flags.StringVar(&f.Agent, "agent", "", "Only this agent, such as claude-code")
	flags.StringVar(&f.Rule, "rule", "", "Only this rule id")
	flags.StringVar(&f.Session, "session", "", "Only this session")
	flags.StringVar(&f.Project, "project", "", "Only calls made in this folder or below it")
	flags.BoolVar(&f.Suspect, "suspect", false, "Only stops that may be false: failures, and commands tried again")
	flags.BoolVar(&f.Observed, "observed", false, "Only calls that trial mode let through")
	flags.BoolVar(&f.follow, "follow", false, "Print new entries as they are written; with --json, one on each line")
	flags.BoolVar(&f.All, "all", false, "Include allowed calls")
	flags.BoolVar(&f.pruneLegacy, "prune-legacy", false, "Delete the log files of the old layout, for good")
	flags.BoolVar(&f.dryRun, "dry-run", false, "With --prune-legacy, only say what would be deleted")
	flags.BoolVar(&f.asJSON, "json", false, "Print JSON")
	return cmd
}

func (f *logsFlags) check(given func(string) bool) error {
	filtered := slices.ContainsFunc(strings.Fields("agent rule session project suspect observed since limit"), given)
	switch {
	case given("id") && !audit.IsID(f.ID):
		return errors.New("--id must be 16 hexadecimal characters")
	case f.pruneLegacy && (filtered || given("id") || given("all")):
		return errors.New("--prune-legacy cannot be combined with " +
			"--id, --agent, --rule, --session, --project, --suspect, --all, --since, or --limit")
	case given("id") && filtered:
		return errors.New("--id cannot be combined with " +
			"--agent, --rule, --session, --project, --suspect, --since, or --limit")
	case f.follow && slices.ContainsFunc(strings.Fields("id suspect limit prune-legacy"), given):
		return errors.New("--follow cannot be combined with --id, --suspect, --limit, or --prune-legacy")
	case f.dryRun && !f.pruneLegacy:
		return errors.New("--dry-run requires --prune-legacy")
	}
	return nil
}

// complete fills in the query from the flags that need parsing.
func (f *logsFlags) complete(h *host.Host, retention int, sinceGiven bool) (err error) {
	days, err := strconv.ParseFloat(f.since, 64)
	if !sinceGiven {
		days = min(days, float64(retention))
	}
	if valid := days > 0 && days <= float64(retention); err != nil || !valid {
		return fmt.Errorf("--since must be a positive number of days no greater than %d", retention)
	}
	limit, err := strconv.ParseFloat(f.limit, 64)
	f.Limit = int(min(limit, math.MaxInt32))
	if err != nil || !(limit >= 1) {
		return errors.New("--limit must be a positive number")
	}
	f.Since = time.Now().Add(-time.Duration(days * float64(24*time.Hour)))
	if f.ID != "" {
		f.Since, f.All, f.Limit = time.Time{}, true, 1
	}
	if f.Project != "" {
		f.Project, err = filepath.Abs(h.ExpandHome(f.Project))
		f.Project = h.Path(f.Project)
	}
	return err
}

func (f *logsFlags) run(cmd *cobra.Command) error {
	if err := f.check(cmd.Flags().Changed); err != nil {
		return err
	}
	places, p, err := policyHere()
	if err != nil {
		return err
	}
	folder, warn := audit.Folder(places.Host), warnerOf(cmd)
	if f.pruneLegacy {
		return f.prune(printerOf(cmd), warn, folder)
	}
	if err := f.complete(places.Host, p.RetentionDays, cmd.Flags().Changed("since")); err != nil {
		return err
	}
	if err := audit.Prune(folder, p, time.Now()); err != nil {
		warn.line("warning: old log files could not be deleted: %v", err)
	}
	if f.follow {
		return f.stream(cmd, folder)
	}
	records, unreadable := audit.Search(folder, f.Query)
	if unreadable > 0 {
		warn.line("warning: %s could not be read; these results are incomplete",
			show.Count(unreadable, "audit log source"))
	}
	return buffered(cmd, func(out printer) error { return f.print(out, records) })
}

func (f *logsFlags) print(out printer, records []audit.Record) error {
	switch {
	case f.asJSON:
		lines := make([]json.RawMessage, len(records))
		for i, r := range records {
			lines[i] = json.RawMessage(r.Line)
		}
		return printJSON(out, lines)
	case len(records) == 0 && f.ID != "":
		out.line("No retained audit log entry found for id %s.", f.ID)
	case len(records) == 0:
		out.line("No audit log entries found.")
	case f.ID != "":
		printRecord(out, records[0])
	default:
		printTable(out, records)
	}
	return nil
}

func printTable(out printer, records []audit.Record) {
	verdictWidth, ruleWidth := 5, 20
	for _, r := range records {
		verdictWidth = max(verdictWidth, len(verdictOf(r)))
		ruleWidth = max(ruleWidth, min(len(r.Rule), 48))
	}
	for _, r := range records {
		shown := r.Subject()
		if headline := r.Headline(); headline != r.Command && r.Rule != "" {
			shown = "↳ " + headline
		}
		if len(r.Leaked) > 0 {
			shown = "rotate " + strings.Join(r.Leaked, ", ")
		}
		out.line("%-16s  %s  %-*s  %-15s  %-*s  %s  [%s]", cmp.Or(r.ID, "-"), minuteOf(r), verdictWidth, verdictOf(r),
			cmp.Or(r.Agent, "-"), ruleWidth, cmp.Or(r.Rule, "-"), redact.Excerpt(shown, 50), cmp.Or(r.Dir, "-"))
	}
}

func verdictOf(r audit.Record) string { return either(r.WouldBe == "", r.Verdict, "would-"+r.WouldBe) }

func minuteOf(r audit.Record) string { return r.When().Local().Format("2006-01-02 15:04") }

func printRecord(out printer, r audit.Record) {
	for _, row := range [][2]string{
		{"id", r.ID}, {"ts", minuteOf(r)}, {"decision", r.Decision}, {"verdict", verdictOf(r)},
		{"agent", r.Agent}, {"user", r.User}, {"host", r.Host}, {"managed", r.ManagedBy},
		{"level", r.Level}, {"tool", r.Tool}, {"rule", r.Rule}, {"intent", r.Intent}, {"stage", r.Stage},
		{"error", r.ErrorCode}, {"session", r.Session}, {"call", r.CallID}, {"kind", r.Kind}, {"cwd", r.Dir},
		{"project", r.Project}, {"version", r.Version}, {"degraded", either(r.Degraded, "yes", "")},
		{"truncated", either(r.Truncated, "yes", "")}, {"permit", r.AllowedBy}, {"reason", r.Reason},
		{"command", redact.Text(r.Command)}, {"segment", redact.Text(r.Segment)},
	} {
		out.line("%-10s %s", row[0]+":", cmp.Or(row[1], "-"))
	}
	for _, file := range r.Files {
		out.line("%-10s %s", "file:", file.String())
	}
}
